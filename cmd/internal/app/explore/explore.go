// Package explore holds the use cases for looking at runs: their table, their
// differences, their curves and their output. None of them changes the record.
package explore

import (
	"errors"
	"slices"
	"strings"

	"claimset/cmd/internal/app"
	"claimset/git-claimset/event"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
	"claimset/git-claimset/report"
	"claimset/git-claimset/rules"
	"claimset/refs/git"
)

// Runs returns the table of runs that a query asks for.
func Runs(s *app.Session, q report.RunQuery) (*report.RunSelection, error) {
	_, r, err := s.Load()
	if err != nil {
		return nil, err
	}
	return RunsIn(s, r, q)
}

// RunsIn is like Runs for a record that is already loaded.
func RunsIn(s *app.Session, r *record.Record, q report.RunQuery) (*report.RunSelection, error) {
	selection, err := report.SelectRuns(r, q)
	if name, ok := errors.AsType[*report.RunNameError](err); ok {
		usage := app.Usagef("%v", err).Try("name one of %s", strings.Join(prose.Abridge(name.Candidates), ", "))
		if !name.Ambiguous {
			usage = usage.Suggest(name.Name, name.Candidates, "")
		} else if _, conditions, has := strings.Cut(name.Candidates[0], "["); has {
			first, _, _ := strings.Cut(strings.TrimSuffix(conditions, "]"), ",")
			usage = usage.Try("%s\nor choose by the condition, as in --where %s", usage.Hint, event.ShellWords(first))
		}
		return nil, usage
	} else if err != nil {
		return nil, app.Usagef("--where: %v", err)
	}
	s.Warn(prose.Abridge(selection.Remarks)...)
	return selection, nil
}

// View returns a viewer of the runs that the session's actor sees. If the first of
// ids is in another agent's open log, it is that agent's view.
func View(s *app.Session, ids ...string) (*report.RunViewer, error) {
	_, r, err := s.Load()
	if err == nil && len(ids) > 0 && ids[0] != "" {
		run, _, _ := strings.Cut(ids[0], "/") // a cell is named RN3/2
		if r.Get(event.ID(run)) == nil {
			r, err = s.LoadHolding(event.ID(run))
		}
	}
	if err != nil {
		return nil, err
	}
	return &report.RunViewer{Record: r, Files: s.Place().FS()}, nil
}

// Diff compares two runs or cells.
func Diff(s *app.Session, from, to string) (*report.RunDiff, error) {
	v, err := View(s, from, to)
	if err != nil {
		return nil, err
	}
	return DiffIn(s, v, from, to)
}

// DiffIn is like Diff, and reads through the given viewer.
func DiffIn(s *app.Session, v *report.RunViewer, from, to string) (*report.RunDiff, error) {
	d, err := v.Diff(from, to)
	if err != nil {
		return nil, err
	}
	s.Warn(v.Remarks...)
	if len(d.Code) > 0 && s.Place().Code != nil {
		if d.Patch, err = diffCode(s, v, d); err != nil {
			s.Warn("the lines of code that differ cannot be shown: " + err.Error())
		}
	}
	return d, nil
}

func diffCode(s *app.Session, v *report.RunViewer, d *report.RunDiff) (string, error) {
	var versions [2]git.Version
	for i, row := range d.Rows {
		patch, _, err := v.Output(row.Event, event.PatchFile)
		if versions[i] = (git.Version{Commit: git.OID(row.Run.CodeVersion), Patch: patch}); err != nil || !versions[i].Commit.Valid() {
			return "", err // without a commit there is no code to compare
		}
	}
	return s.Place().Code.DiffVersions(versions[0], versions[1])
}

// Chart overlays a variable's curves from the named runs or cells, or else from the
// latest that have one.
func Chart(s *app.Session, variable string, ids []string) (report.Chart, error) {
	v, err := View(s, ids...)
	if err != nil {
		return report.Chart{}, err
	}
	t, err := v.Table(ids...)
	if err != nil {
		return report.Chart{}, err
	}
	chart, seen := v.Chart(t, variable)
	s.Warn(prose.Abridge(slices.Compact(v.Remarks))...) // each curve of a run may repeat a remark
	if len(chart.Lines) == 0 {
		hint := "keep one with git claimset run --series FILE --x COLUMN"
		if len(seen) > 0 {
			hint = "there are curves of " + strings.Join(prose.Abridge(seen), ", ")
		}
		return chart, rules.Refuse(rules.Record, "there is no curve of %s", variable).Try("%s", hint)
	}
	for _, id := range ids {
		drawn := func(l report.ChartLine) bool {
			return strings.HasPrefix(l.Label+" ", id+" ") || strings.HasPrefix(l.Label, id+"/")
		}
		if !slices.ContainsFunc(chart.Lines, drawn) {
			s.Warn("no curve of " + id + " is drawn")
		}
	}
	return chart, nil
}
