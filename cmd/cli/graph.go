package cli

import (
	"claimset/git-claimset/event"
	"claimset/git-claimset/graph/hypgraph"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/report"
	"claimset/git-claimset/rules"
	"claimset/refs"
)

func init() {
	register(&Verb{
		Name: "graph", Group: Sharing, Order: 47, Access: Inspects,
		Summary: "print the evidence graph for another tool",
		Help: `With --format mermaid it prints a flowchart of the questions, hypotheses, plans,
findings and decisions, and of all that they rest on.

With --format hypgraph it prints the whole record as a HypGraph bundle, whose
"losses" list what the mapping left out. The record must verify. The bundle has
not been tried with HypGraph's own importer.`,
		Example: `git claimset graph --format mermaid
git claimset graph --format hypgraph`,
		Declare: func(f *Flags) Action {
			format := "mermaid"
			var o refs.VerifyOptions
			Choice(f, &format, "format", []string{"mermaid", "hypgraph"}, "what to print")
			f.Switch(&o.NoFiles, "no-files", "pass over the files of runs and sources when verifying")
			return func(c *Call) error {
				if format == "hypgraph" {
					return printBundle(c, o)
				}
				_, r, err := c.Load()
				if err == nil {
					c.printView(report.Draw(c.place.Graph(r)))
				}
				return err
			}
		},
	})
}

func printBundle(c *Call, o refs.VerifyOptions) error {
	place, err := c.Open()
	if err != nil {
		return err
	}
	verified, err := place.Verify(o)
	if err != nil {
		return err
	}
	if len(verified.Errors) > 0 {
		first := verified.Errors[0]
		return rules.Refuse(first.Rule, "a bundle has a chain of its own, which would hide that the record does not verify: %s", first.Message).
			Try("git claimset verify")
	}
	bundle := hypgraph.Of(place.Graph(verified.Record), hypgraph.Options{
		Generator: event.ToolName + " " + Version, Now: event.Now(), Code: place.Code, Unmerged: verified.Logs.Unmerged(),
	})
	c.PrintJSON(bundle)
	for _, loss := range bundle.Losses {
		c.Say(lab.Info, "lost: %s (%s)", loss.What, prose.Brief(event.Join(loss.Events, ", "), 40))
	}
	return nil
}
