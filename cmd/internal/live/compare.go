package live

import (
	"html/template"
	"net/http"
	"slices"
	"strings"

	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/explore"
	"claimset/git-claimset/page"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/report"
)

// maxPatchLines is how much of the difference in code is shown.
const maxPatchLines = 2000

type compareView struct {
	Curves template.HTML
	// Table is for any number of runs but two, which are set side by side instead.
	Table template.HTML

	Sides     []side
	Sections  []diffSection
	Same      []string // the sections in which the runs do not differ
	Notes     []string
	Patch     []patchLine
	MorePatch int
	Command   string
}

type side struct{ ID, Href string }

type diffSection struct {
	Heading string
	Rows    []diffRow
}

type diffRow struct{ Name, Old, New, Difference, Judged string }

type patchLine struct {
	Text           string
	Removed, Added bool
}

// compare overlays the curves of the selected runs, and sets two runs side by side.
func (r *request) compare() error {
	ids := slices.Compact(r.URL.Query()["run"]) // a run that a filter split has several rows
	if len(ids) == 0 {
		return app.Usagef("no run is selected").Try("tick two or more rows in the table of runs")
	}
	viewer, site, err := r.viewer(ids...)
	if err != nil {
		return err
	}
	t, err := viewer.Table(ids...)
	if err != nil {
		return err
	}
	var v compareView
	selection := &report.RunSelection{Table: t, Shown: t.DefaultColumns()}
	if v.Curves, err = site.Curves(selection); err != nil {
		return err
	}
	if len(ids) == 2 {
		err = r.sideBySide(&v, viewer, ids)
	} else {
		v.Table, err = site.Table(selection, page.TableOptions{To: len(t.Rows)})
		v.Command = r.command(append([]string{"plot", "VARIABLE"}, ids...)...)
	}
	if err != nil {
		return err
	}
	return r.show(http.StatusOK, "compare", prose.Brief(strings.Join(ids, ", "), 80), v)
}

func (r *request) sideBySide(v *compareView, viewer *report.RunViewer, ids []string) error {
	d, err := explore.DiffIn(r.session, viewer, ids[0], ids[1])
	if err != nil {
		return err
	}
	v.Command, v.Notes = r.command("diff", d.From, d.To), d.Notes()
	for i, row := range d.Rows {
		v.Sides = append(v.Sides, side{ids[i], r.server.runPath(r.name, row.Event.ID)})
	}
	add := func(heading string, rows []diffRow) {
		if len(rows) == 0 {
			v.Same = append(v.Same, strings.ToLower(heading))
		} else {
			v.Sections = append(v.Sections, diffSection{heading, rows})
		}
	}
	add("Results", resultRows(d))
	add("Parameters", changeRows(d.Parameters))
	add("Command", changeRows(d.Command))
	add("Data", changeRows(d.Data))
	add("Environment", changeRows(d.Environment))
	add("Code", changeRows(d.Code))
	for line := range strings.Lines(d.Patch) {
		if len(v.Patch) == maxPatchLines {
			v.MorePatch++
		} else {
			v.Patch = append(v.Patch, patchLine{line, line[0] == '-', line[0] == '+'})
		}
	}
	return nil
}

func changeRows(changes []report.RunChange) (rows []diffRow) {
	for _, c := range changes {
		old, now := c.Sides()
		rows = append(rows, diffRow{Name: c.Name, Old: old, New: now})
	}
	return rows
}

func resultRows(d *report.RunDiff) (rows []diffRow) {
	for _, c := range d.Results {
		old, now, difference := c.Rounded()
		rows = append(rows, diffRow{c.Name, old, now, difference, c.Judged})
	}
	return rows
}
