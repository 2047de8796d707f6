package concern

import (
	"slices"
	"strings"
	"sync"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// A test is a planned test of any source, with what several checks need of it.
type test struct {
	*record.Test
	from *source
	runs []*run
	void *record.Voiding

	verdicts func() []record.Verdict
	// bound returns the quantities or estimands that have a value.
	bound func() []decision.Binding
}

func newTest(planned *record.Test, from *source) *test {
	t := &test{Test: planned, from: from, verdicts: sync.OnceValue(planned.Verdicts)}
	t.bound = sync.OnceValue(t.bind)
	return t
}

func (t *test) String() string { return t.from.name(t.ID()) }

// precedes reports whether the first run of t came before that of other. Both must
// have been run.
func (t *test) precedes(other *test) bool {
	return t != other && t.runs[0].precedesRun(other.runs[0])
}

// follows reports whether r came before the test's first run, or the test has none.
func (t *test) follows(r *run) bool { return len(t.runs) == 0 || r.precedesRun(t.runs[0]) }

// firstVersion returns the plan as it was first written.
func (t *test) firstVersion() *event.Event { return t.from.Get(t.from.Root(t.ID())) }

// relevantResults returns the deciding runs' results that the plan reads or compares.
// Under rules in words, that is all of them.
func (t *test) relevantResults() []decision.Candidate {
	results, _ := t.from.Candidates(t.Runs)
	variables := map[string]bool{}
	for _, q := range t.Plan.Quantities() {
		name := decision.Variable(q.Key, q.Value)
		variables[name], variables[strings.TrimPrefix(name, record.DifferencePrefix)] = true, true
	}
	reads := t.readsCondition()
	return slices.DeleteFunc(results, func(c decision.Candidate) bool {
		return len(variables) > 0 && (!variables[c.Name()] || !reads(c.Conditions.Object()))
	})
}

// readsCondition returns a test of whether a cell or a result, with the given conditions,
// can bear on the rule. A rule for one data set does not read those of another. It does
// read every unit, and both arms of a comparison.
func (t *test) readsCondition() func(canon.Object) bool {
	pooled := []string{"seed", "comparator"}
	for _, r := range t.runs {
		pooled = append(pooled, r.options.Unit)
		for _, c := range r.contrasts() {
			pooled = append(pooled, c.Factor)
		}
	}
	quantities := t.Plan.Quantities()
	return func(conditions canon.Object) bool {
		return len(quantities) == 0 || slices.ContainsFunc(quantities, func(q canon.Entry[event.Quantity]) bool {
			return !slices.ContainsFunc(conditions, func(c canon.Entry[canon.Value]) bool {
				wanted, named := q.Value.Conditions.Lookup(c.Key)
				return named && !slices.Contains(pooled, c.Key) && !canon.Equal(wanted, c.Value)
			})
		})
	}
}

// decidingResults returns the results that the outcome follows from, each once.
func (t *test) decidingResults() (results []decision.Candidate) {
	if len(t.Plan.Quantities()) == 0 {
		return t.relevantResults()
	}
	for _, b := range t.bound() {
		if !slices.ContainsFunc(results, func(c decision.Candidate) bool { return c.ID == b.Matches[0].ID }) {
			results = append(results, b.Matches[0])
		}
	}
	return results
}

func (t *test) bind() []decision.Binding {
	if len(t.Runs) == 0 {
		return nil
	}
	results, _ := t.from.Candidates(t.Runs)
	if quantities := t.Plan.Quantities(); len(quantities) > 0 {
		return slices.DeleteFunc(decision.Bind(quantities, results), func(b decision.Binding) bool { return b.Value == "" })
	}
	return nil
}

// A claim is one hypothesis of one test.
type claim struct {
	*test
	n int // the position of the hypothesis in the plan
}

func (c claim) hypothesis() event.ID    { return c.Plan.Hypotheses[c.n] }
func (c claim) verdict() record.Verdict { return c.verdicts()[c.n] }

func (t *test) claims() []claim {
	claims := make([]claim, len(t.Plan.Hypotheses))
	for n := range claims {
		claims[n] = claim{t, n}
	}
	return claims
}
