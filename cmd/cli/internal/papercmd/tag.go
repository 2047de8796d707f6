package papercmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app/papers"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
)

// Tag is git claimset tag.
var Tag = &command.Verb{
	Name: "tag", Access: command.Standalone, Changes: true,
	Summary: "mark a version of a paper",
	Help: `Puts the annotated tag claimset/STUDY/PAPER/vN on the study's latest commit, where N
follows the highest version that this clone has. The file must be committed and
must pass export --check. The tag is not pushed.`,
	Example: `git claimset tag claimset/deltas/deltas.claimset.json -m "As submitted"`,
	Args:    []command.Arg{{Name: "FILE", Help: "the paper: claimset/STUDY/PAPER.claimset.json"}},
	Declare: func(f *command.Flags) command.Action {
		var o papers.Options
		var message string
		f.StringVarP(&message, "message", "m", "", "the tag's message, as `TEXT`")
		command.NoFilesFlag(f, &o.NoFiles)
		return func(c *command.Call) error { return tagPaper(c, o, c.Arg(0), message) }
	},
}

func tagPaper(c *command.Call, o papers.Options, file, message string) error {
	tagged, err := papers.Tag(c.Session(), o, file, message)
	if err != nil {
		return err
	} else if c.DryRun {
		return c.Would("tag %s as %s", tagged.Commit.Short(), tagged.Tag)
	}
	c.Print(tagged, func() { c.Linef("%s", tagged.Tag) })
	if !tagged.Licensed {
		c.Say(lab.Warning, "the paper has no licence yet, so this version cannot be submitted")
	}
	if tagged.Remote != "" {
		c.Say(lab.Info, "the tag is only here; to share it: git push %s", event.ShellWords(tagged.Remote, "refs/tags/"+tagged.Tag))
	}
	return nil
}
