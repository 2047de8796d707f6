package check

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"claimset/cmd/internal/manuscript"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/experiment"
	"claimset/git-claimset/memo"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
)

// A kind says how a value follows from the record. Of two values that explain a
// number equally well, the earlier kind is taken.
type kind int

const (
	setting    kind = iota // a parameter, a condition, or a number in a plan
	recorded               // a result, an end of its interval, or its uncertainty
	repetition             // a result that is one of several seeds or trials
	summary                // a mean, spread or interval over those repetitions
	complement             // one less an accuracy, which is its error rate
	average                // a mean over another setting
	difference             // between two of the above that differ in one setting
	ratio
	change // a relative one
)

// A value is a number that a paper could report from the record.
type value struct {
	x    float64
	kind kind
	// part says which number of its results this is, such as "mean" or "lower end". It may be empty.
	part     string
	result   event.ID // empty unless it comes from one result
	runs     []event.ID
	variable string
	unit     string
	// settings are those under which it holds. For a value that compares two, the
	// setting in which they differ is listed twice.
	settings canon.Object
	arms     subtraction
	// level is the confidence level of the interval that it ends, or 0.
	level float64
}

// subject is the same for values that measure the same thing, whatever their runs.
func (v *value) subject() string {
	return v.part + " of " + v.variable + string(canon.Marshal(v.settings).Canonical())
}

func (v *value) String() string {
	text := v.variable
	if v.part != "" {
		text = v.part + " of " + text
	}
	if len(v.settings) > 0 {
		text += " [" + event.Pairs(v.settings) + "]"
	}
	return text + " in " + cmp.Or(string(v.result), event.Join(v.runs, ", "))
}

// repetitionKeys are the settings that usually number the repetitions of one measurement.
var repetitionKeys = strings.Fields("seed fold rep repeat repetition replicate trial run")

// maxCompared is the size of the largest group whose members are compared in pairs.
// More pairs would make any number a match.
const maxCompared = 12

// valuesOf returns all that a paper could report from a record.
func valuesOf(r *record.Record) []*value {
	faults := manuscript.Faults(r)
	var all, main []*value
	repeated := groups{}
	for _, run := range r.All(event.TypeRun) {
		body := event.As[event.Run](run)
		if body == nil {
			continue
		}
		keys := repetitionKeys
		if options, err := experiment.OptionsOf(body); err == nil && options.Unit != "" {
			keys = []string{options.Unit}
		}
		for _, result := range manuscript.ResultsOf(r, run) {
			if result.Name() == decision.TooNarrow { // a rule's safeguard, which no paper reports
				continue
			}
			v, parts := valuesIn(result)
			if all = append(all, parts...); v == nil {
				continue
			}
			all = append(all, v)
			i := slices.IndexFunc(keys, func(key string) bool { return v.settings.Get(key) != "" })
			switch {
			case i >= 0 && result.Conditions.Get(keys[i]) == "" && faults[run.ID] == "":
				repeated.add(v, keys[i], string(body.Plan)) // each run is one repetition
			case i >= 0:
				repeated.add(v, keys[i], string(run.ID))
			case !manuscript.IsComparison(result):
				main = append(main, v)
			}
		}
	}
	for _, g := range repeated.inOrder {
		if len(g.members) == 1 {
			main = append(main, g.members[0])
			continue
		}
		for _, member := range g.members {
			member.kind = repetition
		}
		summaries := g.summarise()
		all, main = append(all, summaries...), append(main, summaries[0])
	}
	return slices.Concat(all, derive(main, faults), settingsOf(r, all))
}

// valuesIn returns the value of a result, if it is a number, and its other numbers.
func valuesIn(result manuscript.Result) (main *value, parts []*value) {
	of := func(part string, number canon.Value) *value {
		x, ok := number.Float()
		if !ok {
			return nil
		}
		return &value{
			x: x, kind: recorded, part: part, result: result.ID, runs: []event.ID{result.Run},
			variable: result.Name(), unit: prose.Unit(result.Unit), settings: result.Settings, arms: subtractionIn(result),
		}
	}
	for _, side := range []string{"lower", "upper"} {
		if end := of(side+" end", result.Interval.Get(side)); end != nil {
			end.level, parts = result.Level(), append(parts, end)
		}
	}
	for u := range result.Uncertainty.Items() {
		parts = append(parts, of(u.Get("kind").String(), u.Get("value")))
	}
	return of("", result.Value), slices.DeleteFunc(parts, func(v *value) bool { return v == nil })
}

// A group is values of one variable that differ only in the setting key.
type group struct {
	key     string
	members []*value
}

type groups struct {
	byName  map[string]*group
	inOrder []*group
}

// add puts v in its group. Values are grouped only within one scope.
func (gs *groups) add(v *value, key, scope string) {
	name := strings.Join([]string{scope, key, v.variable, string(canon.Marshal(without(v.settings, key)).Canonical())}, "\x00")
	if gs.byName == nil {
		gs.byName = map[string]*group{}
	}
	if gs.byName[name] == nil {
		gs.byName[name] = &group{key: key}
		gs.inOrder = append(gs.inOrder, gs.byName[name])
	}
	gs.byName[name].members = append(gs.byName[name].members, v)
}

func without(settings canon.Object, key string) canon.Object {
	settings = slices.Clone(settings)
	settings.Delete(key)
	return settings
}

// derived returns a value that is computed from others, which differ in the setting key.
func derived(x float64, k kind, part, key string, from ...*value) *value {
	v := &value{x: x, kind: k, part: part, variable: from[0].variable, unit: from[0].unit, settings: without(from[0].settings, key)}
	for _, source := range from {
		v.runs = append(v.runs, source.runs...)
	}
	v.runs = slices.Compact(v.runs)
	return v
}

// summarise returns the mean of a group, and then its other summaries.
func (g *group) summarise() []*value {
	xs := make([]float64, len(g.members))
	for i, member := range g.members {
		xs[i] = member.x
	}
	sample := experiment.Summarise(xs)
	lower, upper := manuscript.MeanInterval(xs)
	of := func(part string, x float64) *value { return derived(x, summary, part, g.key, g.members...) }
	low, high := of("lower end", lower), of("upper end", upper)
	low.level, high.level = decision.DefaultLevel, decision.DefaultLevel
	return []*value{of("mean", sample.Mean), of("sd", sample.SD), of("se", sample.SE()), of("median", manuscript.Median(xs)), low, high}
}

// derive returns the averages, differences and ratios of a record's main values.
func derive(main []*value, faults map[event.ID]string) (all []*value) {
	var gs groups
	byRun := map[event.ID][]*value{}
	for _, v := range main {
		scope := ""
		if faults[v.runs[0]] != "" { // it is compared only with values of its own run
			scope = string(v.runs[0])
		}
		for _, s := range v.settings {
			gs.add(v, s.Key, scope)
		}
		byRun[v.runs[0]] = append(byRun[v.runs[0]], v)
		if 0 <= v.x && v.x <= 1 && wordsOf(v.variable).hasAny("accuracy acc") {
			all = append(all, derived(1-v.x, complement, "error rate", "", v))
		}
	}
	for _, g := range gs.inOrder {
		if len(g.members) > 1 {
			mean := g.summarise()[0]
			mean.kind, mean.part = average, "mean over "+g.key
			all = append(all, mean)
		}
		if len(g.members) <= maxCompared {
			all = append(all, compareAll(g.members, g.key)...)
		}
	}
	// A small run may name its two arms in its variables.
	for _, run := range slices.Sorted(maps.Keys(byRun)) {
		if len(byRun[run]) <= 4 {
			all = append(all, compareAll(byRun[run], "")...)
		}
	}
	return all
}

// compareAll compares each value with each other. They differ in the setting key,
// or in their variable if key is "".
func compareAll(values []*value, key string) (all []*value) {
	for _, a := range values {
		for _, b := range values {
			if a == b || a.unit != b.unit || key == "" && a.variable == b.variable || key != "" && hasOwnCounterpart(a, b, values, key) {
				continue
			}
			of := func(k kind, part string, x float64) *value {
				v := derived(x, k, part, key, a, b)
				if key == "" {
					v.variable += " against " + b.variable
				} else {
					v.settings = append(v.settings, canon.Object{{Key: key, Value: a.settings.Get(key)}, {Key: key, Value: b.settings.Get(key)}}...)
				}
				return v
			}
			d := of(difference, "difference", a.x-b.x)
			if d.arms = (subtraction{a.variable, b.variable}); key != "" {
				d.arms = subtraction{a.settings.Get(key).String(), b.settings.Get(key).String()}
			}
			if all = append(all, d); b.x != 0 {
				all = append(all, of(ratio, "ratio", a.x/b.x), of(change, "relative change", a.x/b.x-1))
			}
		}
	}
	return all
}

// hasOwnCounterpart reports whether a and b come from different runs although one of
// those measured both, as a pilot and its test do. Nobody compares across such runs.
func hasOwnCounterpart(a, b *value, values []*value, key string) bool {
	measured := func(in, other *value) bool {
		return slices.ContainsFunc(values, func(v *value) bool {
			return slices.Equal(v.runs, in.runs) && v.settings.Get(key) == other.settings.Get(key)
		})
	}
	return !slices.Equal(a.runs, b.runs) && (measured(a, b) || measured(b, a))
}

var plainNumber = memo.Regexp(`\d+(\.\d+)?([eE][-+]?\d+)?`)

// settingsOf returns the numbers that describe how a study was done: those in its
// plans, hypotheses and terms, in its runs' commands and parameters, and in conditions.
func settingsOf(r *record.Record, results []*value) (all []*value) {
	seen := map[float64]bool{}
	add := func(texts ...string) {
		for _, digits := range plainNumber().FindAllString(strings.Join(texts, " "), -1) {
			if x, err := strconv.ParseFloat(digits, 64); err == nil && !seen[x] {
				seen[x], all = true, append(all, &value{x: x, kind: setting})
			}
		}
	}
	for _, e := range r.Events() {
		switch b := e.Body().(type) {
		case *event.Hypothesis:
			add(b.Statement)
		case *event.Term:
			add(b.Definition)
		case *event.Plan:
			add(b.Design, b.Analysis, string(canon.Marshal(b.Decision)), string(canon.Marshal(b.Exclusions)), string(canon.Marshal(b.Choices)))
		case *event.Run:
			add(b.CommandLine(), string(canon.Marshal(b.Parameters)), string(canon.Marshal(b.Seeds)))
		}
	}
	for _, v := range results {
		for _, s := range v.settings {
			if x, ok := s.Value.Float(); ok && !seen[math.Abs(x)] {
				add(string(s.Value))
			}
		}
	}
	return all
}
