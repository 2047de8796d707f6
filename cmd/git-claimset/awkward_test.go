package main

import (
	"net/http"
	"net/http/httptest"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	commands["sound"] = sound
	commands["lockedhost"] = lockedHost
}

// sound [CLONE-FLAG...] expects the study s to be pushed, and both its checkout
// and a fresh clone of $WORK/remote.git to be clean and to verify.
func sound(ts *testscript.TestScript, _ bool, flags []string) {
	fresh := ts.MkAbs(ts.Getenv("WORK") + "/fresh clone")
	ts.Check(ts.Exec("rm", "-rf", fresh))
	ts.Check(ts.Exec("git", append(append([]string{"clone", "-q"}, flags...), "file://"+ts.Getenv("WORK")+"/remote.git", fresh)...))
	var tips [2]string
	for i, dir := range []string{ts.MkAbs("."), fresh} {
		ts.Check(ts.Exec("git", "-C", dir, "claimset", "verify", "--remote"))
		ts.Check(ts.Exec("git", "-C", dir+"/claimset/s", "status", "--porcelain"))
		if changed := ts.ReadFile("stdout"); changed != "" {
			ts.Fatalf("the study's checkout in %s is not clean", dir)
		}
		ts.Check(ts.Exec("git", "-C", dir, "rev-parse", "refs/heads/claimset/s"))
		tips[i] = ts.ReadFile("stdout")
	}
	if tips[0] != tips[1] {
		ts.Fatalf("the study is not pushed")
	}
}

// lockedhost sets $HOST to the URL of a loopback server that wants a password.
func lockedHost(ts *testscript.TestScript, _ bool, _ []string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
		w.WriteHeader(http.StatusUnauthorized)
	}))
	ts.Defer(server.Close)
	ts.Setenv("HOST", server.URL)
}
