package check

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"
	"sort"
	"strings"

	"claimset/cmd/internal/manuscript"
	"claimset/cmd/internal/manuscript/document"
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
	// variables has the keywords of each variable, and names the values of each setting that are not numbers.
	variables map[string][]string
	names     map[string]map[string]bool
	// tests has the sound runs that decided a plan, and tested their values by subject.
	tests  map[event.ID]bool
	tested map[string]*value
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

// A reading is a number of the paper, with what the words around it say.
type reading struct {
	document.Number
	*matcher
	words, caption wordSet
	// unit is its unit, if the record has results in that unit.
	unit                      string
	percent, points, multiple bool
	// named has the variables that its words name, and spoken the settings of which they name a value.
	named, spoken map[string]bool
}

func (m *matcher) read(n document.Number) *reading {
	r := &reading{Number: n, matcher: m, words: wordsOf(n.Context), caption: wordsOf(n.Caption), named: map[string]bool{}, spoken: map[string]bool{}}
	if unit := cmp.Or(unitNames[n.Unit], n.Unit); m.units[unit] && n.Unit != "by" {
		r.unit = unit
	}
	r.percent = slices.Contains([]string{"%", "percent", "per"}, n.Unit)
	r.points = slices.Contains([]string{"point", "points", "pp", "percentage"}, n.Unit)
	r.multiple = slices.Contains([]string{"×", "x", "times", "-fold"}, n.Unit) || n.Factor || n.InTable && r.words.hasAny("ratio speedup")
	for _, words := range []wordSet{r.words, r.caption} {
		if len(r.named) > 0 {
			break
		}
		for variable, keywords := range m.variables {
			if slices.ContainsFunc(keywords, words.has) {
				r.named[variable] = true
			}
		}
	}
	for key, names := range m.names {
		for name := range names {
			r.spoken[key] = r.spoken[key] || r.words[name] && (n.InTable || !smallWords[name])
		}
	}
	return r
}

// checked reports whether the number is taken for a result. Most whole numbers are
// not: they count layers, seeds or pages. Nor is one that looks like a version.
func (r *reading) checked() bool {
	switch {
	case r.percent || r.points || r.unit != "" || r.InTable:
		return true
	case r.Whole:
		return r.significant(4)
	}
	return !r.AfterName || r.Signed || r.Value < 1 || len(r.named) > 0
}

// significant reports whether the number has at least n significant digits.
func (r *reading) significant(n int) bool {
	return math.Round(math.Abs(r.Value)/r.Step) >= math.Pow10(n-1)
}

// scales returns the factors by which the paper may have multiplied a value.
func (r *reading) scales() []float64 {
	if r.unit == "" && !r.multiple && (r.InTable || r.Spread || r.significant(4) || strings.Contains(r.Context, "%") || r.words.hasAny("percent percentage point pp")) {
		return []float64{1, 100}
	}
	return []float64{1}
}

// couldBe reports whether the number, as it is worded, could be v times scale.
func (r *reading) couldBe(v *value, scale float64) bool {
	comparison := v.kind == difference || v.kind == ratio || v.kind == change
	switch {
	case v.kind == setting:
		return !r.InTable && (scale == 1 || r.percent)
	case r.Signed && (v.x < 0) != (r.Value < 0) && v.x != 0:
		return false // without a sign it may be a size, as in "it loses 0.4"
	case comparison && len(r.named) > 0 && !r.named[v.variable] && !r.multiple && (r.unit == "" || r.unit != v.unit):
		return false
	case v.kind == ratio:
		return r.multiple && scale == 1 || r.percent && scale == 100 && v.x < 1 && r.words.hasAny("of")
	case v.kind == change:
		return scale == 100 && (r.percent || r.InTable && r.words.hasAny("change relative reduction saving gain"))
	case r.unit != "" && v.unit != "" && r.unit != v.unit, scale == 100 && (math.Abs(v.x) > 1 || v.unit != "" && v.unit != "proportion"):
		return false
	case (r.percent || r.points || r.multiple) && scale == 1 && v.unit != "" && v.unit != "%" && !r.InTable:
		return false
	case v.kind == difference:
		return r.points || r.unit != "" || r.words.hasAny("difference diff gain gap improvement drop") || !r.InTable && r.words.hasAny("by")
	case v.kind == complement:
		return r.mentions("error misclassified misclassification")
	case v.kind == average:
		return r.words.hasAny("average avg mean overall across")
	case v.kind == summary && v.part == "median":
		return r.mentions("median")
	case v.kind == summary && v.part == "se":
		return r.mentions("se sem error")
	case v.kind == summary && strings.HasSuffix(v.part, " end"):
		return r.mentions("interval ci")
	case v.kind == repetition:
		return r.words.hasAny("seed fold trial run replicate best worst lowest highest min max minimum maximum range single") || r.namesRepetition(v)
	}
	return true
}

// mentions reports whether any of a list of words is beside the number, or in its table's caption.
func (r *reading) mentions(list string) bool { return r.words.hasAny(list) || r.caption.hasAny(list) }

// namesRepetition reports whether the number is in a table whose labels give the
// number of v's repetition.
func (r *reading) namesRepetition(v *value) bool {
	return r.InTable && slices.ContainsFunc(v.settings, func(s canon.Entry[canon.Value]) bool {
		return slices.Contains(repetitionKeys, s.Key) && slices.Contains(strings.Fields(r.Context), s.Value.String())
	})
}

// contradicted is the fit of a value when the number's words speak only of other things.
const contradicted = -1

// fit counts how many of the things that describe v are named beside the number.
func (r *reading) fit(v *value) int {
	if v.kind == setting {
		return 0
	}
	fit, agrees := 0, map[string]bool{}
	for _, s := range v.settings {
		if name, isText := s.Value.Text(); isText && r.words[squash(name)] {
			fit, agrees[s.Key] = fit+1, true
		}
	}
	for _, s := range v.settings {
		if _, isText := s.Value.Text(); isText && r.spoken[s.Key] && !agrees[s.Key] && s.Key != "comparator" {
			return contradicted
		}
	}
	if r.named[v.variable] || r.unit != "" && r.unit == v.unit {
		return fit + 1
	} else if len(r.named) > 0 && r.InTable {
		return contradicted
	}
	return fit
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

// best returns the value that best explains a number of this size, if any does.
// A sound run comes before a faulty one, and a test before its pilot, unless the words speak against it.
func (r *reading) best(size float64) (best candidate, found bool) {
	const slack = 1e-9 // a value that is halfway may have been rounded either way
	rank := func(c candidate) []int {
		planned := 0
		if c.kind == setting || r.fromTest(c.value) {
			planned = 1
		}
		return []int{min(c.fit, 0), -min(len(r.fault(c.runs)), 1), c.fit, planned, -int(c.kind)}
	}
	for c := range r.candidates(size-r.Step*(0.5+slack), size+r.Step*(0.5+slack)) {
		switch {
		case c.kind == setting && math.Abs(c.x*c.scale-size) > r.Step*slack: // settings are not rounded
		case c.fit == contradicted && (r.InTable || c.kind != recorded && c.kind != summary):
			// A table's labels can be trusted. Prose may leave things unsaid, but a derived
			// value that the words also speak against is too much of a coincidence.
		case !found || slices.Compare(rank(c), rank(best)) > 0:
			best, found = c, true
		}
	}
	return best, found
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
	return ""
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
