package page

import (
	"slices"

	"claimset/git-claimset/event"
)

// maxColumns is the most conditions, or variables, that a table sets side by side.
const maxColumns = 6

// A table holds a run's results. Where they measure a few variables under many
// conditions, each variable is a column; otherwise each result is a row.
type table struct {
	Keys    []string // the headings of the columns that tell the rows apart
	Columns []string // and of those that hold numbers
	Rows    []row
	More    int
	Caption string // the conditions that all the results share
}

type row struct {
	Keys  []string
	Cells []*cell // nil where there is no result
}

type cell struct {
	*event.Observation
	ID, Anchor event.ID
}

// Unit returns the unit as it is printed.
func (c *cell) Unit() string { return unitOf(c.Observation) }

// Spread returns the interval and the uncertainty.
func (c *cell) Spread() string { return spreadOf(c.Observation) }

func tableOf(results list[*cell]) table {
	t, ok := pivot(results.Items)
	if !ok {
		t = table{Keys: []string{"Result", "Variable"}, Columns: []string{"Value"}}
		for _, c := range results.Items {
			t.Rows = append(t.Rows, row{[]string{string(c.ID), c.Label()}, []*cell{c}})
		}
	}
	t.More = results.More
	return t
}

// pivot gives each variable a column, and reports whether that suits the results.
func pivot(results []*cell) (t table, ok bool) {
	if len(results) == 0 {
		return t, false
	}
	all := make(observations, len(results))
	for i, c := range results {
		all[i] = c.Observation
	}
	constant := all.constant()
	t.Caption = event.Pairs(constant)
	for _, c := range results {
		for key := range c.Conditions.Members() {
			if constant.Get(key) == "" {
				t.Keys = include(t.Keys, key)
			}
		}
		if t.Columns = include(t.Columns, c.Name()); len(t.Keys) > maxColumns || len(t.Columns) > maxColumns {
			return t, false
		}
	}
	rows := map[string]int{}
	for _, c := range results {
		conditions := c.Conditions.Sorted()
		if _, seen := rows[conditions]; !seen {
			r := row{Cells: make([]*cell, len(t.Columns))}
			for _, key := range t.Keys {
				r.Keys = append(r.Keys, c.Conditions.Get(key).String())
			}
			rows[conditions], t.Rows = len(t.Rows), append(t.Rows, r)
		}
		place := &t.Rows[rows[conditions]].Cells[slices.Index(t.Columns, c.Name())]
		if *place != nil {
			return t, false
		}
		*place = c
	}
	return t, len(t.Rows) > 1 && 2*len(results) > len(t.Rows)*len(t.Columns)
}

func include(set []string, member string) []string {
	if slices.Contains(set, member) {
		return set
	}
	return append(set, member)
}
