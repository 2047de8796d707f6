package cli

import (
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/export"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/report"
)

func init() {
	register(&Verb{
		Name: "next", Group: Reading, Order: 5, Access: Reads,
		Summary: "list the open steps, each with its command",
		Help: `The steps come in the order in which to take them. In a command, … and words in
capitals are for you to fill in. Every command that writes ends by printing the
first step on standard error.`,
		Example: `git claimset next`,
		Declare: func(*Flags) Action {
			return func(c *Call) error {
				logs, r, err := c.Load()
				if err != nil {
					return err
				}
				situation, err := c.situation(logs, r)
				if err != nil {
					return err
				}
				situation.Evidence = c.place.Graph(r).Assess()
				steps := slices.Collect(c.steps(situation))
				c.Print(steps, func() {
					for i, step := range steps {
						c.Linef("%d. %s", i+1, step.Step)
						c.Linef("   %s", step.Command)
					}
				})
				return nil
			}
		},
	})
}

// situation describes r, a view of the open lab's logs, as it stands for the caller.
func (c *Call) situation(logs *record.Logs, r *record.Record) (_ report.Situation, err error) {
	var open []record.Attempt
	if len(r.PendingTests()) > 0 { // otherwise no attempt is a step, and git need not be asked
		open, err = c.place.Keeper.Attempts()
	}
	return c.asCaller(report.Situation{Logs: logs, Record: r, Actor: c.Actor(r), Attempts: open, Papers: c.papers(r)}), err
}

// papers looks for each paper's draft where export writes it.
func (c *Call) papers(r *record.Record) (papers []report.Paper) {
	for _, name := range export.PaperNames(r) {
		paper, path := report.Paper{Name: name}, filepath.Join(c.place.Dir, "..", export.FileOf(r, name))
		if _, err := os.Stat(path); err == nil {
			paper.Draft = fromHere(path)
		}
		papers = append(papers, paper)
	}
	return papers
}

// asCaller adds how the call was made, which the commands of the steps repeat.
func (c *Call) asCaller(s report.Situation) report.Situation {
	s.InHarness = currentHarness() != ""
	switch {
	case c.Lab != "":
		s.Where = []string{"--lab", c.Lab}
	case c.Study != "":
		s.Where = []string{"--study", c.Study}
	}
	if c.By != "" {
		s.As = []string{"--by", string(c.By)}
	}
	return s
}

// steps yields the open steps. Stages that need more than the record are added here.
func (c *Call) steps(s report.Situation) iter.Seq[report.Step] { return s.Steps(c.anchorStage) }

func (c *Call) anchorStage(s report.Situation) []report.Step {
	keeper, held := c.place.Keeper, s.Logs.Receipts
	if !keeper.Anchors() || record.AnchorBetween(slices.Concat(held, keeper.Receipts(held)), s.Record.Head(), nil) != nil {
		return nil
	}
	return []report.Step{{Step: "anchor the latest events", Command: s.Command("anchor")}}
}

// sayNext ends a command that has written with the first open step. The record
// is safe by now, so a failure only costs the line.
func (c *Call) sayNext() {
	if c.place == nil || c.Verb.Access < Keeps {
		return
	}
	tx, err := c.place.Written()
	if tx == nil || err != nil {
		return
	}
	r := tx.ViewOf(c.Actor(tx.Main()))
	c.sayRevisions(r, tx.Events)
	situation, err := c.situation(tx.Logs, r)
	if err != nil {
		return
	}
	if runs := r.All(event.TypeRun); len(runs) == 1 && slices.Contains(tx.Events, runs[0]) && len(r.Tests()) == 0 {
		if run := event.As[event.Run](runs[0]); len(tx.Events) == 1 && run.Results == nil && run.ExitStatus == event.Success {
			c.Say(lab.Info, "to record numbers too, write them to $CLAIMSET_RESULTS, or name the command's own file with --results-from")
		}
		c.Say(lab.Info, "an exploratory run can suggest a hypothesis, but only a run under a plan can confirm one")
	}
	for step := range c.steps(situation) {
		// That nothing is open is news only after a write that can have closed something.
		if !strings.HasPrefix(step.Command, situation.Command("export")) || !allAsides(tx.Events) {
			c.Say(lab.Info, "next: %s", step)
		}
		break
	}
}

// allAsides reports whether there are events, and none is a step of a study.
func allAsides(events []*event.Event) bool {
	return len(events) > 0 && !slices.ContainsFunc(events, func(e *event.Event) bool {
		if e.Type == event.TypeRun {
			return event.As[event.Run](e).Label == event.Confirmatory
		}
		return slices.Contains([]event.Type{event.TypeStatus, event.TypeMerge, event.TypeApproval}, e.Type)
	})
}
