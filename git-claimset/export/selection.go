package export

import (
	"slices"
	"strconv"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/evidence"
	"claimset/git-claimset/record"
)

// A selection is the results that go into one piece of evidence, with the
// quantities that must bind among them as they did in the record.
//
// A record and a claimset bind quantities differently. The record looks only at
// the deciding runs and ignores a quantity's statistic. A claimset looks at all
// of the evidence, identifies a run by a condition, and applies the statistic.
type selection struct {
	runs    []*event.Event
	results []decision.Candidate // numbered by their place in runs

	quantities canon.Map[event.Quantity]
	bindings   []decision.Binding // in the record, one for each quantity
	// named are the results that the status cites, and matched those that the quantities read.
	named, matched []event.ID
}

func (b *builder) selectResults(o outcome, runs []*event.Event) *selection {
	s := &selection{runs: runs}
	if o.test != nil && o.test.IsEstimation() {
		s.bindEstimands(b, o.test)
		return s
	}
	if o.rule != nil && o.rule.Computed() {
		s.bind(b, o)
	}
	for _, id := range o.cited {
		if run := b.record.RunOf(id); run != "" && run != id {
			s.named = append(s.named, id)
		}
	}
	if s.results, _ = b.record.Candidates(s.runs); len(s.named) > 0 {
		s.results = slices.DeleteFunc(s.results, func(c decision.Candidate) bool {
			return !slices.Contains(s.named, c.ID) && !slices.Contains(s.matched, c.ID)
		})
	}
	return s
}

func (s *selection) bind(b *builder, o outcome) {
	// A quantity refers to a run by its position among the deciding runs, and a
	// claimset by its position among all runs, so the deciding runs come first.
	s.runs = appendNew(slices.Clone(o.deciding), s.runs...)

	candidates, _ := b.record.Candidates(o.deciding)
	all := o.rule.Quantities
	trim := o.ownRule && slices.ContainsFunc(all.Keys(), o.rule.Uses)
	for i, binding := range decision.Bind(all, candidates) {
		// A quantity that is unbound decides the test, even if no rule uses it.
		if trim && binding.Problem == "" && !o.rule.Uses(binding.Name) {
			continue
		}
		s.quantities, s.bindings = append(s.quantities, all[i]), append(s.bindings, binding)
		for _, match := range binding.Matches {
			s.matched = append(s.matched, match.ID)
		}
	}
}

// bindEstimands selects all results of the deciding runs, and cites those that the plan reports.
func (s *selection) bindEstimands(b *builder, t *record.Test) {
	s.results, _ = b.record.Candidates(s.runs)
	s.quantities = t.Plan.Quantities()
	for _, q := range s.quantities {
		// Unlike a quantity's statistic, an estimand's counts in the record too.
		candidates := slices.DeleteFunc(slices.Clone(s.results), func(c decision.Candidate) bool {
			return !decision.HasStatistic(c.Observation, q.Value.Statistic)
		})
		binding := decision.BindOne(q.Key, q.Value, candidates)
		s.bindings = append(s.bindings, binding)
		for _, match := range binding.Matches {
			s.named = append(s.named, match.ID)
		}
	}
}

// noCondition stands for null in a quantity's conditions. In a record, null matches
// a result that lacks the condition, and a claimset has no way to say that (rule 91).
var noCondition = canon.Text("(none)")

// withAbsentConditions returns c's conditions, with noCondition for each that a
// quantity which matches c requires to be absent.
func (s *selection) withAbsentConditions(c decision.Candidate) canon.Object {
	conditions := conditionsOf(c.Observation)
	for _, q := range s.quantities {
		q.Value.Run = ""
		for _, wanted := range q.Value.Conditions {
			if wanted.Value.IsNull() && decision.Matches(q.Key, q.Value, c) {
				conditions.Set(wanted.Key, noCondition)
			}
		}
	}
	return conditions
}

// matchesIgnoringRun reports whether a quantity matches c in everything but its run.
func (s *selection) matchesIgnoringRun(c decision.Candidate) bool {
	return slices.ContainsFunc(s.quantities, func(q canon.Entry[event.Quantity]) bool {
		q.Value.Run = ""
		return decision.Matches(q.Key, q.Value, c)
	})
}

// runsAmbiguous reports whether a quantity would match results of several runs,
// unless each result names its run.
func (s *selection) runsAmbiguous() bool {
	for i, q := range s.quantities {
		q.Value.Run = ""
		if len(decision.Bind(canon.Map[event.Quantity]{q}, s.results)[0].Matches) > len(s.bindings[i].Matches) {
			return true
		}
	}
	return false
}

func (s *selection) anyQuantity(holds func(event.Quantity) bool) bool {
	return slices.ContainsFunc(s.quantities, func(q canon.Entry[event.Quantity]) bool { return holds(q.Value) })
}

// arrange returns the results as the draft shows them, and the quantities as it
// states them. Definitions replace the record's words unless that would merge
// two words that the test tells apart, such as two versions of one term.
func (s *selection) arrange(b *builder, where string) (evidence.Layout, canon.Map[event.Quantity]) {
	shown, quantities := s.arrangeWith(termMapper{builder: b, where: where})
	if !slices.EqualFunc(s.bindings, evidence.Bind(quantities, shown.Observations), sameBinding) {
		b.todo(where, "variables and conditions keep the record's words, because definitions would merge some that the test tells apart")
		return s.arrangeWith(termMapper{builder: b, where: where, verbatim: true})
	}
	return shown, quantities
}

func sameBinding(a, b decision.Binding) bool {
	return len(a.Matches) == len(b.Matches) && canon.Equal(a.Value, b.Value)
}

func (s *selection) arrangeWith(w termMapper) (evidence.Layout, canon.Map[event.Quantity]) {
	byRun := s.runsAmbiguous()
	if byRun || s.anyQuantity(func(q event.Quantity) bool { return !q.Run.IsNull() }) {
		w.renamedRunKey = "run (as recorded)"
	}
	entries := make([]*evidence.Entry, len(s.results))
	for i, c := range s.results {
		o := &evidence.Entry{ID: c.ID, Run: s.runs[c.Run-1].ID, Observation: *c.Observation, RecordedAs: c.Name()}
		o.Labels = w.conditions(s.withAbsentConditions(c))
		o.Named, o.Conditions = event.Named{Variable: w.variable(c.Name())}, ""
		if result := event.As[event.Result](w.record.Get(c.ID)); result != nil {
			o.Ext = w.declareExtensions(result.Ext)
		}
		if !s.matchesIgnoringRun(c) {
			o.Value = round(o.Value)
		}
		if byRun {
			o.Labels.Set(evidence.RunKey, canon.Marshal(o.Run))
		}
		entries[i] = o
	}
	readsStatistic := s.anyQuantity(func(q event.Quantity) bool {
		_, asCondition := q.Conditions.Lookup(evidence.StatisticKey)
		return asCondition || !q.Statistic.IsNull()
	})
	shown := evidence.Arrange(entries, !readsStatistic)
	shown.LabRuns = event.IDs(s.runs)
	return shown, s.draftQuantities(w, byRun)
}

// conditionsOf returns o's conditions. Real records hold some that are not
// an object; these are kept as the value of one condition.
func conditionsOf(o *event.Observation) canon.Object {
	if kind := o.Conditions.Kind(); kind != canon.KindObject && kind != canon.KindNull {
		return canon.Object{{Key: "conditions", Value: o.Conditions}}
	}
	return o.Conditions.Object()
}

func (s *selection) draftQuantities(w termMapper, byRun bool) canon.Map[event.Quantity] {
	quantities := slices.Clone(s.quantities)
	for i := range quantities {
		name, q := quantities[i].Key, &quantities[i].Value
		q.Named, q.Count = event.Named{Variable: w.variable(decision.Variable(name, *q))}, ""
		q.Conditions = w.conditions(q.Conditions)
		for j, wanted := range q.Conditions {
			if wanted.Value.IsNull() {
				q.Conditions[j].Value = noCondition
			}
		}
		if byRun && q.Run.IsNull() {
			q.Run = canon.Int(1)
		}
		if slices.ContainsFunc(s.bindings[i].Matches, func(c decision.Candidate) bool { return !decision.HasStatistic(c.Observation, q.Statistic) }) {
			w.todo(w.where, "the quantity %s is stated without its statistic %s, because the verdict read a result that lacks it", name, q.Statistic)
			q.Statistic = ""
		}
	}
	return quantities
}

// round returns a float to four significant digits, and an integer as it is.
func round(v canon.Value) canon.Value {
	f, ok := v.Float()
	if !ok || v.IsInt() {
		return v
	}
	rounded, err := strconv.ParseFloat(strconv.FormatFloat(f, 'e', 3, 64), 64)
	if err != nil { // it would round past the largest float
		return v
	}
	return canon.Float(rounded)
}
