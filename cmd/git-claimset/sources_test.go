package main

import (
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	commands["website"] = website
	commands["unstored"] = unstored
}

// website serves a few pages on loopback until the script ends, and sets $SITE.
func website(ts *testscript.TestScript, _ bool, _ []string) {
	pages := http.NewServeMux()
	page := func(path, mediaType, body string) {
		pages.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", mediaType)
			_, _ = io.WriteString(w, body)
		})
	}
	page("/post", "text/html", "<title>Post</title><p>The build is <b>slow</b> &amp; loud.</p>")
	page("/latin", "text/html; charset=ISO-8859-1", "<p>Un caf\xe9 lent.</p>")
	page("/large", "text/plain", strings.Repeat("word ", 1<<18))
	pages.Handle("/moved", http.RedirectHandler("/post", http.StatusFound))
	pages.Handle("/circle", http.RedirectHandler("/circle", http.StatusFound))
	pages.HandleFunc("/packed", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		packed := gzip.NewWriter(w)
		_, _ = packed.Write(make([]byte, 2<<20))
		_ = packed.Close()
	})
	pages.HandleFunc("/stalls", func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, "The beginning")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	pages.HandleFunc("/cut", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "100")
		_, _ = io.WriteString(w, "The beginning")
	})
	server := httptest.NewServer(pages)
	ts.Defer(server.Close)
	ts.Setenv("SITE", server.URL)
}

// unstored TEXT... expects that no object of the current repository, reachable
// or not, holds any of the texts. Negated, it expects that each is held.
func unstored(ts *testscript.TestScript, neg bool, texts []string) {
	ts.Check(ts.Exec("git", "cat-file", "--batch-all-objects", "--batch"))
	objects := ts.ReadFile("stdout")
	for _, text := range texts {
		if held := strings.Contains(objects, text); held != neg {
			ts.Fatalf("git holds %q: %v", text, held)
		}
	}
}
