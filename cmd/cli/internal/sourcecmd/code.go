package sourcecmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/sources"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/qualitative"
)

// Code is git claimset code.
var Code = &command.Verb{
	Name: "code", Access: command.Writes,
	Summary: "apply codes to a source, or to a passage of it",
	Help: `A code is a term that was recorded with --include. An excerpt must be in the
source's text exactly once; it goes into the record even if the source is private.

Record a source that you read and found nothing in with --none, so that the sample
keeps its size. To change a coding, give all of it again with --supersedes.`,
	Example: `git claimset code SR1 --codes TM2 TM3 --excerpt "the build takes an hour" --pass 1
git claimset code SR2 --none
git claimset code SR1 --supersedes CD1 --withdraw`,
	Args: []command.Arg{{Name: "SOURCE", Help: "any version of the source"}},
	Declare: func(f *command.Flags) command.Action {
		var b qualitative.Coding
		var words, unit, pass, memo string
		f.IDs(&b.Codes, "codes", "the codes that apply")
		f.Text(&words, "excerpt", "the `WORDS` that they apply to; else the whole source")
		f.Text(&unit, "unit", "a `LABEL` for what was coded, such as post or reply")
		f.Text(&pass, "pass", "a `LABEL` for the round of coding")
		f.Text(&memo, "memo", "the coder's reasoning, as `TEXT`")
		f.Switch(&b.NoneApply, "none", "the source was read, and no code applies")
		f.Switch(&b.Withdrawn, "withdraw", "take back the coding that --supersedes names")
		return func(c *command.Call) error {
			if b.Withdrawn && c.Supersedes == "" {
				return app.Usagef("--withdraw needs --supersedes, to name the coding")
			}
			b.Source = event.ID(c.Arg(0))
			b.Remarks = qualitative.Remarks{Unit: remark(unit), Pass: remark(pass), Memo: remark(memo)}
			var excerpt *string
			if f.AnyGiven("excerpt") {
				excerpt = &words
			}
			return c.Wrote(sources.Code(c.Session(), b, excerpt))
		}
	},
}

// remark leaves out a label that is empty.
func remark(text string) canon.Value {
	if text == "" {
		return ""
	}
	return canon.Text(text)
}
