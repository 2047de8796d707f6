// Package runview works out what is shown about particular runs: their curves, and
// the differences between two of them. It reads their outputs from the lab's files.
package runview

import (
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/runtable"
	"claimset/git-claimset/record"
	"claimset/git-claimset/results"
	"claimset/git-claimset/rules"
)

// A Viewer reads the runs of one record.
type Viewer struct {
	Record *record.Record
	// Files is the lab's folder.
	Files fs.FS
	// Remarks grows by a line for each file that cannot be read, and the like.
	Remarks []string
}

func (v *Viewer) remark(format string, args ...any) {
	v.Remarks = append(v.Remarks, fmt.Sprintf(format, args...))
}

// Table returns the table of the runs that IDs such as "RN3" and "RN3/2" name, in
// that order. Without IDs it has every run.
func (v *Viewer) Table(ids ...string) (*runtable.Table, error) {
	if len(ids) == 0 {
		return runtable.Of(v.Record, v.Record.All(event.TypeRun)), nil
	}
	var runs []*event.Event
	for _, id := range ids {
		run, _, _ := strings.Cut(id, "/")
		if e := v.Record.Get(event.ID(run)); event.As[event.Run](e) != nil && !slices.Contains(runs, e) {
			runs = append(runs, e)
		}
	}
	all := runtable.Of(v.Record, runs)
	var rows []*runtable.Row
	for _, id := range ids {
		found := all.Find(id)
		if len(found) == 0 {
			return nil, rules.Refuse(rules.L12, "%s is not a run, or a cell of one, that can be read in this record", id).Try("git claimset runs")
		}
		rows = append(rows, found...)
	}
	return all.With(rows), nil
}

// inCell splits the path of an output into the number of its cell, which is 0 if it
// is the run's own, and its path within the cell's folder.
func inCell(file string) (cell int, path string) {
	rest, isCells := strings.CutPrefix(file, "cells/")
	folder, path, _ := strings.Cut(rest, "/")
	number, _, _ := strings.Cut(folder, "-")
	cell, err := strconv.Atoi(number)
	if !isCells || err != nil {
		return 0, file
	}
	return cell, path
}

// outputOf returns the output with a name, which may have been compressed, or nil.
func outputOf(run *event.Run, name string) *event.File {
	if output := run.Output(name); output != nil {
		return output
	}
	return run.Output(name + event.Compressed)
}

// Output returns the content of one of a run's outputs, and whether the run has it.
func (v *Viewer) Output(run *event.Event, name string) (text string, has bool, err error) {
	output := outputOf(event.As[event.Run](run), name)
	if output == nil {
		return "", false, nil
	}
	data, err := results.ReadOutput(v.Files, record.RunDir(run.ID), *output)
	if err != nil {
		err = fmt.Errorf("%s of %s cannot be read: %w", name, run.ID, err)
	}
	return string(data), true, err
}
