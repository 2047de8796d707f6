package recordcmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/qualitative"
)

// Term is git claimset term.
var Term = &command.Verb{
	Name: "term", Access: command.Writes,
	Summary: "define something that the study names",
	Help: `A term is a method, a data set, a variable or a concept, with what it means in
this study. A statement refers to it with a mark: [[TM1:its name]]. If its
meaning changes, record it again with --supersedes.

With --include, a concept becomes a code of the qualitative codebook.`,
	Example: `git claimset term "compressed size" --kind variable --definition "Bytes written by gzip -9"`,
	Args:    []command.Arg{{Name: "TERM", Help: "the term as the study writes it"}},
	Declare: func(f *command.Flags) command.Action {
		var (
			b    event.Term
			code qualitative.Code
		)
		command.Choice(f, &b.Kind, "kind", event.TermKinds, "what the term names")
		f.Text(&b.Definition, "definition", "what it means in this study, as `TEXT`")
		f.Text(&b.Source, "source", "where a borrowed term is defined: a DOI, an arXiv ID or a citation")
		f.IDs(&b.Broader, "broader", "the more general terms that this one is a kind of")
		f.Text(&code.Include, "include", "the `RULE` for applying the code")
		f.Text(&code.Exclude, "exclude", "the `RULE` for not applying it")
		f.Each(&code.Examples, "example", "`TEXT` that the code applies to")
		f.Require("kind", "definition")
		return func(c *command.Call) error {
			b.Term = c.Arg(0)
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
