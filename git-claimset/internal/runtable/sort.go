package runtable

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/convention"
)

// Sorted returns the table in the order of a column: best first for a result, and
// otherwise ascending. Rows without a value come last, and then retracted ones.
func (t *Table) Sorted(c *Column) *Table {
	type keyed struct {
		*Row
		key sortKey
	}
	all := make([]keyed, len(t.Rows))
	for i, row := range t.Rows {
		all[i] = keyed{row, c.sortKey(row.Value(c))}
		if c == RunColumn {
			all[i].key = sortKey{number: float64(i)}
		}
		if row.Retracted {
			all[i].key.class += retracted
		}
	}
	slices.SortStableFunc(all, func(a, b keyed) int { return a.key.compare(b.key) })
	rows := make([]*Row, len(all))
	for i, k := range all {
		rows[i] = k.Row
	}
	return t.With(rows)
}

// Extremes returns the rows with the best and the worst value of a result, or nil if
// none has one. It leaves out runs that failed or were retracted. Of equal rows it
// returns the first.
func (t *Table) Extremes(c *Column) (best, worst *Row) {
	var low, high sortKey
	for _, row := range t.Rows {
		if row.Value(c) == "" || row.Retracted || row.Run.ExitStatus != event.Success {
			continue
		}
		key := c.sortKey(row.Value(c))
		if best == nil || key.compare(low) < 0 {
			best, low = row, key
		}
		if worst == nil || key.compare(high) > 0 {
			worst, high = row, key
		}
	}
	return best, worst
}

// The classes of values, in the order in which they sort.
const (
	numeric = iota
	textual
	absent
	retracted
)

type sortKey struct {
	class  int
	number float64
	text   string
}

func (c *Column) sortKey(v canon.Value) sortKey {
	x, isNumber := number(v)
	switch {
	case v == "":
		return sortKey{class: absent}
	case !isNumber:
		return sortKey{class: textual, text: v.String()}
	case c.Kind == Result && c.Better != convention.Lower:
		x = -x
	}
	return sortKey{class: numeric, number: x}
}

func (a sortKey) compare(b sortKey) int {
	return cmp.Or(cmp.Compare(a.class, b.class), cmp.Compare(a.number, b.number), cmp.Compare(a.text, b.text))
}

// number returns the number that v holds, even as text: "2.50" was kept as it was typed.
func number(v canon.Value) (float64, bool) {
	x, err := strconv.ParseFloat(v.String(), 64)
	return x, err == nil && !math.IsNaN(x) && !math.IsInf(x, 0)
}
