package export

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/report"
)

const statisticKey = "statistic"

// columnKeys are the conditions that set a variable apart. Every other
// condition identifies the units that are compared.
var columnKeys = []string{
	"level", "nominal level", "nominal", "confidence level", "coverage level", "alpha", "subset", "tercile",
	"quartile", "quantile", "probability", statisticKey, "stat", "bound", "part",
}

var separatorsAsSpaces = strings.NewReplacer("_", " ", "-", " ")

func isColumnKey(key string) bool {
	return slices.Contains(columnKeys, separatorsAsSpaces.Replace(fold(key)))
}

// An observation is a result in the draft's words, before it has a place.
type observation struct {
	id, run event.ID
	event.Observation
	conditions canon.Object
	ext        canon.Object
	recordedAs string // the variable in the record's words
}

// fitsCell reports whether a cell can hold all there is to say about o.
func (o *observation) fitsCell() bool {
	return o.Interval.IsNull() && o.Uncertainty.IsNull() && o.Approximate.IsNull() && len(o.ext) == 0 &&
		len(observationProblems(&o.Observation, o.conditions)) == 0
}

// unitKeys names the group that o belongs to.
func (o *observation) unitKeys() canon.Value {
	keys := slices.DeleteFunc(o.conditions.Keys(), isColumnKey)
	slices.Sort(keys)
	return canon.Marshal(keys)
}

// A layout is observations in their places.
type layout struct {
	Observations
	places map[event.ID]string // as in T1.r3 or R2
}

// lay puts observations in tables, the standard form, and leaves as result
// entries those that no table can hold. With liftStatistic, a condition that
// names a statistic becomes its column's statistic.
func lay(observations []*observation, liftStatistic bool) layout {
	var order []canon.Value
	groups := map[canon.Value][]*observation{}
	for _, o := range observations {
		if key := o.unitKeys(); o.fitsCell() {
			order, groups[key] = appendNew(order, key), append(groups[key], o)
		}
	}
	l := layout{places: map[event.ID]string{}}
	for _, key := range order {
		if group := groups[key]; len(group) > 1 && !l.addTable(group, liftStatistic) {
			l.addTable(labelledByRun(group), liftStatistic)
		}
	}
	for _, o := range observations {
		if _, placed := l.places[o.id]; placed {
			continue
		}
		r := Result{ID: nextID("R", l.Results), Observation: o.Observation, Ext: o.ext}
		if len(o.conditions) > 0 {
			r.Conditions = canon.Marshal(o.conditions)
		}
		l.Results, l.places[o.id] = append(l.Results, r), r.ID
	}
	return l
}

// labelledByRun returns the group with its runs as a further condition, unless
// it has one of that name.
func labelledByRun(group []*observation) []*observation {
	if _, taken := group[0].conditions.Lookup(runKey); taken {
		return group
	}
	labelled := make([]*observation, len(group))
	for i, o := range group {
		labelled[i] = new(*o)
		labelled[i].conditions = append(slices.Clip(o.conditions), canon.Entry[canon.Value]{Key: runKey, Value: canon.Marshal(o.run)})
	}
	return labelled
}

// addTable makes a table of a group, unless two of it would share a cell or two
// columns would differ only in unit (rule 48).
func (l *layout) addTable(group []*observation, liftStatistic bool) bool {
	t := Table{ID: nextID("T", l.Tables)}
	for _, c := range group[0].conditions {
		if !slices.ContainsFunc(group, func(o *observation) bool { return o.conditions.Get(c.Key) != c.Value }) {
			t.Conditions = append(t.Conditions, c)
		} else if !isColumnKey(c.Key) {
			t.RowLabels = append(t.RowLabels, c.Key)
		}
	}
	rows, columns := map[canon.Value]int{}, map[canon.Value]int{}
	cells := map[[2]int]*observation{}
	for _, o := range group {
		label, column, unit := t.labelOf(o), t.columnOf(o, liftStatistic), unitOf(o)
		i, isNew := number(rows, canon.Marshal(label))
		if isNew {
			t.Rows = append(t.Rows, Row{ID: nextID("r", t.Rows), Label: label})
		}
		j, isNew := number(columns, canon.Marshal(column).Canonical())
		if isNew {
			t.Columns, t.Units = append(t.Columns, column), append(t.Units, unit)
		}
		if cells[[2]int{i, j}] != nil || t.Units[j] != unit {
			return false
		}
		cells[[2]int{i, j}] = o
	}
	for i := range t.Rows {
		t.Rows[i].Values = slices.Repeat([]canon.Value{canon.Null}, len(t.Columns))
	}
	for at, o := range cells {
		row := t.Rows[at[0]]
		row.Values[at[1]], l.places[o.id] = o.Value, t.ID+"."+row.ID
	}
	if cmp.Or(t.Units...) == "" {
		t.Units = nil
	}
	t.Description = t.describe(group)
	l.Tables = append(l.Tables, t)
	return true
}

// number returns the place of key in order of first appearance.
func number(seen map[canon.Value]int, key canon.Value) (n int, isNew bool) {
	if n, known := seen[key]; known {
		return n, false
	}
	n = len(seen)
	seen[key] = n
	return n, true
}

func unitOf(o *observation) report.Optional {
	unit, _ := o.Unit.Text()
	return report.Optional(unit)
}

func (t *Table) labelOf(o *observation) []canon.Value {
	label := make([]canon.Value, len(t.RowLabels))
	for i, key := range t.RowLabels {
		label[i] = o.conditions.Get(key)
	}
	return label
}

func (t *Table) columnOf(o *observation, liftStatistic bool) Column {
	column := Column{Variable: o.Variable}
	if !o.Statistic.IsNull() {
		column.Statistic = o.Statistic
	}
	for _, c := range o.conditions {
		switch _, shared := t.Conditions.Lookup(c.Key); {
		case shared || !isColumnKey(c.Key):
		case liftStatistic && c.Key == statisticKey && column.Statistic == "" && statisticProblem(c.Value) == "":
			column.Statistic = c.Value
		default:
			column.Conditions = append(column.Conditions, c)
		}
	}
	return column
}

func (t *Table) describe(group []*observation) string {
	var variables []string
	var runs []event.ID
	for _, o := range group {
		variables, runs = appendNew(variables, o.recordedAs), appendNew(runs, o.run)
	}
	text := "Values of " + strings.Join(variables, ", ")
	if len(t.RowLabels) > 0 {
		text += " by " + strings.Join(t.RowLabels, ", ")
	}
	if len(t.Conditions) > 0 {
		text += " at " + event.Pairs(t.Conditions)
	}
	return fmt.Sprintf("%s, from %s.", text, event.Join(runs, ", "))
}
