package experiment

import (
	"fmt"
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/datafile"
	"claimset/git-claimset/event"
)

// gathered holds the results of a run as they come in.
type gathered struct {
	observations []event.Observation
	entries      []byte // the same as JSON, without the list's brackets
}

func (g *gathered) add(observations ...event.Observation) {
	for _, o := range observations {
		if len(g.entries) > 0 {
			g.entries = append(g.entries, ",\n "...)
		}
		g.observations, g.entries = append(g.observations, o), append(g.entries, canon.Marshal(&o)...)
	}
}

// file returns the content of the run's results file.
func (g *gathered) file() []byte { return slices.Concat([]byte("["), g.entries, []byte("]\n")) }

// take adds the numbers of a file under a cell's conditions, and returns what
// should be said of them.
func (g *gathered) take(name string, numbers *datafile.Numbers, c cell) (remarks []string) {
	own := c.conditions()
	for _, o := range numbers.Observations {
		conditions := o.Conditions.Object()
		for _, e := range own {
			if written := conditions.Get(e.Key); written != "" && identity(written) != identity(e.Value) {
				remarks = append(remarks, fmt.Sprintf("it has %s=%q, and is recorded with the cell's %s", e.Key, written.String(), e.Value))
			}
			conditions.Set(e.Key, e.Value)
		}
		if len(own) > 0 {
			o.Conditions = canon.Marshal(conditions)
		}
		g.add(o)
	}
	slices.Sort(remarks)
	remarks = append(slices.Compact(remarks), numbers.Remarks...)
	for i, remark := range remarks {
		remarks[i] = fmt.Sprintf("%q: %s", name, remark)
	}
	return remarks
}

// unseen returns the labels that are no condition of any result.
func (g *gathered) unseen(labels []string) []string {
	return slices.DeleteFunc(slices.Clone(labels), func(label string) bool {
		return slices.ContainsFunc(g.observations, func(o event.Observation) bool { return o.Conditions.Get(label) != "" })
	})
}

// twins warns if results cannot be told apart, so that no plan could read one.
func (g *gathered) twins() []string {
	seen := map[string]bool{}
	for _, o := range g.observations {
		key := o.Name() + string(o.Conditions) + string(o.Statistic)
		if seen[key] {
			return []string{fmt.Sprintf("several results are called %q; --label names a column of numbers that tells rows apart", o.Label())}
		}
		seen[key] = true
	}
	return nil
}

// compare adds the results of the contrasts.
func (g *gathered) compare(contrasts []Contrast, minUnits int) *Comparison {
	comparison := Compare(contrasts, g.observations, minUnits)
	for _, d := range comparison.Differences {
		g.add(d.Results()...)
	}
	return comparison
}
