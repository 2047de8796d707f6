package datafile

import (
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/results"
)

// A row is one line of a table, or one item of a list of objects.
type row struct {
	number int // of the line or item, from 1
	cells  canon.Object
}

// A rowSet is a table in the form that all formats share.
type rowSet struct {
	noun string // what messages call a row
	rows []row
	// rowNames are the columns that the header shows to be conditions.
	rowNames []string
	// rowNumbers is the name given to an unnamed first column that holds only numbers, or "".
	rowNumbers string
	mark       decimalMark
}

// A role is what a column becomes in the results.
type role int

const (
	asMeasure role = iota
	asCondition
	asVariable // a long table's column of variable names
	asUnit     // and its column of units
	asNothing
)

// A column counts the kinds of cells under one name.
type column struct {
	name  string
	role  role
	count [cellKinds]int
	// first is the first cell of each kind.
	first [cellKinds]struct {
		row   int
		value canon.Value
	}
	hasFractions bool
	// confirmed is set if its ambiguous cells give results too.
	confirmed bool
	// isValue is set for a long table's column of values.
	isValue bool
}

func (c *column) gives(cell cell) bool {
	return c.role == asMeasure && cell.value != "" && (cell.kind == numberCell || c.confirmed)
}

// columns are the columns of a rowSet, in order of first appearance.
type columns struct {
	all    []*column
	byName map[string]*column
}

func (s *rowSet) columns() (*columns, error) {
	cs := &columns{byName: map[string]*column{}}
	for _, row := range s.rows {
		for _, e := range row.cells {
			c := cs.byName[e.Key]
			if c == nil {
				if len(cs.all) == maxColumns {
					return nil, errTooManyColumns
				}
				c = &column{name: e.Key}
				cs.all, cs.byName[e.Key] = append(cs.all, c), c
			}
			cell := readCell(e.Value, s.mark)
			if c.count[cell.kind]++; c.count[cell.kind] == 1 {
				c.first[cell.kind].row, c.first[cell.kind].value = row.number, e.Value
			}
			c.hasFractions = c.hasFractions || cell.kind == numberCell && !cell.value.IsInt()
		}
	}
	return cs, nil
}

// addRows adds a result for each number, with its row's conditions.
func (r *reader) addRows(s *rowSet) error {
	cs, err := s.columns()
	if err != nil {
		return err
	}
	if err := r.assignRoles(s, cs); err != nil {
		return err
	}
	before := r.count
	for _, row := range s.rows {
		if err := r.reserve(s.measure(cs, row)); err != nil {
			return err
		}
	}
	if c := cs.byName[s.rowNumbers]; s.rowNumbers != "" && c != nil && s.distinctWithout(cs, c) {
		c.role = asNothing
	}
	r.Observations = slices.Grow(r.Observations, r.count-before)
	for _, row := range s.rows {
		r.addRow(s, cs, row)
	}
	for _, c := range cs.all {
		if c.role == asMeasure && c.count[listCell] > 0 {
			r.remark("%s gives no result where it is a list, as in %s %d", quote(c.name), s.noun, c.first[listCell].row)
		}
	}
	return nil
}

// measure returns how many results a row gives, and about how many bytes they take.
func (s *rowSet) measure(cs *columns, row row) (count int, size int64) {
	var shared, names int64
	for _, e := range row.cells {
		switch c := cs.byName[e.Key]; {
		case c.role == asVariable: // it is part of every name, even of a missing value
			names = int64(len(e.Value)) * int64(len(row.cells))
		case c.role != asMeasure:
			shared += int64(len(e.Key) + len(e.Value))
		case c.gives(readCell(e.Value, s.mark)):
			count, size = count+1, size+int64(len(e.Key)+len(e.Value))
		}
	}
	return count, size + names + shared*int64(max(count, 1))
}

// distinctWithout reports whether the conditions other than c tell the rows apart.
func (s *rowSet) distinctWithout(cs *columns, c *column) bool {
	seen := make(map[canon.Hash]bool)
	for _, row := range s.rows {
		others := conditionsOf(row.cells, func(name string) bool { return cs.byName[name] != c && cs.byName[name].role != asMeasure })
		key := canon.Sum([]byte(others))
		if seen[key] {
			return false
		}
		seen[key] = true
	}
	return true
}

func (r *reader) addRow(s *rowSet, cs *columns, row row) {
	conditions := conditionsOf(row.cells, func(name string) bool { return cs.byName[name].role == asCondition })
	var variable string
	var unit canon.Value
	for _, e := range row.cells {
		switch value := results.Unwrap(e.Value); {
		case cs.byName[e.Key].role == asVariable && !value.IsNull():
			variable = strings.TrimSpace(value.String())
		case cs.byName[e.Key].role == asUnit && !value.IsNull() && !isMissing(value.String()):
			unit = value
		}
	}
	for _, e := range row.cells {
		c := cs.byName[e.Key]
		if c.role != asMeasure {
			continue
		}
		o := event.Observation{Named: event.Named{Variable: c.name}, Conditions: conditions}
		switch {
		case variable != "" && c.isValue:
			o.Variable, o.Unit = variable, unit
		case variable != "":
			o.Variable = variable + " " + c.name
		}
		if cell := readCell(e.Value, s.mark); c.gives(cell) {
			cell.fill(&o)
			r.Observations = append(r.Observations, o)
		} else if cell.kind != listCell {
			if cell.kind == missingCell && !e.Value.IsNull() {
				r.noteNotFinite(o.Variable, conditions)
			}
			r.remark("%s %d: %s gives no result: %s", s.noun, row.number, quote(o.Variable), cell.whyNoResult(c.name, e.Value))
		}
	}
}

func conditionsOf(cells canon.Object, isCondition func(key string) bool) canon.Value {
	var conditions canon.Object
	for _, e := range cells {
		if !isCondition(e.Key) {
			continue
		}
		if e.Value = results.Unwrap(e.Value); !e.Value.Finite() { // a record cannot hold NaN
			e.Value = canon.Text(e.Value.String())
		}
		if !e.Value.IsNull() {
			conditions = append(conditions, e)
		}
	}
	if len(conditions) == 0 {
		return ""
	}
	return canon.Marshal(conditions)
}

// quote returns text from a file, shortened and escaped for a message.
func quote(text string) string { return fmt.Sprintf("%.60q", text) }

// option returns a flag with a name from a file as its value, as it would be typed.
func option(flag, name string) string {
	return "--" + flag + " " + event.ShellWords(fmt.Sprintf("%.60s", name))
}
