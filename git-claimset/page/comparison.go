package page

import (
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/experiment"
	"claimset/git-claimset/internal/compare"
	"claimset/git-claimset/internal/condition"
	"claimset/git-claimset/internal/resulttext"
	"claimset/git-claimset/record"
)

// A sentence gives an estimate with its interval and that interval's level.
type sentence struct {
	Result, Anchor         event.ID
	Subject, Value, Spread string
	// Details are the results that describe a difference, such as its p-value.
	Details []cell
}

// sentence puts a result in words, with enough digits to tell it from the thresholds.
func (p *page) sentence(c decision.Candidate, thresholds ...float64) sentence {
	s := sentence{Result: c.ID, Subject: c.Label(), Value: valueOf(c.Observation, thresholds...), Spread: resulttext.Spread(c.Observation, thresholds...)}
	for _, contrast := range contrastsOf(record.Body[event.Run](p.Record, p.Record.RunOf(c.ID))) {
		own := contrast.Conditions()
		differs := func(e canon.Entry[canon.Value]) bool {
			return condition.Key(c.Conditions.Get(e.Key)) != condition.Key(e.Value)
		}
		if !isDifference(c.Observation) || slices.ContainsFunc(own, differs) {
			continue
		}
		s.Subject = "The " + c.Name() + ", " + contrast.Factor + "=" + contrast.Arm.String() + " minus " + contrast.Comparator.String() + ","
		if others := slices.DeleteFunc(c.Conditions.Object(), func(e canon.Entry[canon.Value]) bool { return own.Get(e.Key) != "" }); len(others) > 0 {
			s.Subject += " for " + event.Pairs(others) + ","
		}
	}
	return s
}

func isDifference(o *event.Observation) bool {
	return strings.HasPrefix(o.Name(), decision.DifferencePrefix)
}

// contrastsOf returns the comparisons that a run was asked for. Run may be nil.
func contrastsOf(run *event.Run) []compare.Contrast {
	if run == nil {
		return nil
	}
	options, errOptions := experiment.OptionsOf(run)
	contrasts, err := compare.ParseContrasts(options.Compare, options.Unit)
	if errOptions != nil || err != nil {
		return nil // its results are then shown as those of any other run
	}
	return contrasts
}

// A comparison holds the differences that a run found between its arms.
type comparison struct {
	Sentences []sentence
	Plots     []intervalPlot
}

// arrange divides a run's results into its comparison, if it made one, and tables.
func (p *page) arrange(run *event.Run, results []decision.Candidate) (c comparison, tables []table) {
	var factors []string
	for _, contrast := range contrastsOf(run) {
		factors = include(factors, contrast.Factor)
	}
	// extract removes the first n results that match, and returns them.
	extract := func(n int, matches func(decision.Candidate) bool) (found []decision.Candidate) {
		results = slices.DeleteFunc(results, func(r decision.Candidate) bool {
			taken := len(found) < n && matches(r)
			if taken {
				found = append(found, r)
			}
			return taken
		})
		return found
	}
	addTable := func(results []decision.Candidate, across ...string) {
		if len(results) > 0 {
			tables = append(tables, p.resultTable(results, across...))
		}
	}
	if len(factors) > 0 {
		var bound []decision.Binding
		for _, d := range extract(p.budget.details(), func(r decision.Candidate) bool { return isDifference(r.Observation) }) {
			s := p.sentence(d, 0)
			s.Anchor = p.anchor(d.ID)
			for _, detail := range extract(len(results), func(r decision.Candidate) bool {
				return r.Conditions == d.Conditions && strings.HasSuffix(r.Name(), " of "+d.Name())
			}) {
				shown := p.resultCell(detail)
				shown.Note = strings.TrimSuffix(detail.Name(), " of "+d.Name())
				s.Details = append(s.Details, shown)
			}
			c.Sentences, bound = append(c.Sentences, s), append(bound, decision.Binding{Matches: []decision.Candidate{d}, Value: d.Value})
		}
		c.Plots = plots(nil, nil, slices.DeleteFunc(bound, func(b decision.Binding) bool { return b.Value.Kind() != canon.KindNumber }))
		addTable(extract(len(results), func(r decision.Candidate) bool { return compare.DescribesArm(r.Name()) }))
		addTable(extract(len(results), func(r decision.Candidate) bool {
			return r.Conditions.Get(factors[0]) != "" && r.Conditions.Get(condition.Comparator) == ""
		}), factors...)
	}
	addTable(results)
	return c, tables
}
