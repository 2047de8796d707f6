package cli

import (
	"claimset/git-claimset/event"
	"claimset/git-claimset/graph"
	"claimset/git-claimset/report"
)

func init() {
	register(&Verb{
		Name: "why", Group: Reading, Order: 32, Access: Reads,
		Summary: "show what an event rests on",
		Help: `Prints a tree, from a decision or finding down through results and runs to the
commit of the code and the hashes of the data. Whatever is contested, fallen, at
risk or stale is marked.`,
		Example: `git claimset why H1`,
		Args:    []Arg{{Name: "ID", Help: "any version of the event"}},
		Declare: func(*Flags) Action { return printTree(report.Why) },
	})
}

func printTree(grow func(*graph.Graph, event.ID) report.Tree) Action {
	return func(c *Call) error {
		id := event.ID(c.Arg(0))
		r, err := c.loadEvent(id)
		if err != nil {
			return err
		}
		c.printView(grow(c.place.Graph(r), id))
		return nil
	}
}
