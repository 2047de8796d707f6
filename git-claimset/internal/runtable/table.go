// Package runtable arranges runs as a table: a row for each run or cell of a sweep,
// and a column for each parameter and result. It holds data only, so that the
// terminal, the page and manuscript tables can all draw on it.
package runtable

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/condition"
	"claimset/git-claimset/internal/convention"
	"claimset/git-claimset/prose"
)

// A Table holds runs, in the order of the log unless it was sorted.
type Table struct {
	// Columns holds the facts, then the parameters, then the results.
	Columns []*Column
	Rows    []*Row
	// Remarks say what could not be read.
	Remarks []string
}

// A Kind says where the values of a column come from.
type Kind string

// The kinds of column.
const (
	Fact      Kind = "fact" // what the tool notes about every run
	Parameter Kind = "parameter"
	Result    Kind = "result"
)

// A Column is a fact, a parameter, or a variable under one set of conditions.
type Column struct {
	// Name is unique in its table: "lr", "loss" or "loss[split=test]".
	Name string
	Kind Kind
	// Variable is a result's name without its conditions. For a variable that a
	// term gives aliases, it is the term.
	Variable string
	Aliases  []string
	Unit     string
	Better   convention.Direction

	// renames is the fact that this column stands for, if the user has taken its name.
	renames *Column
}

// is reports whether c is a fact, under either name.
func (c *Column) is(fact *Column) bool { return c == fact || c.renames == fact }

// renamed returns a fact under the name that it has if the user has taken its own.
func (c *Column) renamed() *Column {
	return &Column{Name: factPrefix + c.Name, Kind: Fact, Unit: c.Unit, renames: c}
}

const factPrefix = "run."

// The facts. Every table has these columns. One whose name a parameter or result
// has too is called run.NAME.
var (
	RunColumn     = &Column{Name: "run", Kind: Fact}
	NameColumn    = &Column{Name: "name", Kind: Fact}
	StatusColumn  = &Column{Name: "status", Kind: Fact}
	PlanColumn    = &Column{Name: "plan", Kind: Fact} // of a confirmatory run
	StartedColumn = &Column{Name: "started", Kind: Fact}
	SecondsColumn = &Column{Name: "duration", Kind: Fact, Unit: "s"}
	ByColumn      = &Column{Name: "by", Kind: Fact}
	CommitColumn  = &Column{Name: "commit", Kind: Fact}
	CommandColumn = &Column{Name: "command", Kind: Fact}

	facts = []*Column{RunColumn, NameColumn, StatusColumn, PlanColumn, StartedColumn, SecondsColumn, ByColumn, CommitColumn, CommandColumn}
)

// The minor facts are the other keys of a row's JSON. They are there only for a query
// that names them: no pattern matches one, and none affects another column's name.
var (
	LabelColumn = &Column{Name: "label", Kind: Fact}
	CellColumn  = &Column{Name: "cell", Kind: Fact}
	DirtyColumn = &Column{Name: "dirty", Kind: Fact}

	minorFacts = []*Column{LabelColumn, CellColumn, DirtyColumn}
)

// IsResult reports whether the column holds results.
func (c *Column) IsResult() bool { return c.Kind == Result }

// Heading returns the column's name with its unit.
func (c *Column) Heading() string {
	if c.Unit == "" {
		return c.Name
	}
	return c.Name + " (" + c.Unit + ")"
}

// Format returns one of the column's values as people see it. Results are rounded.
// Parameters are not, since rounding could make two settings look the same.
func (c *Column) Format(v canon.Value) string {
	if v == "" {
		return ""
	}
	if c.IsResult() {
		return prose.Value(v)
	}
	return v.String()
}

// A Row is a run, or one cell of a sweep.
type Row struct {
	Event *event.Event
	Run   *event.Run
	// Cell is the number of the cell, from 1, or 0 if the run is not a sweep.
	Cell int
	// Command is the run's command with the cell's values filled in.
	Command   []string
	Retracted bool
	// Conditions tell the row from the others of its run, and Results are those that have them.
	Conditions canon.Object
	Results    []*event.Observation

	values map[*Column]canon.Value // of parameters and results
	// rest is the part of the command that gives no parameter.
	rest string
}

// ID names the row: "RN3" for a run, and "RN3/2" for its second cell.
func (r *Row) ID() string {
	if r.Cell == 0 {
		return string(r.Event.ID)
	}
	return fmt.Sprintf("%s/%d", r.Event.ID, r.Cell)
}

// Status returns how the run ended, or else that it was retracted or imported.
func (r *Row) Status() string {
	switch {
	case r.Retracted:
		return "retracted"
	case r.Run.Imported():
		return "imported"
	}
	return string(r.Run.ExitStatus)
}

// Value returns the row's value in a column, or "" if it has none.
func (r *Row) Value(c *Column) canon.Value {
	if c.Kind != Fact {
		return r.values[c]
	}
	var text string
	switch cmp.Or(c.renames, c) {
	case RunColumn:
		text = r.ID()
	case NameColumn:
		text = convention.RunName(r.Run)
	case StatusColumn:
		text = r.Status()
	case PlanColumn:
		if r.Run.Label == event.Confirmatory {
			text = string(r.Run.Plan)
		}
	case StartedColumn:
		text = string(r.Run.StartedAt)
	case SecondsColumn:
		if took, known := Duration(r.Run); known {
			return canon.Int(int(took.Seconds()))
		}
	case ByColumn:
		text = string(r.Event.By)
	case CommitColumn:
		if text = canon.Short(r.Run.CodeVersion); r.Run.IsDirty() {
			text += "-dirty"
		}
	case CommandColumn:
		text = event.ShellWords(r.Command...)
	case LabelColumn:
		text = string(r.Run.Label)
	case CellColumn:
		if r.Cell > 0 {
			return canon.Int(r.Cell)
		}
	case DirtyColumn:
		return canon.Marshal(r.Run.IsDirty())
	}
	if text == "" {
		return ""
	}
	return canon.Text(text)
}

// Duration returns how long a run took, if its times can be read.
func Duration(run *event.Run) (took time.Duration, known bool) {
	start, errStart := time.Parse(time.RFC3339, string(run.StartedAt))
	end, errEnd := time.Parse(time.RFC3339, string(run.EndedAt))
	return end.Sub(start), errStart == nil && errEnd == nil
}

// OfKind returns the columns of one kind in which some row has a value.
func (t *Table) OfKind(kind Kind) []*Column {
	used := map[*Column]bool{}
	for _, row := range t.Rows {
		for c := range row.values {
			used[c] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(t.Columns), func(c *Column) bool { return c.Kind != kind || kind != Fact && !used[c] })
}

// Varies reports whether the rows differ in a column.
func (t *Table) Varies(c *Column) bool {
	return t.any(func(r *Row) bool { return !same(r.Value(c), t.Rows[0].Value(c)) })
}

// Varying returns the parameters in which the rows differ.
func (t *Table) Varying() []*Column {
	return slices.DeleteFunc(t.OfKind(Parameter), func(c *Column) bool { return !t.Varies(c) })
}

// DefaultColumns returns the columns that tell the rows apart, and the results.
func (t *Table) DefaultColumns() []*Column {
	columns := []*Column{RunColumn}
	addIf := func(c *Column, holds func(*Row) bool) {
		if t.any(holds) {
			columns = append(columns, t.Columns[slices.Index(facts, c)])
		}
	}
	addIf(NameColumn, func(r *Row) bool { return r.Value(NameColumn) != "" })
	addIf(StatusColumn, func(r *Row) bool { return r.Status() != string(event.Success) })
	addIf(PlanColumn, func(r *Row) bool { return r.Value(PlanColumn) != "" })
	columns = slices.Concat(columns, t.Varying(), t.OfKind(Result))
	addIf(CommandColumn, func(r *Row) bool { return r.rest != t.Rows[0].rest || len(columns) == 1 })
	return columns
}

func (t *Table) any(holds func(*Row) bool) bool { return slices.ContainsFunc(t.Rows, holds) }

// With returns a table of other rows under the same columns.
func (t *Table) With(rows []*Row) *Table { return &Table{t.Columns, rows, t.Remarks} }

// Find returns the rows that an ID names: every row of a run, or one cell as in "RN3/2".
func (t *Table) Find(id string) []*Row {
	return slices.DeleteFunc(slices.Clone(t.Rows), func(r *Row) bool { return string(r.Event.ID) != id && r.ID() != id })
}

// same reports whether two values are one setting, as 1 and 1.0 are.
func same(a, b canon.Value) bool {
	return a == b || a != "" && b != "" && condition.Key(a) == condition.Key(b)
}
