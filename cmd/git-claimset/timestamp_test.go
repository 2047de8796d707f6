package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"time"

	"github.com/digitorus/timestamp"
	"github.com/rogpeppe/go-internal/testscript"

	"claimset/git-claimset/stamp/stamptest"
)

func init() { commands["authority"] = authority }

// authority NAME serves a timestamp authority on loopback at $NAME, with its root
// in $WORK/NAME.pem. It is down while the file $WORK/down exists, and an hour
// ahead while $WORK/late does.
func authority(ts *testscript.TestScript, _ bool, args []string) {
	work := ts.Getenv("WORK")
	is := func(state string) bool {
		_, err := os.Stat(filepath.Join(work, state))
		return err == nil
	}
	a := stamptest.New(stamptest.Timestamping)
	a.Alter = func(token *timestamp.Timestamp) {
		if is("late") {
			token.Time = token.Time.Add(time.Hour)
		}
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if is("down") {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		a.ServeHTTP(w, r)
	}))
	ts.Defer(server.Close)
	ts.Setenv(args[0], server.URL)
	ts.Check(os.WriteFile(filepath.Join(work, args[0]+".pem"), a.RootPEM(), 0o666))
}
