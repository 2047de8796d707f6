package plancmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app/plans"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// Link is git claimset link.
var Link = &command.Verb{
	Name: "link", Access: command.Writes, Without: []string{"supersedes"},
	Summary: "relate questions and hypotheses, or name an issue",
	Help: `Links give a study its structure, which summary and page show as a tree.

  part-of      a question is part of a larger one
  rival-of     two hypotheses compete; next favours tests that separate rivals
  requires     a hypothesis is at risk if the one that it requires falls
  tracked-in   anything is tracked in the issue at a URL`,
	Example: `git claimset link Q2 part-of Q1
git claimset link H2 rival-of H1
git claimset link PL1 tracked-in https://example.org/lab/issues/12`,
	Args: []command.Arg{
		{Name: "ID", Help: "the event that the link is from"},
		{Name: "RELATION", Help: "how they are related", Choices: command.Strings([]record.Relation{record.PartOf, record.RivalOf, record.Requires, record.TrackedIn})},
		{Name: "OTHER", Help: "the other event's ID, or a URL"},
	},
	Declare: func(f *command.Flags) command.Action {
		var remove bool
		f.Switch(&remove, "remove", "record that the link no longer holds")
		return func(c *command.Call) error {
			return c.Wrote(plans.Link(c.Session(), event.ID(c.Arg(0)), record.Relation(c.Arg(1)), c.Arg(2), remove))
		}
	},
}
