package compare

import (
	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/stats"
)

// FollowRule gives the differences that a rule reads the confidence level that it
// asks for. The rule may also read observations, whose intervals come from the script
// and cannot be changed. If it needs a level above the default, Results will include
// the number of those whose level is too low.
func (out *Comparison) FollowRule(in *decision.Intervals, observations []event.Observation) {
	var members []*Difference
	for i := range out.Differences {
		if d := &out.Differences[i]; d.Interval != "" && in.Member(&d.Observation) >= 0 {
			members = append(members, d)
			d.setInterval(in.Level())
		}
	}
	// Without every p-value, all stay at the level of Holm's first step.
	if in.Stepwise() && len(members) == len(in.Of) {
		p := make([]float64, len(members))
		for i, d := range members {
			for _, v := range in.Limits { // an interval decides once it excludes every limit
				limit, _ := v.Float()
				p[i] = max(p[i], d.estimate.P(limit))
			}
		}
		for i, alpha := range stats.Holm(p, in.Alpha) {
			members[i].setInterval(1 - alpha)
		}
	}
	if !in.NeedsCount() {
		return
	}
	narrow := 0
	for _, o := range observations {
		if o.Interval != "" && in.Member(&o) >= 0 && !in.Accepts(&o) {
			narrow++
			out.remark("the interval of %q is at %s and the plan needs %s, so it decides nothing",
				o.Label(), decision.Percent(decision.LevelOf(&o)), decision.Percent(in.Level()))
		}
	}
	out.tooNarrow = canon.Int(narrow)
}
