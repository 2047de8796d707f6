package audit

import (
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/refs/internal/history"
)

// firstWithRecord returns the commit that first put the record on the branch, if
// it is being audited. Its events were written elsewhere, perhaps in a published
// copy.
func (a *auditor) firstWithRecord() *history.Revision {
	for _, c := range a.Commits {
		if c.Before[record.MainLogPath] != "" {
			break
		} else if c.Texts[record.MainLogPath] != "" {
			return c
		}
	}
	return nil
}

// newEvents yields the events that came after the old tip, with their log's name.
func (a *auditor) newEvents(yield func(log string, e *event.Event) bool) {
	for _, log := range a.Logs.All() {
		for _, e := range log.Events {
			if a.isNew(log.Name, e) && !yield(log.Name, e) {
				return
			}
		}
	}
}

// checkNothingWithheld refuses new events whose bodies are withheld. No rule can
// check them, so they could hide a second attempt or a false result.
func (a *auditor) checkNothingWithheld() {
	inherited := a.Commits[0].Before
	if c := a.firstWithRecord(); c != nil {
		inherited = c.Texts
	}
	for _, e := range a.newEvents {
		if !e.Withheld() {
			continue
		}
		if _, before := findEvent(a.logsOf(inherited), e.ID); before == nil || !before.Withheld() {
			a.Fail(rules.Refuse(rules.L2, "%s arrives with its body withheld, so no rule can judge it", e.ID).At(e).
				Try("push the event whole; git claimset publish withholds it from a separate copy"))
		}
	}
}

// isNew reports whether an event of a log came after the old tip.
func (a *auditor) isNew(log string, e *event.Event) bool {
	return e.Seq > a.accepted[record.LogPath(log)]
}

// checkPlansCameFirst checks that each new confirmatory run's plan was on the
// remote before this push (L5). A receipt is not proof, because the pusher wrote
// it.
func (a *auditor) checkPlansCameFirst() {
	if !a.Push || a.Mirror || a.accepted[record.ReceiptsPath] == 0 {
		return
	}
	before := a.logsOf(a.Commits[0].Before)
	for log, e := range a.newEvents {
		if e.Type != event.TypeRun {
			continue
		}
		run := event.As[event.Run](e)
		if _, first := findEvent(a.Logs, e.ID); run == nil || run.Label != event.Confirmatory || first != e {
			continue
		}
		plan := a.Logs.View(log).PlanVersion(e)
		if plan == nil {
			continue
		}
		if _, pushed := findEvent(before, plan.ID); pushed == nil {
			a.Fail(rules.Refuse(rules.L5, "%s arrives in the same push as its plan %s, so nothing shows that the plan came first", e.ID, plan.ID).At(e).
				Try("a plan is pushed before it is run; a server that only receives copies sets claimset.mirror"))
		}
	}
}
