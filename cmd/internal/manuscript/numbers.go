package manuscript

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/experiment"
	"claimset/git-claimset/record"
)

// numbers writes each name with its value.
func numbers(r *record.Record, names []name, f Format) (*Generated, error) {
	g := &Generated{Names: map[string]Named{}}
	var lines []string
	for _, n := range names {
		text, named, err := n.value(r, f)
		if err != nil {
			return nil, n.errorf("%w", err)
		}
		key := n.key
		if f == LaTeX {
			key = macro(key)
		}
		if _, taken := g.Names[key]; taken {
			return nil, n.errorf("an earlier name is also written as %s", key)
		}
		switch f {
		case LaTeX:
			lines = append(lines, fmt.Sprintf(`\newcommand{\%s}{%s}`, key, text))
		case Quarto:
			lines = append(lines, fmt.Sprintf("%s: %s", string(canon.Text(key)), string(canon.Text(text))))
		default:
			lines = append(lines, fmt.Sprintf("  %s: %s,", string(canon.Text(key)), string(canon.Text(text))))
		}
		named.Line = strings.TrimSpace(lines[len(lines)-1])
		g.Names[key] = named
		if named.Level != 0 && !slices.Contains(g.Levels, named.Level) {
			g.Levels = append(g.Levels, named.Level)
		}
	}
	slices.Sort(g.Levels)
	if f == LaTeX {
		lines = append(lines, `\providecommand{\elsewhere}[1]{#1}`)
	}
	g.Body = strings.Join(lines, "\n") + "\n"
	return g, nil
}

// value returns the text that a name stands for, and its description. The caller fills in the Line.
func (n *name) value(r *record.Record, f Format) (text string, named Named, err error) {
	switch {
	case n.Count != "":
		count, err := countTests(r, n.Count)
		return strconv.Itoa(count), named, err
	case n.Verdict != "":
		text, named.Runs, err = n.verdict(r)
		return text, named, err
	}
	results, x, err := n.find(r)
	if err != nil {
		return "", named, err
	}
	named.Runs = []event.ID{results[0].Run}
	if n.Interval == "" {
		if n.Absolute {
			x = math.Abs(x)
		}
		if n.Statistic == "n" {
			return strconv.Itoa(len(results)), named, nil
		}
		return f.number(n.format(x)), named, nil
	}
	lower, upper, ok := results[0].interval()
	named.Level = results[0].Level()
	if len(results) > 1 {
		lower, upper = MeanInterval(values(results))
		named.Level = decision.DefaultLevel
	} else if !ok {
		return "", named, fmt.Errorf("%s has no interval", results[0].ID)
	}
	wider := max(math.Abs(lower), math.Abs(upper))
	return f.interval(n.formatLike(lower, wider), n.formatLike(upper, wider)), named, nil
}

// find returns the results that a name refers to, and their one value.
func (n *name) find(r *record.Record) ([]Result, float64, error) {
	id := cmp.Or(n.Result, n.Interval)
	if t := r.Test(id); t != nil {
		result, x, err := quantityOf(t, n.Quantity)
		return []Result{result}, x, err
	}
	run := r.Get(r.RunOf(id))
	if run == nil {
		return nil, 0, fmt.Errorf("%s is no result, run or plan of this record", id)
	}
	var where canon.Object
	for key, value := range n.Where {
		where.Set(key, canon.Text(value))
	}
	results := slices.DeleteFunc(ResultsOf(r, run), func(result Result) bool {
		_, isNumber := result.Value.Float()
		return !isNumber || id != run.ID && result.ID != id || n.Variable != "" && result.Name() != n.Variable || !result.Has(where)
	})
	xs := values(results)
	switch {
	case len(results) == 0:
		return nil, 0, fmt.Errorf("no result of %s matches; git claimset list --type result shows them", run.ID)
	case slices.ContainsFunc(results, func(other Result) bool { return other.Name() != results[0].Name() }):
		return nil, 0, fmt.Errorf("%s has several variables: add variable", run.ID)
	case len(results) > 1 && n.Statistic == "":
		return nil, 0, fmt.Errorf("%d results match, which differ in %s: add where, or a statistic such as mean", len(results), strings.Join(varying(results), " and "))
	case len(results) > 1 && n.Interval != "" && n.Statistic != "mean":
		return nil, 0, errors.New("of the statistics, only the mean has an interval")
	}
	x, err := statistic(n.Statistic, xs)
	return results, x, err
}

func statistic(name string, xs []float64) (float64, error) {
	switch name {
	case "", "mean", "n":
		return experiment.Summarise(xs).Mean, nil
	case "median":
		return Median(xs), nil
	case "min":
		return slices.Min(xs), nil
	case "max":
		return slices.Max(xs), nil
	case "sd":
		if len(xs) < 2 {
			return 0, errors.New("one result has no standard deviation")
		}
		return experiment.Summarise(xs).SD, nil
	}
	return 0, fmt.Errorf("the statistic is mean, sd, median, min, max or n, not %q", name)
}

// quantityOf returns the result that a quantity or an estimand of a test reads, and its value.
func quantityOf(t *record.Test, name string) (Result, float64, error) {
	quantities := t.Plan.Quantities()
	if name == "" && len(quantities) == 1 {
		name = quantities[0].Key
	}
	q, known := quantities.Lookup(name)
	if !known {
		return Result{}, 0, fmt.Errorf("give as quantity one of those of %s: %s", t.ID(), strings.Join(quantities.Keys(), ", "))
	}
	candidates, _ := t.Record().Candidates(t.Runs)
	b := decision.BindOne(name, q, candidates)
	x, bound := b.Value.Float()
	if !bound {
		return Result{}, 0, errors.New(b.Problem)
	}
	match := b.Matches[0]
	return Result{ID: match.ID, Run: t.Runs[match.Run-1].ID, Observation: match.Observation}, x, nil
}

// verdict returns the outcome of a test in words.
func (n *name) verdict(r *record.Record) (string, []event.ID, error) {
	t := r.Test(n.Verdict)
	if t == nil || len(t.Plan.Hypotheses) == 0 {
		return "", nil, fmt.Errorf("%s is not a plan that tests a hypothesis", n.Verdict)
	}
	h, named := r.Among(t.Plan.Hypotheses, cmp.Or(n.Hypothesis, t.Plan.Hypotheses[0]))
	if !named || n.Hypothesis == "" && len(t.Plan.Hypotheses) > 1 {
		return "", nil, fmt.Errorf("give as hypothesis one of those of %s: %s", t.ID(), event.Join(t.Plan.Hypotheses, ", "))
	}
	outcome := t.Verdict(h).Result()
	if outcome == "" {
		return "", nil, fmt.Errorf("%s has no verdict yet", t.ID())
	}
	return strings.ReplaceAll(string(outcome), "_", " "), event.IDs(t.Runs), nil
}

// countTests counts verdicts, one for each decided plan and hypothesis, or runs.
// Those of void plans count only as void.
func countTests(r *record.Record, what string) (int, error) {
	counts := map[string]int{"tests": 0, "supported": 0, "not_supported": 0, "inconclusive": 0, "void": 0, "runs": len(r.All(event.TypeRun))}
	for _, t := range r.Tests() {
		for _, v := range t.Verdicts() {
			if t.Void() != nil {
				counts["void"]++
			} else if v.Result() != "" {
				counts["tests"]++
				counts[string(v.Result())]++
			}
		}
	}
	count, known := counts[what]
	if !known {
		return 0, fmt.Errorf("a count is of tests, supported, not_supported, inconclusive, void or runs, not of %q", what)
	}
	return count, nil
}
