package power

import (
	"fmt"
	"math"
	"sort"

	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/stats"
)

// usualPower is the chance of a conclusive test that a warning's advice aims for.
const usualPower = 0.8

// Forecast returns a warning if a rule's test will probably be inconclusive, taking
// the pilot's differences and their spread as the truth. Units is the number in each
// arm of the test, or 0 for as many as the pilot had. It reports whether the pilot
// has all that the rule reads.
func Forecast(rule decision.Rule, pilot Results, units int) (warning string, applies bool) {
	family, _ := rule.Family()
	f := forecast{Family: family, intervals: rule.Intervals()}
	for _, q := range f.Members {
		found := pilot.differences(q)
		if len(found) != 1 {
			return forecastFromIntervals(rule, pilot)
		}
		f.pilots = append(f.pilots, found[0])
	}
	size := fmt.Sprintf("with %d units", units)
	if units == 0 {
		units = f.pilots[0].Units
		size = fmt.Sprintf("with the pilot's %d units", units)
	}
	chance := f.conclusive(max(units, 2))
	if chance >= 0.5 {
		return "", true
	}
	const most = 100_000
	advice := fmt.Sprintf("even %d would not give 80%%", most)
	if more := sort.Search(most, func(i int) bool { return f.conclusive(units+1+i) >= usualPower }); more < most {
		advice = fmt.Sprintf("about %d would give 80%%", units+1+more)
	}
	return fmt.Sprintf("the test will probably be inconclusive: by the pilot %s, the chance of a conclusive verdict %s is %.0f%%, and %s (see git claimset power)",
		pilot.Run, size, 100*chance, advice), true
}

// forecastFromIntervals is for intervals that the script computes, whose number of
// units is unknown. All that can be said is whether the pilot would have decided.
func forecastFromIntervals(rule decision.Rule, pilot Results) (warning string, applies bool) {
	candidates := []decision.Candidate{{Observation: &event.Observation{Named: event.Named{Variable: decision.TooNarrow}, Value: "0"}}}
	for _, o := range pilot.Observations {
		if o.Interval != "" {
			candidates = append(candidates, decision.Candidate{Observation: &o})
		}
	}
	outcome, problems := rule.Decide(decision.Bind(rule.Quantities, candidates))
	if len(problems) == 0 && outcome == event.Inconclusive {
		warning = fmt.Sprintf("the test will probably be inconclusive unless it has more data than the pilot %s, whose intervals meet neither rule", pilot.Run)
	}
	return warning, len(problems) == 0
}

type forecast struct {
	decision.Family
	intervals *decision.Intervals
	pilots    []Pilot // one for each member
}

// conclusive returns the chance that the family is supported or refuted with n
// units. It takes the members as independent, and Holm's correction as Bonferroni's.
func (f forecast) conclusive(n int) float64 {
	// The test is conclusive if all members are inside the region, or if one is
	// outside it. With Any, inside and outside change places.
	all, none := 1.0, 1.0
	for _, p := range f.pilots {
		inside, outside := f.chances(p, n)
		if f.Any {
			inside, outside = outside, inside
		}
		all, none = all*inside, none*(1-outside)
	}
	return all + 1 - none
}

// chances returns the chances that an interval lies wholly inside the region, and wholly outside it.
func (f forecast) chances(p Pilot, n int) (inside, outside float64) {
	// excludes returns the chance that the interval excludes a limit this far from the true value.
	excludes := func(distance float64) float64 {
		if distance <= 0 {
			return 0 // less than alpha
		}
		return stats.Design{Effect: distance / p.SD, Alpha: 1 - f.intervals.Level(), Paired: p.Paired}.Power(n)
	}
	low, _ := f.intervals.Limits[0].Float()
	high, _ := f.intervals.Limits[len(f.intervals.Limits)-1].Float()
	below, above := excludes(low-p.Value), excludes(p.Value-high)
	switch f.Region {
	case decision.Below:
		return below, above
	case decision.Above:
		return above, below
	}
	return math.Max(0, excludes(p.Value-low)+excludes(high-p.Value)-1), below + above
}
