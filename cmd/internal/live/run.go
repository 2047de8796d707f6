package live

import (
	"cmp"
	"html/template"
	"io/fs"
	"net/http"
	"net/url"
	"unicode/utf8"

	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/explore"
	"claimset/git-claimset/event"
	"claimset/git-claimset/page"
	"claimset/git-claimset/record"
	"claimset/git-claimset/report"
	"claimset/git-claimset/results"
)

// logLines is how much of the end of a log a view shows.
const logLines = 200

// An action is something to do at a terminal, since the view itself changes nothing.
type action struct{ What, Command string }

// viewer returns a viewer of the record that holds the runs, which reads only the
// files that may be shown.
func (r *request) viewer(ids ...string) (*report.RunViewer, *page.Site, error) {
	v, err := explore.View(r.session, ids...)
	if err != nil {
		return nil, nil, err
	}
	site := r.site(v.Record)
	v.Files = site.Outputs()
	return v, site, nil
}

type runView struct {
	Run     template.HTML
	Logs    []explore.Log
	Actions []action
}

// run shows a recorded run with its results, curves, figures and logs.
func (r *request) run() error {
	id := r.PathValue("run")
	viewer, site, err := r.viewer(id)
	if err != nil {
		return err
	}
	e := viewer.Record.Get(event.ID(id))
	if e == nil || e.Type != event.TypeRun {
		return notFound("%s is not a run of this study", id)
	}
	var v runView
	if v.Run, err = site.Run(e); err != nil {
		return err
	}
	if event.As[event.Run](e) != nil {
		v.Logs = explore.Logs(viewer, e, logLines)
		v.Actions = []action{
			{"Run it again", r.command("reproduce", id)},
			{"See what rests on it", r.command("impact", id)},
			{"Take it back", r.command("retract", id, "--why", "REASON")},
		}
	}
	return r.show(http.StatusOK, "run", id, v)
}

// output answers with a file that a run wrote: as an image, as plain text or as a
// download, and never as anything that the browser would run.
func (r *request) output() error {
	id, path := event.ID(r.PathValue("run")), r.PathValue("path")
	viewer, _, err := r.viewer(string(id))
	if err != nil {
		return err
	}
	run, err := app.FindRun(viewer.Record, id)
	if err != nil {
		return err
	}
	output := run.Output(path)
	if output == nil {
		return notFound("%s has no output %s", id, path)
	}
	data, err := results.ReadOutput(viewer.Files, record.RunDir(id), *output)
	if err != nil {
		return notFound("%s of %s is not shown: %v", path, id, err)
	}
	mediaType := "text/plain; charset=utf-8"
	if !utf8.Valid(data) {
		mediaType = "application/octet-stream"
	}
	r.w.Header().Set("Content-Security-Policy", outputPolicy)
	r.send(http.StatusOK, cmp.Or(page.ImageType(path), mediaType), data)
	return nil
}

// A runningLink leads to a run in progress.
type runningLink struct {
	explore.Running
	Study, Href string
}

func (r *request) runningLinks(study string, s *app.Session) (links []runningLink, err error) {
	all, err := explore.InProgress(s)
	for _, run := range all {
		links = append(links, runningLink{run, study, r.server.studyPath(study) + "running/" + url.PathEscape(run.Name)})
	}
	return links, err
}

type runningView struct {
	Run     *explore.Running // nil once it has ended
	Curves  template.HTML
	Logs    []explore.Log
	Command string
}

// running shows the curves and the logs of a run in progress, as far as they have come.
func (r *request) running() error {
	all, err := explore.InProgress(r.session)
	if err != nil {
		return err
	}
	for _, run := range all {
		if run.Name != r.PathValue("name") {
			continue
		}
		v := runningView{Run: &run, Command: r.command("tail", run.Name)}
		if err := run.Read(func(folder fs.FS) (err error) {
			v.Logs = explore.LogsInFolder(folder, logLines)
			v.Curves, err = page.CurvesInFolder(folder)
			return err
		}); err != nil {
			return err
		}
		return r.show(http.StatusOK, "running", "In progress", v)
	}
	return r.show(http.StatusNotFound, "running", "Ended", runningView{})
}
