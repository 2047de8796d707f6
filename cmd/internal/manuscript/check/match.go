package check

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"
	"sort"

	"claimset/cmd/internal/manuscript"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
)

// A Strength says how much a match shows.
type Strength string

// The strengths. A match is weak if many numbers near it would match too, or if
// the words around it speak of something else.
const (
	Strong Strength = "strong"
	Fair   Strength = "fair"
	Weak   Strength = "weak"
)

// neighbours is how many numbers on each side of a match are tried, to see how easily it came about.
const neighbours = 10

// A matcher finds the values that a paper's numbers report.
type matcher struct {
	values []*value // in order of size, whatever their sign
	faults map[event.ID]string
	units  map[string]bool
	// variables holds the keywords of each variable.
	variables map[string][]string
	// names holds, for each setting, its values that are text.
	names map[string]map[string]bool
	// tests holds the runs without a fault that decided a plan.
	tests map[event.ID]bool
	// tested holds the values of those runs, by subject.
	tested map[string]*value
	// planned lists what the plans' quantities measure.
	planned []string
}

func newMatcher(r *record.Record) *matcher {
	m := &matcher{values: valuesOf(r), faults: manuscript.Faults(r), units: map[string]bool{}, variables: map[string][]string{}, names: map[string]map[string]bool{}}
	slices.SortStableFunc(m.values, func(a, b *value) int { return cmp.Compare(math.Abs(a.x), math.Abs(b.x)) })
	constant := constantSettings(m.values)
	for _, v := range m.values {
		if v.kind == setting {
			continue
		}
		v.settings = slices.DeleteFunc(slices.Clone(v.settings), func(s canon.Entry[canon.Value]) bool { return constant[s.Key] })
		if _, known := m.variables[v.variable]; !known {
			m.variables[v.variable] = keywords(v.variable)
		}
		if v.unit = unitOf(v); v.unit != "" {
			m.units[v.unit] = true
			if keywords := m.variables[v.variable]; len(v.unit) > 1 && !slices.Contains(keywords, v.unit) {
				m.variables[v.variable] = append(keywords, v.unit) // a sentence in MB speaks of memory
			}
		}
		for _, s := range v.settings {
			if name, isText := s.Value.Text(); isText {
				if m.names[s.Key] == nil {
					m.names[s.Key] = map[string]bool{}
				}
				m.names[s.Key][squash(name)] = true
			}
		}
	}
	m.indexTests(r)
	return m
}

func (m *matcher) indexTests(r *record.Record) {
	m.tests, m.tested = map[event.ID]bool{}, map[string]*value{}
	for _, t := range r.Tests() {
		for _, run := range t.Runs {
			m.tests[run.ID] = m.faults[run.ID] == ""
		}
		for _, q := range t.Plan.Quantities() {
			if measure := measureOf(q.Value.Name()); !slices.Contains(m.planned, measure) {
				m.planned = append(m.planned, measure)
			}
		}
	}
	for _, v := range m.values {
		if m.fromTest(v) {
			m.tested[v.subject()] = v
		}
	}
}

func (m *matcher) fromTest(v *value) bool {
	return slices.ContainsFunc(v.runs, func(run event.ID) bool { return m.tests[run] })
}

// constantSettings returns the numeric settings that have one value throughout,
// and so tell no result from another.
func constantSettings(values []*value) map[string]bool {
	first, constant := map[string]canon.Value{}, map[string]bool{}
	for _, v := range values {
		for _, s := range v.settings {
			if seen, known := first[s.Key]; !known {
				first[s.Key], constant[s.Key] = s.Value, s.Value.Kind() != canon.KindText
			} else if seen != s.Value {
				constant[s.Key] = false
			}
		}
	}
	return constant
}

// fault returns the first of runs that should not be reported, and why.
func (m *matcher) fault(runs []event.ID) string {
	for _, run := range runs {
		if why := m.faults[run]; why != "" {
			return fmt.Sprintf("%s, %s", run, why)
		}
	}
	return ""
}

// A candidate is a value that the number could report.
type candidate struct {
	*value
	scale float64
	fit   int
}

// candidates yields the values that the number could report, were its size between low and high.
func (r *reading) candidates(low, high float64) iter.Seq[candidate] {
	return func(yield func(candidate) bool) {
		for _, scale := range r.scales() {
			i := sort.Search(len(r.values), func(i int) bool { return math.Abs(r.values[i].x)*scale >= low })
			for ; i < len(r.values) && math.Abs(r.values[i].x)*scale <= high; i++ {
				if v := r.values[i]; r.couldBe(v, scale) && !yield(candidate{v, scale, r.fit(v)}) {
					return
				}
			}
		}
	}
}

// slack allows that a value that is halfway may have been rounded either way.
const slack = 1e-9

// roundingTo returns the range of sizes that, at the number's precision, are written as size.
func (r *reading) roundingTo(size float64) (low, high float64) {
	return size - r.Step*(0.5+slack), size + r.Step*(0.5+slack)
}

// rank orders the values that a number could report. Each item settles what those before it leave tied.
func (r *reading) rank(c candidate) []int {
	return []int{
		oneIf(c.fit != contradicted),
		oneIf(r.fault(c.runs) == ""),
		c.fit,
		oneIf(r.spelled[c.variable] > 0), // "MSE" is mse before it is running_mse
		oneIf(r.allowsLevel(c.value)),
		oneIf(c.kind == setting || r.fromTest(c.value)),
		-int(c.kind),
		r.spelled[c.variable], // "running MSE" spells out both
		oneIf(slices.Contains(r.planned, measureOf(c.variable))),
	}
}

func oneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}

// best returns the value that best explains a number of this size, if any does.
func (r *reading) best(size float64) (best candidate, found bool) {
	var highest []int
	for c := range r.candidates(r.roundingTo(size)) {
		switch {
		case c.kind == setting && math.Abs(c.x*c.scale-size) > r.Step*slack: // settings are not rounded
		case c.fit == contradicted && (r.InTable || c.kind != recorded && c.kind != summary):
			// Skip a value that a table's labels contradict. A sentence may leave things out,
			// so it rules out only derived values, which easily match by chance.
		default:
			if rank := r.rank(c); slices.Compare(rank, highest) > 0 {
				best, highest = c, rank
			}
		}
	}
	return best, highest != nil
}

// doubt returns a reason to think that the number is a slip although it matches, or "".
func (r *reading) doubt(match candidate) string {
	test := r.tested[match.subject()]
	switch {
	case test != nil && match.kind <= summary && !r.fromTest(match.value) && !r.mentions("pilot exploratory exploration preliminary tuning earlier initial"):
		return fmt.Sprintf("the planned test %s gives %s", test.runs[0], prose.Number(test.x*match.scale))
	case len(r.named) > 0 && !r.named[match.variable] && match.kind != complement && (r.unit == "" || r.unit != match.unit):
		return "the sentence names another variable"
	}
	return cmp.Or(r.signDoubt(match), r.variableDoubt(match))
}

// strength judges a match by the share of nearby numbers that would match as well.
func (r *reading) strength(match candidate) (Strength, float64) {
	tried, matched := 0, 0
	for k := -neighbours; k <= neighbours; k++ {
		if size := math.Abs(r.Value) + float64(k)*r.Step; k != 0 && size >= 0 {
			tried++
			if other, found := r.best(size); found && other.fit >= match.fit {
				matched++
			}
		}
	}
	switch chance := float64(matched) / float64(tried); {
	case match.fit == contradicted || chance > 0.3:
		return Weak, chance
	case chance > 0.1:
		return Fair, chance
	default:
		return Strong, chance
	}
}

// nearest returns the value of a sound run that the number was most likely meant to be.
func (r *reading) nearest() (nearest candidate, found bool) {
	size, least := math.Abs(r.Value), math.Inf(1)
	for c := range r.candidates(0, math.Inf(1)) {
		if c.kind == setting || r.fault(c.runs) != "" || r.InTable && c.fit == contradicted {
			continue
		}
		x := math.Abs(c.x) * c.scale
		// Each thing that the words name makes a value count as four times nearer, and
		// a result or a mean is likelier to be meant than what is derived from it.
		distance := math.Abs(x-size) / (x + size + r.Step) / math.Pow(4, float64(c.fit))
		if c.part != "" && c.part != "mean" {
			distance *= 2
		}
		if distance < least {
			nearest, least, found = c, distance, true
		}
	}
	return nearest, found
}
