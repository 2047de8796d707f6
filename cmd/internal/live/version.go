package live

import (
	"fmt"
	"io/fs"
	"net/http"
	"strings"

	"claimset/cmd/internal/app"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/runner"
)

// versionOf returns text that changes when a study gains an event, and when a run
// starts or ends. The browser asks often, so no log is read.
func versionOf(s *app.Session) (string, error) {
	place := s.Place()
	var state strings.Builder
	for _, pattern := range []string{"*.jsonl", "*/*.jsonl"} {
		logs, err := fs.Glob(place.FS(), pattern)
		if err != nil {
			return "", err
		}
		for _, log := range logs {
			fmt.Fprintln(&state, log, lab.FileStamp(place.Path(log)))
		}
	}
	running, err := runner.List(place.Lab)
	for _, u := range running {
		fmt.Fprintln(&state, u.Nonce, u.Running)
	}
	return canon.Short(canon.Sum([]byte(state.String()))), err
}

// version answers with the version of the study in the address, or else of all.
func (r *request) version() error {
	if r.name == "" {
		r.eachStudy(func(string, *app.Session) error { return nil })
	}
	r.send(http.StatusOK, "text/plain; charset=utf-8", []byte(r.seen))
	return nil
}

// eachStudy calls read with each study, and notes their versions. It returns what
// went wrong with each, since one damaged study must not hide the others.
func (r *request) eachStudy(read func(name string, s *app.Session) error) map[string]error {
	failures := map[string]error{}
	for _, name := range r.studies() {
		session, err := r.open(name)
		version := "-"
		if err == nil {
			version, err = versionOf(session)
		}
		if r.seen += version; err == nil {
			err = read(name, session)
		}
		failures[name] = err
	}
	return failures
}
