package runtable

import (
	"cmp"
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// A Query selects and orders runs. Its fields are as the user typed them.
type Query struct {
	// Where holds comparisons such as "lr<0.1". A row must meet them all.
	Where []string
	// Last, if positive, keeps only that many of the latest runs that match.
	Last int
	Sort string
	// Columns and GroupBy hold names, or lists of them with commas between.
	Columns, GroupBy []string
}

// A Selection is the answer to a query.
type Selection struct {
	*Table
	// Shown holds the columns that were asked for, or else the default ones.
	Shown    []*Column
	SortedBy *Column // nil if the rows are in the order of the log
	// GroupedBy and Groups are set if the query asked for groups.
	GroupedBy []*Column
	Groups    []Group

	chosen bool // the query named the columns
}

// Select answers a query about the runs of r. An error is a mistake in the query.
func Select(r *record.Record, q Query) (*Selection, error) {
	filters, err := parseFilters(q.Where)
	if err != nil {
		return nil, err
	}
	columns, groupBy := splitNames(q.Columns), splitNames(q.GroupBy)
	// A condition that the query names must be a column, so its values get rows.
	splitBy := slices.Concat(groupBy, columns)
	for _, f := range filters {
		splitBy = append(splitBy, f.name)
	}
	runs := r.All(event.TypeRun)
	s := &Selection{Table: Of(r, runs, splitBy...), chosen: len(columns) > 0}
	if len(runs) == 0 {
		return s, nil
	}
	for _, f := range filters {
		if s.Table, err = f.apply(s.Table); err != nil {
			return nil, err
		}
	}
	if q.Last > 0 {
		s.Table = s.Last(q.Last)
	}
	if q.Sort != "" {
		if s.SortedBy, err = s.Column(q.Sort); err != nil {
			return nil, err
		}
	}
	if s.Shown, err = s.chooseColumns(columns); err != nil {
		return nil, err
	}
	for _, name := range groupBy {
		c, err := s.Column(name)
		if err != nil {
			return nil, err
		}
		s.GroupedBy = append(s.GroupedBy, c)
	}
	if len(s.GroupedBy) > 0 {
		s.group()
	} else if s.SortedBy != nil {
		s.Table = s.Sorted(s.SortedBy)
	}
	return s, nil
}

func (s *Selection) chooseColumns(names []string) ([]*Column, error) {
	columns := []*Column{RunColumn}
	if len(names) == 0 {
		columns = s.DefaultColumns()
	}
	add := func(c *Column) {
		if c != nil && !slices.Contains(columns, c) {
			columns = append(columns, c)
		}
	}
	for _, name := range names {
		matches := s.matching(name)
		if len(matches) == 0 {
			return nil, s.unknown(name)
		}
		for _, c := range matches {
			add(c)
		}
	}
	add(s.SortedBy)
	return columns, nil
}

// Priority returns the indexes of Shown in the order in which they should get room.
// The run, its status and the sorted column come first. Then results and parameters
// take turns, so that a narrow table has some of each.
func (s *Selection) Priority() []int {
	order, rank, count := make([]int, len(s.Shown)), make([]int, len(s.Shown)), map[Kind]int{}
	for i, c := range s.Shown {
		switch order[i] = i; {
		case c == RunColumn || c.is(StatusColumn) || c == s.SortedBy:
		case s.chosen:
			rank[i] = 1
		case c.is(CommandColumn):
			rank[i] = len(s.Shown)
		default:
			count[c.Kind]++
			rank[i] = count[c.Kind]
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(rank[a], rank[b]) })
	return order
}

// Last returns the rows of the last n runs.
func (t *Table) Last(n int) *Table {
	start := len(t.Rows)
	for ; start > 0 && n > 0; n-- {
		for run := t.Rows[start-1].Event; start > 0 && t.Rows[start-1].Event == run; {
			start--
		}
	}
	return t.With(t.Rows[start:])
}
