package report

import (
	"slices"

	"claimset/git-claimset/event"
)

// findWithheld notes the withheld runs that decide v's test, or may. A withheld run
// does not say which plan it was made under, but a verdict that cites it does.
func (v *Verdict) findWithheld() {
	t, r := v.Test, v.Test.Record()
	if t.Decided() || !t.Obscured() {
		return
	}
	citedFor := map[*event.Event]event.ID{}
	for _, e := range r.Current(event.TypeStatus) {
		if status := event.As[event.Status](e); status != nil && status.Plan != "" {
			for _, run := range r.RunsBehind(status.Evidence) {
				if citedFor[run] == "" || r.Same(status.Plan, t.ID()) {
					citedFor[run] = status.Plan
				}
			}
		}
	}
	var cited, possible []event.ID
	for _, run := range r.All(event.TypeRun) {
		switch plan := citedFor[run]; {
		case !run.Withheld() || !r.Before(r.Root(t.ID()), run.ID):
		case plan == "":
			possible = append(possible, run.ID)
		case r.Same(plan, t.ID()):
			cited = append(cited, run.ID)
		}
	}
	if len(cited) == 0 {
		v.Withheld = possible
		return
	}
	v.Withheld, v.Decided, v.DecidingRuns = cited, true, append(v.DecidingRuns, cited...)
	slices.SortFunc(v.DecidingRuns, func(a, b event.ID) int { return r.Position(a) - r.Position(b) })
}

// WhichIsWithheld returns the words that follow the names of the deciding runs if any
// of them is withheld, such as ", which is withheld". Otherwise it returns "".
func (v Verdict) WhichIsWithheld() string {
	verb := " is withheld"
	if len(v.Withheld) > 1 {
		verb = " are withheld"
	}
	switch {
	case len(v.Withheld) == 0:
		return ""
	case v.Decided && len(v.Withheld) < len(v.DecidingRuns):
		return ", of which " + event.Join(v.Withheld, ", ") + verb
	}
	return ", which" + verb
}
