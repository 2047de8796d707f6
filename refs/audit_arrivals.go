package refs

import (
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
)

// founding returns the commit that brought the record to the branch, if it is
// among those audited. What it holds was written elsewhere, perhaps as a published copy.
func (a *audit) founding() *Revision {
	for _, c := range a.Commits {
		if c.Before[record.MainLogPath] != "" {
			break
		} else if c.Texts[record.MainLogPath] != "" {
			return c
		}
	}
	return nil
}

// arrivals yields the events that came after the old tip, with their log's name.
func (a *audit) arrivals(yield func(log string, e *event.Event) bool) {
	for _, log := range a.Logs.All() {
		for _, e := range log.Events {
			if a.isNew(log.Name, e) && !yield(log.Name, e) {
				return
			}
		}
	}
}

// checkNothingWithheld refuses a body that was never there to be judged. It would
// let a second attempt, or any number, past the rules.
func (a *audit) checkNothingWithheld() {
	inherited := a.Commits[0].Before
	if c := a.founding(); c != nil {
		inherited = c.Texts
	}
	for _, e := range a.arrivals {
		if !e.Withheld() {
			continue
		}
		if _, before := findEvent(a.logsOf(inherited), e.ID); before == nil || !before.Withheld() {
			a.Fail(rules.Refuse("L2", "%s arrives with its body withheld, so no rule can judge it", e.ID).At(e).
				Try("push the event whole; git claimset publish withholds it from a separate copy"))
		}
	}
}

// isNew reports whether an event of a log came after the old tip.
func (a *audit) isNew(log string, e *event.Event) bool {
	return e.Seq > a.accepted[record.LogPath(log)]
}

// checkPlansCameFirst holds the anchoring clause of L5 to what the remote had,
// since a receipt is only the pusher's word.
func (a *audit) checkPlansCameFirst() {
	if !a.Push || a.Mirror || a.accepted[record.ReceiptsPath] == 0 {
		return
	}
	before := a.logsOf(a.Commits[0].Before)
	for log, e := range a.arrivals {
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
			a.Fail(rules.Refuse("L5", "%s arrives in the same push as its plan %s, so nothing shows that the plan came first", e.ID, plan.ID).At(e).
				Try("a plan is pushed before it is run; a server that only receives copies sets claimset.mirror"))
		}
	}
}
