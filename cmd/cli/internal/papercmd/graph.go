package papercmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app/papers"
	"claimset/git-claimset/report"
	"claimset/refs"
)

// Graph is git claimset graph.
var Graph = &command.Verb{
	Name: "graph", Access: command.Inspects,
	Summary: "print the evidence graph for another tool",
	Help: `With --format mermaid it prints a flowchart of the questions, hypotheses, plans,
findings and decisions, and of all that they rest on.

With --format hypgraph it prints the whole record as a HypGraph bundle, whose
"losses" list what the mapping left out. The record must verify. The bundle has
not been tried with HypGraph's own importer.`,
	Example: `git claimset graph --format mermaid
git claimset graph --format hypgraph`,
	Declare: func(f *command.Flags) command.Action {
		format := "mermaid"
		var o refs.VerifyOptions
		command.Choice(f, &format, "format", []string{"mermaid", "hypgraph"}, "what to print")
		command.NoFilesFlag(f, &o.NoFiles)
		return func(c *command.Call) error {
			if format == "hypgraph" {
				return printBundle(c, o)
			}
			_, r, err := c.Session().Load()
			if err == nil {
				c.PrintView(report.Draw(c.Session().Place().Graph(r)))
			}
			return err
		}
	},
}

func printBundle(c *command.Call, o refs.VerifyOptions) error {
	bundle, err := papers.Bundle(c.Session(), o)
	if err == nil {
		c.PrintJSON(bundle)
	}
	return err
}
