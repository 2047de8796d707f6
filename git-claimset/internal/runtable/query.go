package runtable

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/convention"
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

// splitNames splits lists of names at the commas that are not within a name's brackets.
func splitNames(lists []string) (names []string) {
	for _, list := range lists {
		for list != "" {
			end := indexOutsideBrackets(list+",", ",")
			if end < 0 {
				end = len(list)
			}
			if name := strings.TrimSpace(list[:end]); name != "" {
				names = append(names, name)
			}
			list = list[min(end+1, len(list)):]
		}
	}
	return names
}

func indexOutsideBrackets(text, chars string) int {
	depth := 0
	return strings.IndexFunc(text, func(r rune) bool {
		switch r {
		case '[':
			depth++
		case ']':
			depth--
		}
		return depth <= 0 && strings.ContainsRune(chars, r)
	})
}

// A NameError reports a name that matches no column, or several where one is needed.
type NameError struct {
	Name      string
	Ambiguous bool
	// Candidates holds the names that match, or all names if none does.
	Candidates []string
}

func (e *NameError) Error() string {
	if e.Ambiguous {
		return fmt.Sprintf("%q could mean several columns", e.Name)
	}
	return fmt.Sprintf("no run has a parameter or result called %q", e.Name)
}

func (t *Table) unknown(name string) error {
	return &NameError{Name: name, Candidates: Names(t.Columns)}
}

// Names returns the names of columns.
func Names(columns []*Column) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.Name
	}
	return names
}

// Column returns the one column that a name means. A variable's name or alias is
// enough if the rows have it under only one set of conditions.
func (t *Table) Column(name string) (*Column, error) {
	matches := t.matching(name)
	if len(matches) > 1 {
		if used := slices.DeleteFunc(t.OfKind(Result), func(c *Column) bool { return !slices.Contains(matches, c) }); len(used) > 0 {
			matches = used
		}
	}
	switch len(matches) {
	case 0:
		return nil, t.unknown(name)
	case 1:
		return matches[0], nil
	}
	return nil, &NameError{name, true, Names(matches)}
}

// matching returns the column with exactly this name, or else those of the variable
// with this name or alias. A name that ends in * matches all that start like it.
func (t *Table) matching(name string) []*Column {
	if i := slices.IndexFunc(t.Columns, func(c *Column) bool { return c.Name == name || c.Heading() == name }); i >= 0 {
		return []*Column{t.Columns[i]}
	}
	prefix, isPattern := strings.CutSuffix(name, "*")
	return slices.DeleteFunc(slices.Clone(t.Columns), func(c *Column) bool {
		return c.Variable != name && !slices.Contains(c.Aliases, name) && (!isPattern || !strings.HasPrefix(c.Name, prefix))
	})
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
