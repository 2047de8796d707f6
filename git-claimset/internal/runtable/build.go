package runtable

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/compare"
	"claimset/git-claimset/internal/condition"
	"claimset/git-claimset/internal/convention"
	"claimset/git-claimset/internal/sweep"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
)

// Of returns the table of some runs of r. The conditions of a result become part of
// its column's name, except for those named by splitBy: each of their values gets a
// row, as a sweep's values do.
func Of(r *record.Record, runs []*event.Event, splitBy ...string) *Table {
	b := builder{record: r, measures: MeasuresOf(r), splitBy: splitBy, columns: map[columnKey]*Column{}, retractions: r.Retractions()}
	// Decoding takes most of the time, and a record is safe for concurrent readers.
	results, complete := make([][]decision.Candidate, len(runs)), make([]bool, len(runs))
	event.InParallel(len(runs), func(i int) {
		runs[i].Body()
		results[i], complete[i] = r.Candidates(runs[i : i+1])
	})
	withheld := 0
	for i, e := range runs {
		if event.As[event.Run](e) == nil {
			withheld++
			continue
		}
		if !complete[i] {
			b.remark("results of %s are withheld or absent", e.ID)
		}
		b.addRun(e, results[i])
	}
	if withheld > 0 {
		b.remark("left out: %s withheld or unreadable", prose.Count(withheld, "run"))
	}
	b.table.Columns = slices.Concat(facts, b.parameters, b.results)
	b.makeNamesUnique()
	b.addMinorFacts()
	return &b.table
}

type builder struct {
	record      *record.Record
	measures    Measures
	splitBy     []string
	retractions map[event.ID]record.Retraction

	table               Table
	columns             map[columnKey]*Column
	parameters, results []*Column
}

// A columnKey has the unit in it, so that seconds are never sorted among milliseconds.
type columnKey struct {
	kind       Kind
	name, unit string
}

func (b *builder) remark(format string, args ...any) {
	b.table.Remarks = append(b.table.Remarks, fmt.Sprintf(format, args...))
}

// addRun adds a row for each cell of a run, and puts each result in its row.
func (b *builder) addRun(e *event.Event, results []decision.Candidate) {
	grid := b.gridOf(e)
	var axes []string
	for _, a := range grid {
		axes = append(axes, a.Name)
	}
	keys := slices.Concat(axes, slices.DeleteFunc(slices.Clone(b.splitBy), func(name string) bool { return slices.Contains(axes, name) }))
	var rows []*Row
	byKey, cells := map[string]*Row{}, map[string]int{}
	for n := range grid.Size() {
		cells[keyOf(grid.Cell(n).Conditions(), axes)] = n
	}
	filled, repeated := map[int]bool{}, ""
	for _, result := range results {
		conditions := result.Conditions.Object()
		if len(grid) > 0 && (compare.IsDerived(result.Name()) || compare.DescribesArm(result.Name()) || slices.ContainsFunc(axes, func(a string) bool { return conditions.Get(a) == "" })) {
			continue // it describes the whole sweep
		}
		key := keyOf(conditions, keys)
		row := byKey[key]
		if row == nil {
			n, known := cells[keyOf(conditions, axes)]
			if !known {
				n = -1 // the release that made the run read its values in another way
			}
			row, filled[n] = b.newRow(e, grid, n), true
			for _, name := range keys {
				if v := conditions.Get(name); v != "" {
					row.values[b.parameter(name)] = v
					row.Conditions.Set(name, v)
				}
			}
			byKey[key], rows = row, append(rows, row)
		}
		conditions = slices.DeleteFunc(conditions, func(c canon.Entry[canon.Value]) bool { return slices.Contains(keys, c.Key) })
		column := b.result(result.Observation, conditions)
		if row.values[column] != "" {
			repeated = column.Name
		}
		row.values[column], row.Results = result.Value, append(row.Results, result.Observation)
	}
	for n := range grid.Size() {
		if !filled[n] && !filled[-1] {
			rows = append(rows, b.newRow(e, grid, n))
		}
	}
	if repeated != "" {
		b.remark("%s has several results for %s, and the last is shown", e.ID, repeated)
	}
	slices.SortStableFunc(rows, func(a, b *Row) int { return cmp.Compare(a.Cell, b.Cell) })
	b.table.Rows = append(b.table.Rows, rows...)
}

// gridOf returns the grid of a sweep. Any other run has an empty grid, of one cell.
func (b *builder) gridOf(e *event.Event) sweep.Grid {
	var each []string
	for text := range event.As[event.Run](e).Parameters.Get(convention.ParamOptions).Get("each").Items() {
		each = append(each, text.String())
	}
	grid, err := sweep.ParseGrid(each)
	if err != nil {
		b.remark("%s is shown as one row, because its sweep cannot be read: %v", e.ID, err)
	}
	return grid
}

func keyOf(conditions canon.Object, names []string) string {
	var key strings.Builder
	for _, name := range names {
		key.WriteString(condition.Key(conditions.Get(name)) + "\x00")
	}
	return key.String()
}

// newRow returns the row of cell n, from 0, with its parameters. The cell is unknown if n is -1.
func (b *builder) newRow(e *event.Event, grid sweep.Grid, n int) *Row {
	run := event.As[event.Run](e)
	_, retracted := b.retractions[e.ID]
	row := &Row{Event: e, Run: run, Command: run.Command, Retracted: retracted, values: map[*Column]canon.Value{}}
	var cell sweep.Cell
	if len(grid) > 0 && n >= 0 {
		cell = grid.Cell(n)
		row.Cell, row.Command, row.Conditions = n+1, cell.Command(run.Command), cell.Conditions()
	}
	arguments, rest := parseArguments(run.Command, cell)
	row.rest = strings.Join(rest, " ")
	// What was recorded overrides what is read from the command line.
	for _, p := range slices.Concat(arguments, convention.UserParameters(run), cell.Conditions()) {
		row.values[b.parameter(p.Key)] = p.Value
	}
	return row
}

func (b *builder) parameter(name string) *Column {
	key := columnKey{kind: Parameter, name: name}
	if b.columns[key] == nil {
		b.columns[key] = &Column{Name: name, Kind: Parameter}
		b.parameters = append(b.parameters, b.columns[key])
	}
	return b.columns[key]
}

func (b *builder) result(o *event.Observation, conditions canon.Object) *Column {
	measure := b.measures.Of(o.Name())
	if !o.Statistic.IsNull() {
		conditions.Set("statistic", o.Statistic)
	}
	key := columnKey{Result, Label(measure.Name, conditions), prose.Unit(o.Unit)}
	if b.columns[key] == nil {
		b.columns[key] = &Column{Name: key.name, Kind: Result, Variable: measure.Name, Aliases: measure.Aliases, Unit: key.unit, Better: measure.Better}
		b.results = append(b.results, b.columns[key])
	}
	return b.columns[key]
}

// Label names a variable under some conditions: "loss[fold=1,split=test]".
func Label(variable string, conditions canon.Object) string {
	if len(conditions) == 0 {
		return variable
	}
	pairs := make([]string, len(conditions))
	for i, c := range conditions {
		pairs[i] = c.Key + "=" + c.Value.String()
	}
	slices.Sort(pairs)
	return variable + "[" + strings.Join(pairs, ",") + "]"
}

// makeNamesUnique shortens a setting's FILE#KEY to KEY where no other column has
// that name, and lengthens the names that clash.
func (b *builder) makeNamesUnique() {
	uses := map[string]int{}
	for _, c := range b.table.Columns {
		uses[c.Name]++
		if _, key, isSetting := record.SplitSetting(c.Name); isSetting {
			uses[key]++
		}
	}
	taken := map[string]bool{RunColumn.Name: true}
	for _, c := range slices.Concat(b.results, b.parameters) {
		if _, key, isSetting := record.SplitSetting(c.Name); isSetting && c.Kind == Parameter && uses[key] == 1 {
			c.Name = key
		}
		if taken[c.Name] && c.Unit != "" {
			c.Name += "[unit=" + c.Unit + "]"
		}
		for taken[c.Name] {
			c.Name = string(c.Kind) + "." + c.Name
		}
		taken[c.Name] = true
	}
	for i, fact := range facts {
		if taken[fact.Name] && fact != RunColumn {
			b.table.Columns[i] = fact.renamed()
		}
	}
}

// addMinorFacts comes last, so that a name which means another column, even as a
// variable or an alias, goes on meaning it.
func (b *builder) addMinorFacts() {
	var added []*Column
	for _, fact := range minorFacts {
		if len(b.table.matching(fact.Name)) > 0 {
			fact = fact.renamed()
		}
		if len(b.table.matching(fact.Name)) == 0 {
			added = append(added, fact)
		}
	}
	b.table.Columns = slices.Insert(b.table.Columns, len(facts), added...)
}
