package cli

import (
	"path/filepath"

	"claimset/git-claimset/event"
	"claimset/git-claimset/export"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/rules"
	"claimset/refs"
	"claimset/refs/git"
)

func init() {
	register(&Verb{
		Name: "tag", Group: Sharing, Order: 40, Access: Standalone, Changes: true,
		Summary: "mark a version of a paper",
		Help: `Puts the annotated tag claimset/STUDY/PAPER/vN on the study's latest commit, where N
follows the highest version that this clone has. The file must be committed and
must pass export --check. The tag is not pushed.`,
		Example: `git claimset tag claimset/deltas/deltas.claimset.json -m "As submitted"`,
		Args:    []Arg{{Name: "FILE", Help: "the paper: claimset/STUDY/PAPER.claimset.json"}},
		Declare: func(f *Flags) Action {
			var e exporting
			var message string
			f.StringVarP(&message, "message", "m", "", "the tag's message, as `TEXT`")
			f.Switch(&e.noFiles, "no-files", "pass over the files of runs and sources when verifying")
			return func(c *Call) error { return tagPaper(c, e, c.Arg(0), message) }
		},
	})
}

type tagged struct {
	Tag    string  `json:"tag"`
	Commit git.OID `json:"commit"`
}

func tagPaper(c *Call, e exporting, file, message string) error {
	if _, err := refs.StudyOfPaper(file); err != nil {
		return err
	}
	place, err := c.openStudyOf(file)
	if err != nil {
		return err
	}
	if place.Study == nil || !git.SameFile(place.Study.Dir, filepath.Dir(file)) {
		return rules.Refuse(export.Rule, "%s is not on a study branch, so there is no commit to tag", file)
	}
	paper, err := place.Study.CommittedPaper(file)
	if err != nil {
		return err
	}
	completed, result, err := e.compare(place, file, paper.Content)
	if err != nil {
		return err
	}
	var differences []*rules.Violation
	for _, item := range result.Differences {
		differences = append(differences, rules.Refuse(export.Rule, "%s does not match the record at %s", filepath.Base(file), item))
	}
	if err := rules.Err(differences); err != nil {
		return err
	}
	tag, err := place.Study.Tag(paper, message)
	if err != nil {
		return err
	}
	if c.DryRun {
		return c.would("tag %s as %s", paper.Commit.Short(), tag)
	}
	c.Print(tagged{tag, paper.Commit}, func() { c.Linef("%s", tag) })
	if completed.Paper.Licence.IsNull() {
		c.Say(lab.Warning, "the paper has no licence yet, so this version cannot be submitted")
	}
	if remote := place.Study.Remote(); remote != "" {
		c.Say(lab.Info, "the tag is only here; to share it: git push %s", event.ShellWords(remote, "refs/tags/"+tag))
	}
	return nil
}
