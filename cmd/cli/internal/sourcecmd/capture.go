// Package sourcecmd declares the verbs that capture, quote, code and count outside material.
package sourcecmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/sources"
	"claimset/git-claimset/capture"
	"claimset/git-claimset/event"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/source"
)

// Capture is git claimset capture.
var Capture = &command.Verb{
	Name: "capture", Access: command.Writes,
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
	Args: []command.Arg{{Name: "FILE", Help: "the file as it was saved", Optional: true}},
	Declare: func(f *command.Flags) command.Action {
		p := captureFlags{Capture: sources.Capture{Limits: capture.DefaultLimits}}
		s := &p.Given
		f.Text(&s.URI, "uri", "the `URL` where it was found")
		f.Switch(&p.Fetch, "fetch", "have the tool fetch --uri")
		f.DurationVar(&p.Limits.Time, "timeout", p.Limits.Time, "the `TIME` that a fetch may take, such as 90s")
		f.Float64Var(&p.maxMB, "max-size", float64(p.Limits.Size>>20), "how many `MB` a fetch may bring")
		command.Choice(f, &s.Method, "method", []string{"saved", "browser"}, "how the file was obtained: saved by hand, which is the default, or by a tool in the browser")
		f.Text((*string)(&s.RetrievedAt), "retrieved-at", "when it was saved, as a date or a UTC `TIME`; else now")
		f.Text(&s.Title, "title", "its title")
		f.Text(&s.Format, "format", "its media `TYPE`, if the file's name does not tell")
		f.Text(&p.TextFile, "text", "a `FILE` with the text of a PDF, an image or a recording")
		f.Text(&p.Encoding, "encoding", "the `NAME` of the text's encoding, if it is not UTF-8")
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
}

type captureFlags struct {
	sources.Capture
	private, public, own, asGiven bool
	maxMB                         float64
}

func (p *captureFlags) write(c *command.Call) error {
	if err := p.complete(c); err != nil {
		return err
	}
	p.File = c.Arg(0)
	return c.Wrote(sources.Add(c.Session(), p.Capture))
}

// complete checks that the flags agree, and fills in what they give indirectly.
func (p *captureFlags) complete(c *command.Call) error {
	given, hasFile := c.Flags.AnyGiven, len(c.Args) > 0
	switch {
	case p.private && p.public:
		return app.Usagef("a source is --private or --public, not both")
	case c.Supersedes != "" && (hasFile || given("fetch", "text", "encoding")):
		return app.Usagef("a correction keeps the source's files").Try("leave out the file; or capture the right one as a new source, and leave the wrong one uncoded")
	case c.Supersedes == "" && hasFile == p.Fetch:
		return app.Usagef("capture takes either a FILE, or --fetch with --uri")
	case p.Fetch && p.Given.URI == "":
		return app.Usagef("--fetch needs --uri")
	case p.Fetch && given("method", "retrieved-at"):
		return app.Usagef("the tool itself records how and when it fetched a page").Try("leave out --method and --retrieved-at")
	case !p.Fetch && given("timeout", "max-size"):
		return app.Usagef("--timeout and --max-size are limits of --fetch")
	case p.Limits.Time <= 0 || !(p.maxMB > 0 && p.maxMB <= capture.MaxSize>>20):
		return app.Usagef("--timeout and --max-size must be more than 0, and --max-size at most %d", capture.MaxSize>>20)
	case p.asGiven && !given("author"):
		return app.Usagef("--author-as-given needs --author")
	case given("author") && source.Collapse(p.Handle) == "":
		return rules.Refuse(rules.Schema, "the author's handle is blank, and all such sources would count as one author's").Try("leave out --author if it is not known")
	}
	p.Limits.Size = int64(p.maxMB * (1 << 20))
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
