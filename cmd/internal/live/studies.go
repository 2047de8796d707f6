package live

import (
	"cmp"
	"html/template"
	"net/http"
	"time"

	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/inbox"
	"claimset/cmd/internal/app/pages"
	"claimset/cmd/internal/app/reading"
	"claimset/git-claimset/report"
	"claimset/refs"
)

type inboxView struct {
	Waiting, New []inboxItem
	Running      []runningLink
	Studies      []studyRow
}

type inboxItem struct {
	inbox.Item
	Href string
}

type studyRow struct {
	Name, Title, Href string
	Runs              report.RunCounts
	Problem           *problem
}

// inbox shows what waits for the user and what is new, in every study.
func (r *request) inbox() error {
	var v inboxView
	rows := map[string]studyRow{}
	failures := r.eachStudy(func(name string, s *app.Session) error {
		_, view, err := s.Load()
		if err != nil {
			return err
		}
		path := r.server.studyPath(name)
		rows[name] = studyRow{Title: view.Init().WorkingTitle, Runs: report.CountRuns(view)}
		box, err := inbox.Of(s, time.Time{})
		if err != nil {
			return err
		}
		link := func(items []inbox.Item) (linked []inboxItem) {
			for _, item := range items {
				href := path + "#" + string(view.Root(item.Event))
				if run := view.RunOf(item.Event); run != "" {
					href = r.server.runPath(name, run)
				}
				item.Study = name
				linked = append(linked, inboxItem{item, href})
			}
			return linked
		}
		v.Waiting, v.New = append(v.Waiting, link(box.Waiting)...), append(v.New, link(box.New)...)
		running, err := r.runningLinks(name, s)
		v.Running = append(v.Running, running...)
		return err
	})
	for _, name := range r.studies() {
		row := rows[name]
		if row.Name, row.Href = name, r.server.studyPath(name); failures[name] != nil {
			row.Problem = problemOf(failures[name])
		}
		v.Studies = append(v.Studies, row)
	}
	return r.show(http.StatusOK, "inbox", "Inbox", v)
}

type studyView struct {
	Page    template.HTML
	Steps   []report.Step
	Running []runningLink
}

// study shows a study's answer and concerns, as its page does, and the next steps.
func (r *request) study() error {
	study, err := pages.Verify(r.session, refs.VerifyOptions{})
	if err != nil {
		return err
	}
	var v studyView
	if v.Page, err = r.site(study.Verified.Record).Study(study); err != nil {
		return err
	}
	if v.Running, err = r.runningLinks(r.name, r.session); err != nil {
		return err
	}
	// A record that does not verify is still shown, with what is wrong with it.
	if v.Steps, err = reading.Next(r.session); err != nil {
		r.session.Warn("the next steps are not known: " + err.Error())
	}
	return r.show(http.StatusOK, "study", cmp.Or(study.Verified.Record.Init().WorkingTitle, r.name), v)
}
