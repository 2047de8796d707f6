package readcmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/git-claimset/event"
	"claimset/git-claimset/graph"
	"claimset/git-claimset/report"
)

// Why is git claimset why.
var Why = &command.Verb{
	Name: "why", Access: command.Reads,
	Summary: "show what an event rests on",
	Help: `Prints a tree, from a decision or finding down through results and runs to the
commit of the code and the hashes of the data. Whatever is contested, fallen, at
risk or stale is marked.`,
	Example: `git claimset why H1`,
	Args:    []command.Arg{{Name: "ID", Help: "any version of the event"}},
	Declare: func(*command.Flags) command.Action { return printTree(report.Why) },
}

func printTree(grow func(*graph.Graph, event.ID) report.Tree) command.Action {
	return func(c *command.Call) error {
		id := event.ID(c.Arg(0))
		r, err := c.Session().LoadEvent(id)
		if err != nil {
			return err
		}
		c.PrintView(grow(c.Session().Place().Graph(r), id))
		return nil
	}
}
