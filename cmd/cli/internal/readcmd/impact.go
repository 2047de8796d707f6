package readcmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/git-claimset/report"
)

// Impact is git claimset impact.
var Impact = &command.Verb{
	Name: "impact", Access: command.Reads,
	Summary: "show what rests on an event",
	Help:    `Prints a tree of the findings, decisions and runs that rest on the event, directly or not.`,
	Example: `git claimset impact RS1`,
	Args:    []command.Arg{{Name: "ID", Help: "any version of the event"}},
	Declare: func(*command.Flags) command.Action { return printTree(report.Impact) },
}
