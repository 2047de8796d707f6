package evidence

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/report"
)

// columnKeys are the conditions that qualify a variable, and so go in a column's
// header. All other conditions label rows.
var columnKeys = []string{
	"level", "nominal level", "nominal", "confidence level", "coverage level", "alpha", "subset", "tercile",
	"quartile", "quantile", "probability", StatisticKey, "stat", "bound", "part",
}

var separatorsAsSpaces = strings.NewReplacer("_", " ", "-", " ")

func isColumnKey(key string) bool {
	return slices.Contains(columnKeys, separatorsAsSpaces.Replace(strings.ToLower(strings.TrimSpace(key))))
}

// An Entry is a result to be placed in the evidence.
type Entry struct {
	ID, Run event.ID
	event.Observation
	// Labels are the result's conditions. Observation.Conditions must be empty.
	Labels canon.Object
	Ext    canon.Object
	// RecordedAs is the name that the variable has in the record.
	RecordedAs string
}

// fitsCell reports whether o can be a table cell without losing anything.
func (o *Entry) fitsCell() bool {
	return o.Interval.IsNull() && o.Uncertainty.IsNull() && o.Approximate.IsNull() && len(o.Ext) == 0 &&
		len(Problems(&o.Observation, o.Labels)) == 0
}

// rowKeys returns the names of the conditions that would label o's row. Entries
// with the same names go in the same table.
func (o *Entry) rowKeys() canon.Value {
	keys := slices.DeleteFunc(o.Labels.Keys(), isColumnKey)
	slices.Sort(keys)
	return canon.Marshal(keys)
}

// A Layout is a set of entries arranged as tables and single results.
type Layout struct {
	Observations
	// Places says where each entry went, such as T1.r3 or R2.
	Places map[event.ID]string
}

// Arrange puts entries in tables, which a claimset prefers, and makes single
// results of those that do not fit in one. If statisticInColumn is set, a
// condition that names a statistic becomes the statistic of its column.
func Arrange(entries []*Entry, statisticInColumn bool) Layout {
	var order []canon.Value
	groups := map[canon.Value][]*Entry{}
	for _, o := range entries {
		if key := o.rowKeys(); o.fitsCell() {
			if groups[key] == nil {
				order = append(order, key)
			}
			groups[key] = append(groups[key], o)
		}
	}
	l := Layout{Places: map[event.ID]string{}}
	for _, key := range order {
		if group := groups[key]; len(group) > 1 && !l.addTable(group, statisticInColumn) {
			l.addTable(labelledByRun(group), statisticInColumn)
		}
	}
	for _, o := range entries {
		if _, placed := l.Places[o.ID]; placed {
			continue
		}
		r := Result{ID: fmt.Sprint("R", len(l.Results)+1), Observation: o.Observation, Ext: o.Ext}
		if len(o.Labels) > 0 {
			r.Conditions = canon.Marshal(o.Labels)
		}
		l.Results, l.Places[o.ID] = append(l.Results, r), r.ID
	}
	return l
}

// labelledByRun returns the group with its runs as a further condition, unless
// it has one of that name.
func labelledByRun(group []*Entry) []*Entry {
	if _, taken := group[0].Labels.Lookup(RunKey); taken {
		return group
	}
	labelled := make([]*Entry, len(group))
	for i, o := range group {
		labelled[i] = new(*o)
		labelled[i].Labels = append(slices.Clip(o.Labels), canon.Entry[canon.Value]{Key: RunKey, Value: canon.Marshal(o.Run)})
	}
	return labelled
}

// addTable makes a table of a group, unless two entries would share a cell or two
// columns would differ only in unit (rule 48).
func (l *Layout) addTable(group []*Entry, statisticInColumn bool) bool {
	t := Table{ID: fmt.Sprint("T", len(l.Tables)+1)}
	for _, c := range group[0].Labels {
		if !slices.ContainsFunc(group, func(o *Entry) bool { return o.Labels.Get(c.Key) != c.Value }) {
			t.Conditions = append(t.Conditions, c)
		} else if !isColumnKey(c.Key) {
			t.RowLabels = append(t.RowLabels, c.Key)
		}
	}
	rows, columns := map[canon.Value]int{}, map[canon.Value]int{}
	cells := map[[2]int]*Entry{}
	for _, o := range group {
		label, column, unit := t.labelOf(o), t.columnOf(o, statisticInColumn), unitOf(o)
		i, isNew := indexOf(rows, canon.Marshal(label))
		if isNew {
			t.Rows = append(t.Rows, Row{ID: fmt.Sprint("r", len(t.Rows)+1), Label: label})
		}
		j, isNew := indexOf(columns, canon.Marshal(column).Canonical())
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
		row.Values[at[1]], l.Places[o.ID] = o.Value, t.ID+"."+row.ID
	}
	if cmp.Or(t.Units...) == "" {
		t.Units = nil
	}
	t.Description = t.describe(group)
	l.Tables = append(l.Tables, t)
	return true
}

// indexOf numbers keys in order of first appearance.
func indexOf(seen map[canon.Value]int, key canon.Value) (n int, isNew bool) {
	if n, known := seen[key]; known {
		return n, false
	}
	n = len(seen)
	seen[key] = n
	return n, true
}

func unitOf(o *Entry) report.Optional {
	unit, _ := o.Unit.Text()
	return report.Optional(unit)
}

func (t *Table) labelOf(o *Entry) []canon.Value {
	label := make([]canon.Value, len(t.RowLabels))
	for i, key := range t.RowLabels {
		label[i] = o.Labels.Get(key)
	}
	return label
}

func (t *Table) columnOf(o *Entry, statisticInColumn bool) Column {
	column := Column{Variable: o.Variable}
	if !o.Statistic.IsNull() {
		column.Statistic = o.Statistic
	}
	for _, c := range o.Labels {
		switch _, shared := t.Conditions.Lookup(c.Key); {
		case shared || !isColumnKey(c.Key):
		case statisticInColumn && c.Key == StatisticKey && column.Statistic == "" && StatisticProblem(c.Value) == "":
			column.Statistic = c.Value
		default:
			column.Conditions = append(column.Conditions, c)
		}
	}
	return column
}

func (t *Table) describe(group []*Entry) string {
	var variables []string
	var runs []event.ID
	for _, o := range group {
		if !slices.Contains(variables, o.RecordedAs) {
			variables = append(variables, o.RecordedAs)
		}
		if !slices.Contains(runs, o.Run) {
			runs = append(runs, o.Run)
		}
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
