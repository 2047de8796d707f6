// Package series reads curves: values that a command logs step by step, such as a
// training loss. A curve's file is kept whole among the run's outputs, and only its
// last values become results.
package series

import (
	"bytes"
	"cmp"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/datafile"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/plot"
)

// dir, in the folder of a run or a cell, holds its curves. A file is dir/X/NAME if
// its steps are in the column X, and dir/NAME if that column has a usual name.
const dir = "series"

// usualSteps are the columns that are tried, in order, if the user names none.
var usualSteps = []string{"step", "global_step", "_step", "iteration", "iter", "epoch"}

// Path returns where a curve's file is kept in the folder of its run or cell. X may be "".
func Path(name, x string) string {
	return path.Join(dir, strings.ReplaceAll(url.QueryEscape(x), ".", "%2E"), name)
}

// ParsePath is the inverse of Path. It reports whether file holds curves.
func ParsePath(file string) (name, x string, ok bool) {
	rest, ok := strings.CutPrefix(file, dir+"/")
	folder, name := path.Split(rest)
	x, errX := url.QueryUnescape(strings.TrimSuffix(folder, "/"))
	name, errName := url.PathUnescape(name) // the #PART of a file may hold any character
	return name, x, ok && errX == nil && errName == nil
}

// A Curve is one variable under one set of conditions, in the order of its file.
type Curve struct {
	Variable   string
	Conditions canon.Object
	X          string
	Points     []plot.Point
	// Last is the curve's last value, without the step among its conditions.
	Last event.Observation
	// Diverged is set if the file goes on past Last, with NaN or an infinity.
	Diverged bool
}

// Read returns the curves in a file, and remarks about the values left out.
// X names the column of steps, or is "" if that has a usual name.
func Read(name string, data []byte, x string, o datafile.Options) (curves []*Curve, remarks []string, err error) {
	candidates := usualSteps
	if x != "" {
		candidates = []string{x}
	}
	// The first reading only finds the column, which users spell in either case.
	numbers, err := datafile.Read(name, data, o)
	if err != nil {
		return nil, nil, err
	}
	columns := columnsOf(numbers.Observations)
	found := ""
	for _, candidate := range slices.Backward(candidates) {
		if i := slices.IndexFunc(columns, func(c string) bool { return strings.EqualFold(c, candidate) }); i >= 0 {
			found = columns[i]
		}
	}
	if found == "" {
		return nil, nil, fmt.Errorf("it has no column %q; give --x one of %.200s", cmp.Or(x, usualSteps[0]), strings.Join(columns, ", "))
	}
	if !slices.Contains(o.Labels, found) {
		o.Labels = append(slices.Clone(o.Labels), found)
		if numbers, err = datafile.Read(name, data, o); err != nil {
			return nil, nil, err
		}
	}
	if curves = Of(splitNames(numbers.Observations), splitNames(numbers.NotFinite), found); len(curves) == 0 {
		return nil, nil, fmt.Errorf("no row has both a value and a number in the column %q", found)
	}
	return curves, numbers.Remarks, nil
}

// splitNames reads a column such as "loss[split=val]" as a variable with conditions,
// which is how the Python module names its curves.
func splitNames(observations []event.Observation) []event.Observation {
	for i, o := range observations {
		variable, rest, _ := strings.Cut(o.Name(), "[")
		pairs, closed := strings.CutSuffix(rest, "]")
		if !closed || variable == "" {
			continue
		}
		conditions := o.Conditions.Object()
		for pair := range strings.SplitSeq(pairs, ",") {
			key, value, isPair := strings.Cut(pair, "=")
			closed = closed && isPair
			conditions.Set(key, canon.AsTyped(value))
		}
		if closed {
			observations[i].Named, observations[i].Conditions = event.Named{Variable: variable}, canon.Marshal(conditions)
		}
	}
	return observations
}

// columnsOf returns the names of the variables and conditions.
func columnsOf(observations []event.Observation) (columns []string) {
	seen := map[string]bool{}
	add := func(name string) {
		if !seen[name] {
			seen[name], columns = true, append(columns, name)
		}
	}
	for _, o := range observations {
		add(o.Name())
		for key := range o.Conditions.Members() {
			add(key)
		}
	}
	return columns
}

// Of joins into curves the observations that have a number as their condition x.
// NotFinite holds those that were left out for being NaN or infinite.
func Of(observations, notFinite []event.Observation, x string) (curves []*Curve) {
	ignored := append(annotations(observations, x), x)
	byKey := map[string]*Curve{}
	locate := func(o event.Observation) (key string, conditions canon.Object, step float64, ok bool) {
		conditions = o.Conditions.Object()
		step, ok = canon.Guess(conditions.Get(x).String()).Float()
		conditions = slices.DeleteFunc(conditions, func(c canon.Entry[canon.Value]) bool { return slices.Contains(ignored, c.Key) })
		return o.Name() + string(canon.Marshal(conditions)), conditions, step, ok
	}
	for _, o := range observations {
		key, conditions, step, hasStep := locate(o)
		y, isNumber := o.Value.Float()
		if !hasStep || !isNumber {
			continue
		}
		c := byKey[key]
		if c == nil {
			c = &Curve{Variable: o.Name(), Conditions: conditions, X: x}
			byKey[key], curves = c, append(curves, c)
		}
		c.Points, c.Last = append(c.Points, plot.Point{X: step, Y: y}), o
	}
	for _, c := range curves {
		if c.Last.Conditions = ""; len(c.Conditions) > 0 {
			c.Last.Conditions = canon.Marshal(c.Conditions)
		}
	}
	for _, o := range notFinite {
		if key, _, step, ok := locate(o); ok && byKey[key] != nil {
			c := byKey[key]
			c.Diverged = c.Diverged || step >= c.Points[len(c.Points)-1].X
		}
	}
	return curves
}

// annotations returns the conditions that do not tell curves apart, but would break
// one into pieces: a time of day, or a remark on a few rows.
func annotations(observations []event.Observation, x string) (keys []string) {
	values := map[string]map[canon.Value]bool{}
	for _, o := range observations {
		for key, value := range o.Conditions.Members() {
			if values[key] == nil {
				values[key] = map[canon.Value]bool{}
			}
			values[key][value] = true
		}
	}
	steps := len(values[x])
	for key, distinct := range values {
		if key == x {
			continue
		}
		separates, sparse := describeCondition(observations, key, x)
		if sparse && distinctWithout(observations, key) {
			keys = append(keys, key)
			continue
		}
		// A condition that does tell curves apart has far fewer values than there are points.
		if n := len(distinct); !separates && (n > plot.MaxLines || n > 1 && n == steps) || n > max(steps, plot.MaxLines) {
			keys = append(keys, key)
		}
	}
	return keys
}

// describeCondition reports whether a variable ever has two values of key at one step,
// and whether some of a variable's points have key and others do not.
func describeCondition(observations []event.Observation, key, x string) (separates, sparse bool) {
	valueAt, hasKey := map[[2]string]canon.Value{}, map[string]bool{}
	for _, o := range observations {
		value, place := o.Conditions.Get(key), [2]string{o.Name(), string(o.Conditions.Get(x))}
		if other, seen := valueAt[place]; seen && other != value {
			separates = true
		}
		if has, seen := hasKey[o.Name()]; seen && has != (value != "") {
			sparse = true
		}
		valueAt[place], hasKey[o.Name()] = value, value != ""
	}
	return separates, sparse
}

// distinctWithout reports whether the points would still all differ if key were left out.
func distinctWithout(observations []event.Observation, key string) bool {
	seen := map[string]bool{}
	for _, o := range observations {
		others := o.Conditions.Object()
		others.Delete(key)
		seen[o.Name()+string(canon.Marshal(others))] = true
	}
	return len(seen) == len(observations)
}

// WholeLines returns a table without a last line that has no end yet. Of a number
// that was cut short, such as 0.5e of 0.5e-3, a part could still be read.
func WholeLines(name string, data []byte) []byte {
	if !datafile.IsTable(name) {
		return data
	}
	return data[:bytes.LastIndexByte(data, '\n')+1]
}
