package cli

import "claimset/git-claimset/report"

func init() {
	register(&Verb{
		Name: "impact", Group: Reading, Order: 34, Access: Reads,
		Summary: "show what rests on an event",
		Help:    `Prints a tree of the findings, decisions and runs that rest on the event, directly or not.`,
		Example: `git claimset impact RS1`,
		Args:    []Arg{{Name: "ID", Help: "any version of the event"}},
		Declare: func(*Flags) Action { return printTree(report.Impact) },
	})
}
