package manuscript

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/experiment"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
)

// A Table says how to lay out the results of some runs.
type Table struct {
	Runs []event.ID `json:"runs"`
	// Rows and Columns each name settings, or the word "variable" or "run". Here and in
	// Variables, an item may list several names with commas between.
	Rows    []string `json:"rows"`
	Columns []string `json:"columns,omitempty"`
	// Variables and Where select results. Without them, all that have those settings are taken.
	Variables []string     `json:"variables,omitempty"`
	Where     canon.Object `json:"where,omitempty"`
	// Intervals shows 95% intervals in place of standard deviations.
	Intervals bool `json:"intervals,omitempty"`
	Rounding
}

// A grid is results sorted into the cells of a table.
type grid struct {
	rows, columns [][]string // the labels of each
	cells         map[[2]int][]Result
}

func (t Table) write(r *record.Record, f Format) (*Generated, error) {
	if err := t.check(); err != nil {
		return nil, err
	}
	var results []Result
	for _, id := range t.Runs {
		run, err := findRun(r, id)
		if err != nil {
			return nil, err
		}
		results = append(results, ResultsOf(r, run)...)
	}
	settings, variables := namesIn(results)
	t.Rows, t.Columns, t.Variables = splitNames(t.Rows, settings), splitNames(t.Columns, settings), splitNames(t.Variables, variables)
	if results = slices.DeleteFunc(results, t.omits); len(results) == 0 {
		return nil, fmt.Errorf("no result fits the table; rows and columns can be %s", strings.Join(append(settings, "variable", "run"), ", "))
	}
	several := slices.ContainsFunc(results, func(other Result) bool { return other.Name() != results[0].Name() })
	if !slices.Contains(slices.Concat(t.Rows, t.Columns), "variable") && (several || len(t.Columns) == 0) {
		t.Columns = append([]string{"variable"}, t.Columns...)
	}
	g := grid{cells: map[[2]int][]Result{}}
	for _, result := range results {
		at := [2]int{place(&g.rows, labels(result, t.Rows)), place(&g.columns, labels(result, t.Columns))}
		g.cells[at] = append(g.cells[at], result)
	}
	over, err := g.averagedOver()
	if err != nil {
		return nil, err
	}
	out := &Generated{Runs: t.Runs, AveragedOver: over}
	if t.Intervals {
		out.Levels = g.levels()
	}
	out.Body, err = t.layOut(g, f)
	return out, err
}

// namesIn returns the settings and the variables that results have, sorted and each once.
func namesIn(results []Result) (settings, variables []string) {
	for _, r := range results {
		settings, variables = append(settings, r.Settings.Keys()...), append(variables, r.Name())
	}
	slices.Sort(settings)
	slices.Sort(variables)
	return slices.Compact(settings), slices.Compact(variables)
}

// splitNames splits each list at its commas, unless the whole of it is a known name.
func splitNames(lists, known []string) (names []string) {
	for _, list := range lists {
		if slices.Contains(known, list) {
			names = append(names, list)
			continue
		}
		for name := range strings.SplitSeq(list, ",") {
			names = append(names, strings.TrimSpace(name))
		}
	}
	return names
}

// omits reports whether a result has no place in the table.
func (t Table) omits(r Result) bool {
	_, isNumber := r.Value.Float()
	// A comparison's results are shown only if their variable is asked for.
	wanted := slices.Contains(t.Variables, r.Name()) || len(t.Variables) == 0 && !IsComparison(r)
	return !isNumber || !wanted || !r.Has(t.Where) || slices.Contains(labels(r, slices.Concat(t.Rows, t.Columns)), "")
}

// IsComparison reports whether a result was computed by run --compare.
func IsComparison(r Result) bool {
	summarisesArm := func(part string) bool { return strings.HasPrefix(r.Name(), "arm "+part+" of ") }
	return r.Settings.Get("comparator") != "" || slices.ContainsFunc([]string{"mean", "sd", "n"}, summarisesArm)
}

// labels returns a result's value for each key, or "" for a setting that it lacks.
func labels(r Result, keys []string) []string {
	texts := make([]string, len(keys))
	for i, key := range keys {
		switch value := r.Settings.Get(key); {
		case value != "":
			texts[i] = value.String()
		case key == "run":
			texts[i] = string(r.Run)
		case key == "variable":
			texts[i] = r.Name()
			if unit := prose.Unit(r.Unit); unit != "" {
				texts[i] += " (" + unit + ")"
			}
		}
	}
	return texts
}

// place returns the index of labels in a list, adding them if they are new.
func place(list *[][]string, labels []string) int {
	i := slices.IndexFunc(*list, func(known []string) bool { return slices.Equal(known, labels) })
	if i < 0 {
		i, *list = len(*list), append(*list, labels)
	}
	return i
}

// averagedOver returns the one setting in which the results of a cell differ, if
// any. A mean over several would mix conditions that the reader cannot see.
func (g grid) averagedOver() (string, error) {
	var keys []string
	for _, cell := range g.cells {
		keys = append(keys, varying(cell)...)
	}
	slices.Sort(keys)
	if keys = slices.Compact(keys); len(keys) > 1 {
		return "", fmt.Errorf("the results in a cell differ in %s; name all but one of those in --rows, --columns or --where", strings.Join(keys, " and "))
	}
	return strings.Join(keys, ""), nil
}

// levels returns the confidence levels of the cells' intervals.
func (g grid) levels() (levels []float64) {
	for _, cell := range g.cells {
		if len(cell) > 1 {
			levels = append(levels, decision.DefaultLevel)
		} else if _, _, has := cell[0].interval(); has {
			levels = append(levels, decision.LevelOf(cell[0].Observation))
		}
	}
	slices.Sort(levels)
	return slices.Compact(levels)
}

// summary returns the parts of a cell: a value, and then a spread or the ends of an interval.
func (t Table) summary(cell []Result) []string {
	xs := values(cell)
	if len(xs) == 0 {
		return nil
	}
	sample := experiment.Summarise(xs)
	mean, sd := sample.Mean, sample.SD
	lower, upper, hasInterval := cell[0].interval()
	if len(xs) > 1 {
		lower, upper = MeanInterval(xs)
	}
	switch {
	case t.Intervals && (hasInterval || len(xs) > 1):
		return []string{t.format(mean), t.formatLike(lower, mean), t.formatLike(upper, mean)}
	case len(xs) > 1:
		model := cmp.Or(math.Abs(mean), sd)
		if t.Digits == 0 && sd > 0 { // by default, show at least one digit of the spread
			model = min(model, sd*math.Pow10(defaultDigits-1))
		}
		return []string{t.formatLike(mean, model), t.formatLike(sd, model)}
	}
	return []string{t.format(mean)}
}
