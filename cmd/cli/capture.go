package cli

import (
	"cmp"
	"io/fs"

	"claimset/git-claimset/capture"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/source"
)

func init() {
	register(&Verb{
		Name: "capture", Group: Sources, Order: 10, Access: Writes,
		Summary: "keep a page, document or transcript as a source",
		Help: `Copies a file that you saved, or with --fetch a public page, into the lab, and
records its hash. The visible text of an HTML page is kept beside it, for quoting.

A source is private unless you give --public: its files stay in lab/private, which
is in no commit, so back that folder up. Its address, title and other details are
in the record either way. What others wrote can be public only with --licence or
--terms.

With --supersedes and no file, it corrects those details and keeps the files.`,
		Example: `git claimset capture thread.html --uri https://forum.example.org/t/41 --author night_owl --published-at 2026-03-02
git claimset capture interview.pdf --text interview.txt --own
git claimset capture --fetch --uri https://example.org/policy --public --licence CC-BY-4.0
git claimset capture --supersedes SR1 --venue "Example Forum"`,
		Args: []Arg{{Name: "FILE", Help: "the file as it was saved", Optional: true}},
		Declare: func(f *Flags) Action {
			p := captureFlags{limits: capture.DefaultLimits}
			s := &p.Given
			f.Text(&s.URI, "uri", "the `URL` where it was found")
			f.Switch(&p.fetch, "fetch", "have the tool fetch --uri")
			f.DurationVar(&p.limits.Time, "timeout", p.limits.Time, "the `TIME` that a fetch may take, such as 90s")
			f.Float64Var(&p.maxMB, "max-size", float64(p.limits.Size>>20), "how many `MB` a fetch may bring")
			Choice(f, &s.Method, "method", []string{"saved", "browser"}, "how the file was obtained: saved by hand, which is the default, or by a tool in the browser")
			f.Text((*string)(&s.RetrievedAt), "retrieved-at", "when it was saved, as a date or a UTC `TIME`; else now")
			f.Text(&s.Title, "title", "its title")
			f.Text(&s.Format, "format", "its media `TYPE`, if the file's name does not tell")
			f.Text(&p.text, "text", "a `FILE` with the text of a PDF, an image or a recording")
			f.Text(&p.encoding, "encoding", "the `NAME` of the text's encoding, if it is not UTF-8")
			f.Switch(&p.private, "private", "keep its files out of git, which is the default")
			f.Switch(&p.public, "public", "commit its files, and publish them with the record")
			f.Switch(&p.own, "own", "it is the study's own material")
			f.Text(&s.Rights.Licence, "licence", "its own licence, as an `SPDX` identifier")
			f.Text(&s.Rights.Terms, "terms", "`TEXT` that says on what terms it is shared, if it has no licence")
			f.Text(&s.ArchiveURI, "archive-uri", "the `URL` of an archived copy of exactly this page")
			f.Text(&s.Venue, "venue", "where it was published")
			f.Text((*string)(&s.PublishedAt), "published-at", "when it was published, as a date or a UTC `TIME`")
			f.Text(&p.Handle, "author", "the `HANDLE` of its author, which is recorded as a pseudonym")
			f.Switch(&p.asGiven, "author-as-given", "record the author's name itself, as for an organisation")
			f.Text(&s.Description, "description", "`TEXT` with anything else that a reader needs")
			return p.write
		},
	})
}

type captureFlags struct {
	capture.Request
	fetch, private, public, own, asGiven bool
	text, encoding                       string
	limits                               capture.Limits
	maxMB                                float64
}

func (p *captureFlags) write(c *Call) error {
	if err := p.complete(c); err != nil {
		return err
	}
	place, err := c.Open()
	if err != nil {
		return err
	}
	if c.Supersedes == "" {
		if err := p.obtain(c); err != nil {
			return err
		}
	}
	if _, noSalt := fs.Stat(place.FS(), source.SaltPath); noSalt != nil && p.Handle != "" && !c.DryRun {
		place.Keeper.Refresh() // another clone may have made the study's salt
	}
	p.MaxPublicSize = place.MaxFileSize()
	var warnings []string
	change, err := c.Write(func(tx *lab.Tx, d lab.Draft) (err error) {
		warnings, err = p.Append(place.Lab, tx, d)
		return err
	})
	if err != nil {
		return err
	}
	c.warn(warnings)
	if e := change.Events[len(change.Events)-1]; event.As[event.Source](e).Visibility == event.Private && !c.DryRun {
		c.Say(lab.Info, "%s is private: its files are in no commit, so back up %s", e.ID, place.Path(record.PrivateDir))
	}
	c.PrintChange(change)
	return nil
}

// complete checks that the flags agree, and fills in what they give indirectly.
func (p *captureFlags) complete(c *Call) error {
	given, hasFile := c.Flags.AnyGiven, len(c.Args) > 0
	switch {
	case p.private && p.public:
		return usagef("a source is --private or --public, not both")
	case c.Supersedes != "" && (hasFile || given("fetch", "text", "encoding")):
		return usagef("a correction keeps the source's files").try("leave out the file; or capture the right one as a new source, and leave the wrong one uncoded")
	case c.Supersedes == "" && hasFile == p.fetch:
		return usagef("capture takes either a FILE, or --fetch with --uri")
	case p.fetch && p.Given.URI == "":
		return usagef("--fetch needs --uri")
	case p.fetch && given("method", "retrieved-at"):
		return usagef("the tool itself records how and when it fetched a page").try("leave out --method and --retrieved-at")
	case !p.fetch && given("timeout", "max-size"):
		return usagef("--timeout and --max-size are limits of --fetch")
	case p.limits.Time <= 0 || !(p.maxMB > 0 && p.maxMB <= capture.MaxSize>>20):
		return usagef("--timeout and --max-size must be more than 0, and --max-size at most %d", capture.MaxSize>>20)
	case p.asGiven && !given("author"):
		return usagef("--author-as-given needs --author")
	case given("author") && source.Collapse(p.Handle) == "":
		return rules.Refuse(rules.Schema, "the author's handle is blank, and all such sources would count as one author's").Try("leave out --author if it is not known")
	}
	p.limits.Size = int64(p.maxMB * (1 << 20))
	if p.private {
		p.Given.Visibility = event.Private
	} else if p.public {
		p.Given.Visibility = event.Public
	}
	if p.own {
		p.Given.Rights.Holder = event.HeldByStudy
	} else if given("own") { // --own=false, in a correction
		p.Given.Rights.Holder = event.HeldByThirdParty
	}
	if p.asGiven {
		p.Given.Author, p.Handle = source.Collapse(p.Handle), ""
	}
	return nil
}

// obtain reads or fetches the files of a new source, before the lab is locked.
func (p *captureFlags) obtain(c *Call) (err error) {
	var original, text *capture.File
	if p.text != "" {
		if text, err = capture.Read(p.text); err != nil {
			return err
		}
	}
	if p.fetch {
		original, err = capture.Fetch(p.Given.URI, event.ToolName+"/"+Version, p.limits)
		p.Given.Method = "fetched"
	} else {
		original, err = capture.Read(c.Arg(0))
	}
	if err == nil && p.Given.Format != "" {
		err = original.SetFormat(p.Given.Format)
	}
	if err != nil {
		return err
	}
	if p.fetch && original.Name != p.Given.URI {
		c.Say(lab.Info, "the page came from %s", original.Name)
	}
	if p.encoding != "" {
		cmp.Or(text, original).Encoding = p.encoding
	}
	return p.SetFiles(original, text)
}
