package concern

import (
	"slices"
	"strconv"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/internal/sweep"
	"claimset/git-claimset/prose"
)

// fewerUnits looks for a difference that rests on fewer units than its sweep names.
// Units that drop out may be the unfavourable ones, and repeated ones narrow the interval.
func (f *finder) fewerUnits(t *test) {
	for _, c := range t.decidingResults() {
		if !strings.HasPrefix(c.Name(), decision.DifferencePrefix) || c.Run > len(t.runs) {
			continue
		}
		r := t.runs[c.Run-1]
		grid := r.grid()
		units := grid.Axis(r.options.Unit)
		if units != nil && (f.unitsMissing(t, r, c, units) || f.unitsRepeated(t, r, c, units, slices.Contains(grid.Unused(r.body.Command), units))) {
			return
		}
	}
}

func (f *finder) unitsMissing(t *test, r *run, difference decision.Candidate, units *sweep.Axis) bool {
	results := r.results()
	i := slices.IndexFunc(results, func(c decision.Candidate) bool {
		return c.Name() == "units of "+difference.Name() && c.Conditions == difference.Conditions
	})
	if i < 0 {
		return false
	}
	used, _ := results[i].Value.Float()
	all := float64(len(units.Values))
	if used >= all {
		return false
	}
	f.add(t, seriousIf(10*(all-used) > all && len(t.Plan.Exclusions) == 0), FewerUnits, ids(r.ID),
		"%s rests on %s of the %s values of %s that %s swept; the others lack a result", difference.Label(), prose.Number(used), prose.Number(all), units.Name, r.ID)
	return true
}

// unitsRepeated reports units that cannot have differed. Unused says that the command
// has no placeholder for them.
func (f *finder) unitsRepeated(t *test, r *run, difference decision.Candidate, units *sweep.Axis, unused bool) bool {
	spellings := map[int64]string{}
	for _, word := range units.Values {
		n, err := strconv.ParseInt(word, 10, 64)
		if first, seen := spellings[n]; err == nil && seen {
			f.add(t, Serious, FewerUnits, ids(r.ID), "%s counts %s=%s and %s=%s as two units", r.ID, units.Name, first, units.Name, word)
			return true
		} else if err == nil {
			spellings[n] = word
		}
	}
	lower, upper := difference.Interval.Get("lower"), difference.Interval.Get("upper")
	if !unused || lower.IsNull() || !canon.Equal(lower, upper) {
		return false
	}
	f.add(t, Serious, FewerUnits, ids(r.ID), "the command of %s is never given its %s, and each gave the same difference, so the interval shows nothing", r.ID, units.Name)
	return true
}
