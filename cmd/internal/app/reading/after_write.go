package reading

import (
	"slices"
	"strings"

	"claimset/cmd/internal/app"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/report"
)

// AdviseAfterWrite tells the user the first open step, if the session has written.
// The record is safe by now, so after a failure it just says nothing.
func AdviseAfterWrite(s *app.Session) {
	if s.Place() == nil {
		return
	}
	tx, err := s.Place().Written()
	if tx == nil || err != nil {
		return
	}
	r := tx.ViewOf(s.Actor(tx.Main()))
	sayRevisions(s, r, tx.Events)
	if slices.ContainsFunc(tx.Events, func(e *event.Event) bool { return isOversight(r, e) }) {
		return
	}
	situation, err := situationOf(s, tx.Logs, r)
	if err != nil {
		return
	}
	explainFirstRun(s, r, tx.Events)
	suggestRetry(s, situation, tx.Events)
	for step := range steps(s, situation) {
		// "Export" means that nothing is open, which is news only if the write could have closed something.
		if !strings.HasPrefix(step.Command, situation.Command("export")) || mayCloseStep(tx.Events) {
			s.Say(lab.Info, "next: %s", step)
		}
		break
	}
}

// isOversight reports whether e binds a key, or is a person's approval of another
// person's plan. The next step of the research is then not its writer's to take.
func isOversight(r *record.Record, e *event.Event) bool {
	if _, changesKey := record.KeyChangeIn(e); changesKey {
		return true
	}
	approval := event.As[event.Approval](e)
	if approval == nil || r.ActorKind(e.By) != event.Human {
		return false
	}
	plan := r.Get(approval.Target)
	return plan != nil && r.ActorKind(plan.By) == event.Human && !r.Same(plan.By, e.By)
}

// sayRevisions gives the label of each correction written. The result keeps the
// ID, which is what logs and run folders hold, and what scripts read.
func sayRevisions(s *app.Session, r *record.Record, written []*event.Event) {
	for _, e := range written {
		if label := r.Revision(e.ID); e.Supersedes != "" && e.Origin == nil && label != "" {
			s.Say(lab.Info, "%s is revision %s", e.ID, label)
		}
	}
}

// explainFirstRun tells a newcomer what the study's first run can and cannot show.
func explainFirstRun(s *app.Session, r *record.Record, written []*event.Event) {
	runs := r.All(event.TypeRun)
	if len(runs) != 1 || !slices.Contains(written, runs[0]) || len(r.Tests()) > 0 {
		return
	}
	if run := event.As[event.Run](runs[0]); len(written) == 1 && run.Results == nil && run.ExitStatus == event.Success {
		s.Say(lab.Info, "to record numbers too, write them to $CLAIMSET_RESULTS, or name the command's own file with --results-from")
	}
	s.Say(lab.Info, "an exploratory run can suggest a hypothesis, but only a run under a plan can confirm one")
}

// suggestRetry follows a deciding run that failed.
func suggestRetry(s *app.Session, situation report.Situation, written []*event.Event) {
	for _, e := range written {
		if e.Type != event.TypeRun {
			continue
		}
		if t := situation.Record.Test(event.As[event.Run](e).Plan); t != nil && t.Decides(e.ID) {
			if step, failed := situation.Retry(t); failed {
				s.Say(lab.Info, "%s", step)
			}
		}
	}
}

// mayCloseStep reports whether a write of these events can complete an open step.
// A write of no events is an anchor, which can.
func mayCloseStep(events []*event.Event) bool {
	return len(events) == 0 || slices.ContainsFunc(events, func(e *event.Event) bool {
		if e.Type == event.TypeRun {
			return event.As[event.Run](e).Label == event.Confirmatory
		}
		return slices.Contains([]event.Type{event.TypeStatus, event.TypeMerge, event.TypeApproval}, e.Type)
	})
}
