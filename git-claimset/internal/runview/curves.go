package runview

import (
	"cmp"
	"io/fs"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/datafile"
	"claimset/git-claimset/event"
	"claimset/git-claimset/experiment"
	"claimset/git-claimset/internal/convention"
	"claimset/git-claimset/internal/plot"
	"claimset/git-claimset/internal/runtable"
	"claimset/git-claimset/internal/series"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
	"claimset/git-claimset/results"
)

// Curves returns the curves of a run or cell: those that it kept as files or,
// failing that, those that its results form over a condition such as step.
func (v *Viewer) Curves(row *runtable.Row) (curves []*series.Curve) {
	for _, output := range row.Run.Outputs {
		cell, path := inCell(output.Path)
		name, x, isSeries := series.ParsePath(strings.TrimSuffix(path, event.Compressed))
		if !isSeries || cell != row.Cell {
			continue
		}
		data, err := results.ReadOutput(v.Files, record.RunDir(row.Event.ID), output)
		o, errOptions := experiment.OptionsOf(row.Run)
		var found []*series.Curve
		if err = cmp.Or(err, errOptions); err == nil {
			found, _, err = series.Read(name, data, x, datafile.Options{Labels: o.Labels, Measures: o.Measures, Header: o.Header, Encoding: o.Encoding})
		}
		if err != nil {
			v.remark("%s of %s gives no curve: %v", path, row.ID(), err)
		}
		curves = append(curves, found...)
	}
	if len(curves) == 0 {
		return v.curvesInResults(row)
	}
	return curves
}

// curvesInResults draws each variable over the numeric condition that has most values.
func (v *Viewer) curvesInResults(row *runtable.Row) []*series.Curve {
	var observations []event.Observation
	var keys []string
	values := map[string]map[canon.Value]bool{}
	for _, o := range row.Results {
		observations = append(observations, *o)
		for key, value := range o.Conditions.Members() {
			if value.Kind() != canon.KindNumber || runtable.IsRepetition(key) {
				continue
			}
			if values[key] == nil {
				values[key], keys = map[canon.Value]bool{}, append(keys, key)
			}
			values[key][value] = true
		}
	}
	if len(keys) == 0 {
		return nil
	}
	x := slices.MaxFunc(keys, func(a, b string) int { return cmp.Compare(len(values[a]), len(values[b])) })
	return slices.DeleteFunc(series.Of(observations, nil, x), func(c *series.Curve) bool { return len(c.Points) < 2 })
}

// CurvesInFolder returns the curves that a run in progress has written so far to its
// folder, by cell. A line that is still being written is left out.
func CurvesInFolder(folder fs.FS) (map[int][]*series.Curve, error) {
	byCell := map[int][]*series.Curve{}
	err := fs.WalkDir(folder, ".", func(file string, entry fs.DirEntry, err error) error {
		cell, path := inCell(file)
		name, x, isSeries := series.ParsePath(path)
		if err != nil || !isSeries || !entry.Type().IsRegular() {
			return err
		}
		if info, err := entry.Info(); err != nil || info.Size() > datafile.MaxSize {
			return err
		}
		data, err := fs.ReadFile(folder, file)
		if err != nil {
			return err
		}
		// A file that has no complete row yet cannot be read, which is no fault.
		if curves, _, err := series.Read(name, series.WholeLines(name, data), x, datafile.Options{}); err == nil {
			byCell[cell] = append(byCell[cell], curves...)
		}
		return nil
	})
	return byCell, err
}

// Chart overlays one variable's curves from the rows of a table. The name may be an
// alias, or have conditions as in "loss[split=val]". If there are more curves than
// can be told apart, it keeps the last. It also returns the variables that it saw.
func (v *Viewer) Chart(t *runtable.Table, name string) (chart plot.Chart, seen []string) {
	measures := runtable.MeasuresOf(v.Record)
	chart.Y = measures.Of(name).Name
	var rows []*runtable.Row
	var curves []*series.Curve
	for _, row := range slices.Backward(t.Rows) {
		if len(curves) > plot.MaxLines {
			break
		}
		for _, c := range slices.Backward(v.Curves(row)) {
			variable := measures.Of(c.Variable).Name
			if !slices.Contains(seen, variable) {
				seen = append(seen, variable)
			}
			if variable == chart.Y || runtable.Label(variable, c.Conditions) == name {
				rows, curves = append(rows, row), append(curves, c)
			}
		}
	}
	if len(curves) > plot.MaxLines {
		v.remark("only the last %d curves are drawn", plot.MaxLines)
		rows, curves = rows[:plot.MaxLines], curves[:plot.MaxLines]
	}
	varying := t.With(rows).Varying()
	for i, c := range slices.Backward(curves) {
		if chart.X = cmp.Or(chart.X, c.X); !strings.EqualFold(c.X, chart.X) {
			v.remark("%s is drawn over its %s, and the first curve over its %s", rows[i].ID(), c.X, chart.X)
		}
		if c.Diverged {
			v.remark("the %s of %s goes on as NaN or an infinity, which is not drawn", c.Variable, rows[i].ID())
		}
		chart.Lines = append(chart.Lines, plot.Line{Label: labelOf(rows[i], varying, c.Conditions), Points: c.Points})
	}
	slices.Sort(seen)
	return chart, seen
}

// labelOf names a curve by its run and whatever sets it apart from the others.
func labelOf(row *runtable.Row, varying []*runtable.Column, conditions canon.Object) string {
	words := []string{row.ID(), convention.RunName(row.Run)}
	if row.Status() != string(event.Success) {
		words = append(words, "("+row.Status()+")")
	}
	var settings canon.Object
	for _, c := range varying {
		if value := row.Value(c); value != "" {
			settings.Set(c.Name, value)
		}
	}
	for _, c := range conditions {
		if row.Conditions.Get(c.Key) == "" {
			settings.Set(c.Key, c.Value)
		}
	}
	return prose.Brief(strings.Join(append(words, event.Pairs(settings)), " "), 60)
}
