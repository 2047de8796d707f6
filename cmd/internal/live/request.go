package live

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"claimset/cmd/internal/app"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/page"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/refs"
)

// onlyLab stands in an address for a lab that is not one of a repository's studies.
const onlyLab = "lab"

// studies returns the names of the repository's studies. There are none if the user
// named a lab's folder.
func (s *Server) studies() ([]string, error) {
	if where := s.base.Where(); where.Lab == "" {
		return refs.StudyNames(where)
	}
	return nil, nil
}

// A request is one request from the browser, with the studies that it has opened.
type request struct {
	*http.Request
	server *Server
	w      http.ResponseWriter
	// names are those of the studies, unless the view is of a lab alone.
	names []string
	// name and session are those of the study in the address, if there is one.
	name    string
	session *app.Session
	// seen is the version of the record from before the view read it.
	seen   string
	opened []*refs.Place

	mu      sync.Mutex
	notices []string
}

// view returns the handler that opens a request's study and calls show.
func (s *Server) view(show func(*request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, hr *http.Request) {
		r := &request{Request: hr, server: s, w: w}
		defer func() {
			for _, place := range r.opened {
				place.Close()
			}
		}()
		err := r.begin()
		if err == nil {
			err = show(r)
		}
		if err != nil {
			r.fail(err)
		}
	}
}

func (r *request) begin() (err error) {
	if r.names, err = r.server.studies(); err != nil {
		return err
	}
	name := r.PathValue("study")
	if name == "" {
		return nil
	} else if !slices.Contains(r.studies(), name) {
		return notFound("there is no study %s", name)
	}
	if r.session, err = r.open(name); err != nil {
		return err
	}
	r.name = name
	r.seen, err = versionOf(r.session)
	return err
}

// studies returns the names under which the studies, or the only lab, are served.
func (r *request) studies() []string {
	if len(r.names) == 0 {
		return []string{onlyLab}
	}
	return r.names
}

// open opens a study as it is on disk, until the request has been answered.
func (r *request) open(name string) (*app.Session, error) {
	session := new(r.server.base)
	if len(r.names) > 0 {
		session = session.ForStudy(name)
	}
	session.Tell = func(n lab.Notice) {
		r.mu.Lock()
		defer r.mu.Unlock()
		if n.Level == lab.Warning && !slices.Contains(r.notices, n.Text) {
			r.notices = append(r.notices, n.Text)
		}
	}
	place, err := session.OpenReadOnly()
	if err != nil {
		return nil, err
	}
	r.opened = append(r.opened, place)
	return session, nil
}

// path returns the address of the request's study, followed by rest.
func (r *request) path(rest string) string { return r.server.studyPath(r.name) + rest }

// site returns the parts of the page for a view of the request's study.
func (r *request) site(view *record.Record) *page.Site {
	runAddress := func(run event.ID) string { return r.server.runPath(r.name, run) }
	return &page.Site{
		Record: view, Files: r.session.Place().FS(), StudyAddress: r.path(""), RunAddress: runAddress,
		OutputAddress: func(run event.ID, path string) string {
			return runAddress(run) + "/" + strings.ReplaceAll(url.PathEscape(path), "%2F", "/")
		},
	}
}

// command returns a command line that works on the request's study.
func (r *request) command(words ...string) string {
	if dir := r.session.Where().Lab; dir != "" {
		words = append(words, "--lab", dir)
	} else if len(r.names) > 1 {
		words = append(words, "--study", r.name)
	}
	return "git claimset " + event.ShellWords(words...)
}

// A frame is what surrounds every view.
type frame struct {
	Root, Study, StudyPath string
	Template, Title        string
	// Version is that of the record shown, and VersionPath where to ask for the present one.
	Version, VersionPath string
	Notices              []string
	View                 any
}

// show answers with a view in its frame.
func (r *request) show(status int, template, title string, view any) error {
	f := frame{Root: r.server.root(), Study: r.name, Template: template, Title: title, Version: r.seen, VersionPath: r.server.root() + "version", Notices: r.notices, View: view}
	if r.name != "" {
		f.StudyPath, f.VersionPath = r.path(""), r.path("version")
	}
	var html bytes.Buffer
	if err := r.server.templates.ExecuteTemplate(&html, template+".html", f); err != nil {
		return err
	}
	r.send(status, "text/html; charset=utf-8", html.Bytes())
	return nil
}

func (r *request) send(status int, mediaType string, body []byte) {
	r.w.Header().Set("Content-Type", mediaType)
	r.w.WriteHeader(status)
	_, _ = r.w.Write(body) // it fails only if the browser has gone
}

// A problem is an error as a view gives it.
type problem struct {
	Message, Hint string
	status        int
}

func (p *problem) Error() string { return p.Message }

func notFound(format string, args ...any) *problem {
	return &problem{Message: fmt.Sprintf(format, args...), status: http.StatusNotFound}
}

func problemOf(err error) *problem {
	if p, ok := errors.AsType[*problem](err); ok {
		return p
	} else if usage, ok := errors.AsType[*app.UsageError](err); ok {
		return &problem{usage.Message, usage.Hint, http.StatusBadRequest}
	}
	p := &problem{Message: err.Error(), status: http.StatusInternalServerError}
	if v, ok := errors.AsType[*rules.Violation](err); ok {
		if p.Message, p.Hint, p.status = v.Message, v.Hint, http.StatusUnprocessableEntity; v.Rule == rules.L12 {
			p.status = http.StatusNotFound
		}
	} else if errors.Is(err, fs.ErrNotExist) {
		p.status = http.StatusNotFound
	}
	return p
}

func (r *request) fail(err error) {
	p := problemOf(err)
	if err := r.show(p.status, "problem", "Not shown", p); err != nil {
		http.Error(r.w, p.Message, p.status)
	}
}
