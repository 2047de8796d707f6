package runview

import (
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/convention"
	"claimset/git-claimset/internal/resulttext"
	"claimset/git-claimset/internal/runtable"
	"claimset/git-claimset/prose"
)

// A Detail is one run or cell, in words. The text is the record's, so the caller must escape it.
type Detail struct {
	Run   *event.Event
	Title string
	// Selection holds its row or, if IsSweep is set, the rows of all its cells.
	Selection *runtable.Selection
	IsSweep   bool

	Facts, Parameters canon.Map[string]
	// Results leaves out those that the rows of a sweep hold.
	Results []Result
	Curves  []string
	Outputs []event.File
}

// A Result is a value with its unit and interval, rounded for people.
type Result struct {
	ID           event.ID
	Label, Value string
}

// Detail describes the run or cell that an ID names.
func (v *Viewer) Detail(id string) (*Detail, error) {
	t, err := v.Table(id)
	if err != nil {
		return nil, err
	}
	v.Remarks = append(v.Remarks, t.Remarks...)
	row := t.Rows[0]
	d := &Detail{Run: row.Event, IsSweep: isSweep(id, t.Rows), Selection: &runtable.Selection{Table: t}}
	d.Selection.Shown = slices.Concat([]*runtable.Column{runtable.RunColumn}, t.Varying(), t.OfKind(runtable.Result))
	d.Title = fmt.Sprintf("%s: %s run, %s", strings.TrimSpace(id+" "+convention.RunName(row.Run)), row.Run.Label, row.Status())
	if code := row.Run.ExitCode; code != nil && *code != 0 {
		d.Title += fmt.Sprintf(" with exit code %d", *code)
	}
	v.addFacts(d, row)
	for _, c := range t.OfKind(runtable.Parameter) {
		if !t.Varies(c) {
			d.Parameters.Set(c.Name, c.Format(row.Value(c)))
		}
	}
	inRows := map[*event.Observation]bool{}
	for _, row := range t.Rows {
		for _, o := range row.Results {
			inRows[o] = true
		}
	}
	results, _ := v.Record.Candidates([]*event.Event{row.Event}) // the table has remarked on any that are missing
	for _, r := range results {
		// A cell lists its own results, and a sweep those that belong to none of its cells.
		if inRows[r.Observation] != d.IsSweep {
			d.Results = append(d.Results, Result{r.ID, labelIn(row, d.IsSweep, *r.Observation), resulttext.Line(r.Observation)})
		}
	}
	if !d.IsSweep {
		for _, c := range v.Curves(row) {
			d.Curves = append(d.Curves, fmt.Sprintf("%s: %s, to %s %s", runtable.Label(c.Variable, c.Conditions), prose.Count(len(c.Points), "point"), c.X, prose.Number(c.Points[len(c.Points)-1].X)))
		}
	}
	for _, output := range row.Run.Outputs {
		if cell, _ := inCell(output.Path); d.IsSweep && cell == 0 || !d.IsSweep && cell == row.Cell {
			d.Outputs = append(d.Outputs, output)
		}
	}
	return d, nil
}

func (v *Viewer) addFacts(d *Detail, row *runtable.Row) {
	run := row.Run
	add := func(name, text string) {
		if text != "" {
			d.Facts.Set(name, text)
		}
	}
	add("retracted", v.Record.Retractions()[row.Event.ID].Why)
	if d.IsSweep {
		add("command", run.CommandLine())
	} else {
		add("command", event.ShellWords(row.Command...))
	}
	if run.Directory() != "." {
		add("directory", run.Directory())
	}
	add("plan", string(run.Plan))
	add("reproduces", string(run.Reproduces()))
	started := fmt.Sprintf("%s by %s", run.StartedAt, row.Event.By)
	if took, known := runtable.Duration(run); known {
		started += fmt.Sprintf(", took %s", took)
	}
	add("started", started)
	if run.IsDirty() {
		add("code", run.CodeVersion+" with uncommitted changes")
	} else {
		add("code", run.CodeVersion)
	}
	if isCell := row.Cell > 0 && !d.IsSweep; len(run.Seeds) > 1 && !isCell {
		add("seeds", event.Join(run.Seeds, ", "))
	}
	if run.Environment != nil {
		add("machine", event.Pairs(slices.Concat(run.Environment.Software, run.Environment.Hardware)))
	}
}

// labelIn labels a result, without the conditions that all of one cell's results have.
func labelIn(row *runtable.Row, wholeSweep bool, o event.Observation) string {
	if !wholeSweep {
		o.Conditions = canon.Marshal(slices.DeleteFunc(o.Conditions.Object(), func(c canon.Entry[canon.Value]) bool { return row.Conditions.Get(c.Key) != "" }))
	}
	return o.Label()
}
