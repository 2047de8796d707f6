// Package live serves a repository's studies to a browser on the same machine, as
// they change. It shares its templates and plots with package page.
//
// It only reads: each request opens its study with [app.Session.OpenReadOnly]. Other
// users of the machine are kept out by a secret in the address, and other web sites
// by a check of the Host header.
package live

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"embed"
	"errors"
	"fmt"
	"html/template"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"claimset/cmd/internal/app"
	"claimset/git-claimset/event"
	"claimset/git-claimset/page"
	"claimset/git-claimset/prose"
)

//go:embed templates static
var files embed.FS

// The policies under which the browser shows a view, and a file that a run wrote. The
// sandbox gives such a file an origin of its own, and lets it run nothing.
const (
	viewPolicy   = "default-src 'none'; script-src 'self'; connect-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
	outputPolicy = "sandbox; default-src 'none'; img-src data:; style-src 'unsafe-inline'; frame-ancestors 'none'"
)

// A Server is the live view of a repository.
type Server struct {
	// base is never opened. Each request has a copy of it.
	base      app.Session
	listener  net.Listener
	token     string
	style     template.CSS
	templates *template.Template
	routes    *http.ServeMux
}

// Listen listens on a port of the loopback interface, or on any free one if port is
// 0. The session says which repository or lab is shown, and to whom.
func Listen(session *app.Session, port int) (_ *Server, err error) {
	s := &Server{base: *session, token: rand.Text(), routes: http.NewServeMux()}
	s.base.ReadOnly = true
	if err := s.checkStart(); err != nil {
		return nil, err
	}
	if s.style, err = page.Style(); err != nil {
		return nil, err
	}
	if s.templates, err = template.New("").Funcs(template.FuncMap{"count": prose.Count}).ParseFS(files, "templates/*"); err != nil {
		return nil, err
	}
	s.addRoutes()
	if s.listener, err = net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port))); err != nil {
		return nil, fmt.Errorf("the live view cannot listen on port %d: %w", port, err)
	}
	return s, nil
}

// checkStart opens the study that the user named, or the only lab if there is no
// study, so that a mistake is reported at the terminal.
func (s *Server) checkStart() error {
	names, err := s.studies()
	if err != nil || s.base.Where().Study == "" && len(names) > 0 {
		return err
	}
	session := s.base
	place, err := session.OpenReadOnly()
	if err == nil {
		place.Close()
	}
	return err
}

func (s *Server) addRoutes() {
	get := func(path string, handler http.HandlerFunc) { s.routes.HandleFunc("GET "+s.root()+path, handler) }
	get("{$}", s.view((*request).inbox))
	get("version", s.view((*request).version))
	get("study/{study}/{$}", s.view((*request).study))
	get("study/{study}/version", s.view((*request).version))
	get("study/{study}/runs", s.view((*request).runs))
	get("study/{study}/runs/{run}", s.view((*request).run))
	get("study/{study}/runs/{run}/{path...}", s.view((*request).output))
	get("study/{study}/compare", s.view((*request).compare))
	get("study/{study}/running/{name}", s.view((*request).running))
	get("page.css", func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "page.css", time.Time{}, strings.NewReader(string(s.style)))
	})
	for name, mediaType := range map[string]string{"live.css": "text/css", "live.js": "text/javascript"} {
		get(name, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", mediaType) // which the system's table may have wrong
			http.ServeFileFS(w, r, files, "static/"+name)
		})
	}
}

// root returns the path that every address begins with.
func (s *Server) root() string { return "/" + s.token + "/" }

func (s *Server) studyPath(name string) string {
	return s.root() + "study/" + url.PathEscape(name) + "/"
}

func (s *Server) runPath(study string, run event.ID) string {
	return s.studyPath(study) + "runs/" + url.PathEscape(string(run))
}

// URL returns the address of the study that the user named, or else of the inbox.
func (s *Server) URL() string {
	path := s.root()
	if where := s.base.Where(); where.Study != "" && where.Lab == "" {
		path = s.studyPath(where.Study)
	}
	return "http://" + s.listener.Addr().String() + path
}

// Serve answers requests until ctx is done.
func (s *Server) Serve(ctx context.Context) error {
	server := &http.Server{Handler: http.HandlerFunc(s.guard), ReadHeaderTimeout: 10 * time.Second}
	// Nothing is written, so a request may be cut short.
	stop := context.AfterFunc(ctx, func() { server.Close() })
	defer stop()
	if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// guard passes on a request only if it names this machine and holds the token. A site
// that has pointed its own name at 127.0.0.1 still sends that name as the Host. The
// port may be any, since ssh can forward from another.
func (s *Server) guard(w http.ResponseWriter, r *http.Request) {
	h := w.Header()
	h.Set("Content-Security-Policy", viewPolicy)
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Referrer-Policy", "no-referrer")
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
	h.Set("Cache-Control", "no-store")
	host := strings.ToLower((&url.URL{Host: r.Host}).Hostname())
	token, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	switch {
	case !slices.Contains([]string{"127.0.0.1", "localhost", "::1"}, host):
		http.Error(w, "This view answers only to the names 127.0.0.1 and localhost.", http.StatusForbidden)
	case subtle.ConstantTimeCompare([]byte(token), []byte(s.token)) != 1:
		http.Error(w, "Use the whole address that git claimset open printed. It is new each time.", http.StatusForbidden)
	default:
		s.routes.ServeHTTP(w, r)
	}
}
