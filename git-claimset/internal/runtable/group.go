package runtable

import (
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/internal/condition"
	"claimset/git-claimset/internal/stats"
	"claimset/git-claimset/prose"
)

// A Group holds the rows that agree in some columns.
type Group struct {
	// Key holds their value in each of those columns.
	Key  []canon.Value
	Rows []*Row
}

// GroupBy divides the rows by their values in some columns, in order of first appearance.
func (t *Table) GroupBy(columns ...*Column) (groups []Group) {
	index := map[string]int{}
	for _, row := range t.Rows {
		var key []canon.Value
		var text strings.Builder
		for _, c := range columns {
			key = append(key, row.Value(c))
			text.WriteString(condition.Key(row.Value(c)) + "\x00")
		}
		i, seen := index[text.String()]
		if !seen {
			i, groups = len(groups), append(groups, Group{Key: key})
			index[text.String()] = i
		}
		groups[i].Rows = append(groups[i].Rows, row)
	}
	return groups
}

// Summary returns the mean, the sample standard deviation and the count of the group's
// numbers in a column. The deviation means nothing unless there are two or more.
func (g Group) Summary(c *Column) stats.Summary {
	var sample []float64
	for _, row := range g.Rows {
		if x, isNumber := row.Value(c).Float(); isNumber {
			sample = append(sample, x)
		}
	}
	if len(sample) == 0 {
		return stats.Summary{}
	}
	return stats.Summarise(sample)
}

// group fills in Groups. Retracted runs are left out of them, and so are reruns,
// which would count one measurement twice.
func (s *Selection) group() {
	all := len(s.Rows)
	s.Table = s.With(slices.DeleteFunc(slices.Clone(s.Rows), func(r *Row) bool { return r.Retracted || r.Run.Reproduces() != "" }))
	if left := all - len(s.Rows); left > 0 {
		s.Remarks = append(s.Remarks, fmt.Sprintf("the groups leave out %s of retracted runs and reruns", prose.Count(left, "row")))
	}
	s.Groups = s.GroupBy(s.GroupedBy...)
	s.remarkOnMixtures()
	s.remarkOnRepeats()
	if c := s.SortedBy; c != nil {
		key := func(g Group) sortKey {
			if summary := g.Summary(c); c.Kind == Result && summary.N > 0 {
				return c.sortKey(canon.Float(summary.Mean))
			}
			return c.sortKey(g.Rows[0].Value(c))
		}
		slices.SortStableFunc(s.Groups, func(a, b Group) int { return key(a).compare(key(b)) })
	}
}
