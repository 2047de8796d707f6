package recordcmd

import (
	"cmp"
	"slices"
	"strings"

	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/qualitative"
	"claimset/git-claimset/report"
)

// Term is git claimset term.
var Term = &command.Verb{
	Name: "term", Access: command.Writes,
	Summary: "define something that the study names",
	Help: `A term is a method, a data set, a variable or a concept, with what it means in
this study. A statement refers to it with a mark: [[TM1:its name]]. If its
meaning changes, record it again with --supersedes.

For a variable, --better says which way runs are sorted, and --alias gives the other
names that scripts use for it. Both are added to the definition as sentences. With
either, --kind and --definition may be left out; otherwise they are required.

With --include, a concept becomes a code of the qualitative codebook.`,
	Example: `git claimset term "compressed size" --kind variable --definition "Bytes written by gzip -9"
git claimset term loss --better lower --alias val_loss`,
	Args: []command.Arg{{Name: "TERM", Help: "the term as the study writes it"}},
	Declare: func(f *command.Flags) command.Action {
		var (
			b       event.Term
			code    qualitative.Code
			measure report.Measure
		)
		command.Choice(f, &b.Kind, "kind", event.TermKinds, "what the term names")
		f.Text(&b.Definition, "definition", "what it means in this study, as `TEXT`")
		f.Text(&b.Source, "source", "where a borrowed term is defined: a DOI, an arXiv ID or a citation")
		f.IDs(&b.Broader, "broader", "the more general terms that this one is a kind of")
		f.Text(&code.Include, "include", "the `RULE` for applying the code")
		f.Text(&code.Exclude, "exclude", "the `RULE` for not applying it")
		f.Each(&code.Examples, "example", "`TEXT` that the code applies to")
		command.Choice(f, &measure.Better, "better", []report.Direction{"lower", "higher"}, "which values of this variable are better")
		f.Each(&measure.Aliases, "alias", "another `NAME` under which runs record this variable")
		return func(c *command.Call) error {
			b.Term = c.Arg(0)
			if f.AnyGiven("better", "alias") {
				if b.Kind = cmp.Or(b.Kind, "variable"); b.Kind != "variable" {
					return app.Usagef("--better and --alias describe a variable, and this term is a %s", b.Kind)
				} else if slices.ContainsFunc(measure.Aliases, event.Blank) {
					return app.Usagef("--alias takes the name of a result")
				}
				b.Definition = measure.AddTo(b.Definition)
			} else if missing := slices.DeleteFunc([]string{"kind", "definition"}, f.Changed); len(missing) > 0 {
				return app.Usagef("term needs --%s", strings.Join(missing, " and --")).Try("%s", c.Verb.FirstExample())
			}
			return c.AppendWith(func(tx *lab.Tx) event.Body {
				term := b
				if f.AnyGiven("include", "exclude", "example") {
					qualitative.SetCode(&term, code, tx.Main().Features)
				}
				return &term
			})
		}
	},
}
