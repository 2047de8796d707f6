package recordcmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/git-claimset/event"
)

// Hypothesis is git claimset hypothesis.
var Hypothesis = &command.Verb{
	Name: "hypothesis", Access: command.Writes,
	Summary: "state a hypothesis",
	Help: `A hypothesis is one assertion that a test could refute. If results suggested it,
say so with --from-exploration: those results can then not also support it. If
they did not, and anything has been run, say what it rests on with --independence;
a record begun under v0.22 or later requires one or the other.

--subject and --relation, with --object, --comparator and --condition, fix what
the statement is about. All but the relation take short text or a term's ID; a
term is also marked in the statement, as [[TM1:its name]].`,
	Example: `git claimset hypothesis "Sorted lines compress to fewer bytes" --question Q1
git claimset hypothesis "The gain grows with size" --question Q1 --from-exploration --prompted-by RN1`,
	Args: []command.Arg{{Name: "STATEMENT", Help: "the assertion, complete in itself"}},
	Declare: func(f *command.Flags) command.Action {
		var (
			b          = event.Hypothesis{Origin: event.APriori}
			about      event.About
			explored   bool
			comparator string
		)
		f.ID(&b.Question, "question", "the `ID` of the question that it addresses")
		f.Switch(&explored, "from-exploration", "it was suggested by results; needs --prompted-by")
		f.IDs(&b.PromptedBy, "prompted-by", "the runs, results or notes that suggested it")
		f.Text(&b.Independence, "independence", "`TEXT` that says what it rests on, and why earlier runs played no part")
		f.Text(&about.Subject, "subject", "what the statement is about")
		f.Text(&about.Relation, "relation", "what is asserted of the subject, such as reduces")
		f.Words(&about.Object.Slots, "object", "what the relation bears on; several must be terms of kind variable")
		f.Text(&comparator, "comparator", "what the subject is compared with")
		f.Each(&about.Conditions, "condition", "a condition under which the statement holds")
		f.Labelled("subject", "object", "comparator", "condition")
		f.Require("question")
		return func(c *command.Call) error {
			b.Statement = c.Arg(0)
			if explored {
				b.Origin = event.FromExploration
			}
			if f.Changed("comparator") {
				about.Comparator = &comparator
			}
			if f.AnyGiven("subject", "relation", "object", "comparator", "condition") {
				about.Object.IsList = len(about.Object.Slots) > 1
				about.Conditions = append([]string{}, about.Conditions...) // a list even when empty
				b.About = &about
			}
			return c.Append(&b)
		}
	},
}
