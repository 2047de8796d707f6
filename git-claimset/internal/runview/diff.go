package runview

import (
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/convention"
	"claimset/git-claimset/internal/runtable"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/rules"
)

// A Diff is what differs between two runs or cells.
type Diff struct {
	From string `json:"from"`
	To   string `json:"to"`

	Command     []Change `json:"command"`
	Parameters  []Change `json:"parameters"`
	Data        []Change `json:"data"`
	Environment []Change `json:"environment"`
	Code        []Change `json:"code"`
	// Patch is a unified diff of the code. The caller fills it in, since that needs git.
	Patch   string         `json:"patch,omitempty"`
	Results []ResultChange `json:"results"`
	// Equal names the results that have the same value in both.
	Equal []string `json:"equal_results"`

	Rows [2]*runtable.Row
}

// A Change is one named value that differs. Old or New is absent if only one run has it.
type Change struct {
	Name string      `json:"name"`
	Old  canon.Value `json:"old,omitempty"`
	New  canon.Value `json:"new,omitempty"`
}

// Text returns "old → new".
func (c Change) Text() string {
	old, now := c.Sides()
	return old + " → " + now
}

// Sides returns the two values, with hashes and commits shortened.
func (c Change) Sides() (old, now string) {
	side := func(v canon.Value) string {
		switch text := v.String(); {
		case v == "":
			return "(none)"
		case canon.Hash(text).Valid() || c.Name == "commit" && len(text) >= 40:
			return canon.Short(text)
		case c.Old.String() == c.New.String(): // such as 1 and "1"
			return string(v)
		default:
			return text
		}
	}
	return side(c.Old), side(c.New)
}

// A ResultChange is a result that differs.
type ResultChange struct {
	Change
	// Difference is New minus Old, if both are numbers.
	Difference canon.Value `json:"difference,omitempty"`
	// Judged is "better" or "worse" if a term says which way is better.
	Judged string `json:"judged,omitempty"`
}

// Rounded returns the two values, each with enough digits to tell it from the other,
// and their difference with its sign.
func (c ResultChange) Rounded() (old, now, difference string) {
	beside := func(v, other canon.Value) string {
		if v == "" {
			return "(none)"
		}
		y, _ := other.Float()
		return prose.Value(v, y)
	}
	if x, ok := c.Difference.Float(); ok {
		if difference = prose.Number(x); x > 0 {
			difference = "+" + difference
		}
	}
	return beside(c.Old, c.New), beside(c.New, c.Old), difference
}

// Diff compares the runs or cells that two IDs name. Two whole sweeps are compared
// cell by cell.
func (v *Viewer) Diff(from, to string) (*Diff, error) {
	t, err := v.Table(slices.Compact([]string{from, to})...) // a run named twice would have its rows twice
	if err != nil {
		return nil, err
	}
	a, b := t.Find(from), t.Find(to)
	if isSweep(from, a) != isSweep(to, b) {
		return nil, rules.Refuse(rules.Record, "one of %s and %s is a whole sweep, and the other is not", from, to).
			Try("name one cell, as git claimset runs does: RN1/2")
	}
	d := &Diff{From: from, To: to, Rows: [2]*runtable.Row{a[0], b[0]}}
	old, now := v.describe(t, from, a), v.describe(t, to, b)
	d.Command, d.Parameters, d.Data = changes(old.command, now.command), changes(old.parameters, now.parameters), changes(old.data, now.data)
	d.Environment, d.Code = changes(old.environment, now.environment), changes(old.code, now.code)
	d.Environment = append(d.Environment, v.packageChanges(a[0].Event, b[0].Event)...)
	differs := map[string]bool{}
	for _, c := range changes(old.results, now.results) {
		d.Results = append(d.Results, resultChange(c, old.better[c.Name]))
		differs[c.Name] = true
	}
	d.Equal = slices.DeleteFunc(old.results.Keys(), func(name string) bool { return differs[name] })
	return d, nil
}

// Notes says what a list of the results that differ does not show: which way they
// are subtracted, and which results it leaves out.
func (d *Diff) Notes() (notes []string) {
	if slices.ContainsFunc(d.Results, func(c ResultChange) bool { return c.Difference != "" }) {
		notes = append(notes, fmt.Sprintf("each difference is %s minus %s", d.To, d.From))
	}
	if len(d.Results) > 0 && len(d.Equal) > 0 {
		notes = append(notes, fmt.Sprintf("%s equal in both: %s", prose.Count(len(d.Equal), "result"), prose.Brief(strings.Join(d.Equal, ", "), 100)))
	}
	return notes
}

func isSweep(id string, rows []*runtable.Row) bool { return rows[0].Cell > 0 && rows[0].ID() != id }

// A description holds the named values of each section of a diff.
type description struct {
	command, parameters, data, environment, code, results canon.Object
	better                                                map[string]convention.Direction
}

func (v *Viewer) describe(t *runtable.Table, id string, rows []*runtable.Row) description {
	first, whole := rows[0], isSweep(id, rows)
	run := first.Run
	d := description{better: map[string]convention.Direction{}}
	command := first.Command
	if whole {
		command = run.Command
	}
	d.command.Set("command", canon.Text(event.ShellWords(command...)))
	d.command.Set("directory", canon.Text(run.Directory()))
	d.command.Set("status", canon.Text(first.Status()))
	for option, value := range run.Parameters.Get(convention.ParamOptions).Members() {
		if whole || !slices.Contains([]string{"each", "compare", "unit"}, option) { // these are about the sweep, not a cell
			d.command.Set("--"+strings.ReplaceAll(option, "_", "-"), value)
		}
	}
	own := t.With(rows)
	for _, c := range own.OfKind(runtable.Parameter) {
		if !own.Varies(c) {
			d.parameters.Set(c.Name, first.Value(c))
		}
	}
	for _, c := range own.OfKind(runtable.Result) {
		for _, row := range rows {
			name := c.Heading()
			if whole {
				name += " for " + event.Pairs(row.Conditions)
			}
			if value := row.Value(c); value != "" {
				d.results, d.better[name] = append(d.results, canon.Entry[canon.Value]{Key: name, Value: value}), c.Better
			}
		}
	}
	for _, file := range run.Data {
		d.data.Set(file.Path, canon.Text(string(file.Hash)))
	}
	if run.Environment != nil {
		d.environment = slices.Concat(run.Environment.Software, run.Environment.Hardware)
	}
	if run.CodeVersion != "" {
		d.code.Set("commit", canon.Text(run.CodeVersion))
	}
	if patch := outputOf(run, event.PatchFile); patch != nil {
		d.code.Set("uncommitted changes", canon.Text(string(patch.Hash)))
	} else if run.IsDirty() {
		d.code.Set("uncommitted changes", canon.Text("not kept in "+string(first.Event.ID)))
	}
	return d
}

// changes lists the names whose values differ, in the order of old and then of now.
func changes(old, now canon.Object) (all []Change) {
	added := map[string]canon.Value{}
	for _, e := range now {
		added[e.Key] = e.Value
	}
	for _, e := range old {
		if value, both := added[e.Key]; !both || !canon.Equal(e.Value, value) {
			all = append(all, Change{e.Key, e.Value, value})
		}
		delete(added, e.Key)
	}
	for _, e := range now {
		if _, isNew := added[e.Key]; isNew {
			all = append(all, Change{Name: e.Key, New: e.Value})
		}
	}
	return all
}

func resultChange(c Change, better convention.Direction) ResultChange {
	r := ResultChange{Change: c}
	old, hadNumber := c.Old.Float()
	now, hasNumber := c.New.Float()
	if !hadNumber || !hasNumber || !canon.Float(now-old).Finite() {
		return r
	}
	switch r.Difference = canon.Float(now - old); {
	case better == "":
	case (now < old) == (better == convention.Lower):
		r.Judged = "better"
	default:
		r.Judged = "worse"
	}
	return r
}
