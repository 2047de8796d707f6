package live

import (
	"fmt"
	"html"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"claimset/cmd/internal/app"
	"claimset/git-claimset/event"
	"claimset/git-claimset/labtest"
)

// serveSweep serves a lab whose one run is a sweep over n from 1 to cells, and returns
// the address of its study.
func serveSweep(t *testing.T, cells int, results string) string {
	l, dir := labtest.Begin("0.21"), t.TempDir()
	l.Run(event.Header{ID: "RN1"}, fmt.Sprintf(`{"label": "exploratory", "plan": null, "plan_version": null,
		"parameters": {"run_options": {"each": ["n=1..%d"]}}}`, cells), results)
	if err := l.Write(dir); err != nil {
		t.Fatal(err)
	}
	s, err := Listen(&app.Session{Lab: dir}, 0)
	if err != nil {
		t.Fatal(err)
	}
	ended := make(chan error)
	go func() { ended <- s.Serve(t.Context()) }()
	t.Cleanup(func() {
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
	return s.URL() + "study/" + onlyLab
}

func get(t *testing.T, address string) string {
	t.Helper()
	response, err := http.Get(address)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		t.Fatalf("%s: %s, %v\n%s", address, response.Status, err, body)
	}
	return string(body)
}

// found returns the first group of each match of a pattern in a page.
func found(page, pattern string) (texts []string) {
	for _, m := range regexp.MustCompile(pattern).FindAllStringSubmatch(page, -1) {
		texts = append(texts, html.UnescapeString(m[1]))
	}
	return texts
}

func TestPaging(t *testing.T) {
	runs := serveSweep(t, 1001, "") + "/runs"
	for _, c := range []struct{ query, count, cells, previous, next string }{
		{"", "1 to 500 of 1001 rows", "1001 to 502", "", "?page=2"},
		{"?page=2", "501 to 1000 of 1001 rows", "501 to 2", "?page=1", "?page=3"},
		{"?page=3", "1001 to 1001 of 1001 rows", "1 to 1", "?page=2", ""},
		// A page that does not exist gives the nearest one.
		{"?page=99", "1001 to 1001 of 1001 rows", "1 to 1", "?page=2", ""},
		{"?page=-1", "1 to 500 of 1001 rows", "1001 to 502", "", "?page=2"},
		{"?page=x", "1 to 500 of 1001 rows", "1001 to 502", "", "?page=2"},
		// Rows are filtered and sorted before they are divided, and the links keep the query.
		{"?page=2&sort=n", "501 to 1000 of 1001 rows", "501 to 1000", "?page=1&sort=n", "?page=3&sort=n"},
		{"?page=2&reverse=1&sort=n&where=n%3C600", "501 to 599 of 599 rows", "99 to 1", "?page=1&reverse=1&sort=n&where=n%3C600", ""},
		{"?where=n%3C501", "500 rows", "500 to 1", "", ""},
	} {
		page := get(t, runs+c.query)
		cells := found(page, `name="run" value="RN1/(\d+)"`)
		if len(cells) == 0 {
			t.Fatalf("%q: no rows in\n%s", c.query, page)
		}
		text := func(pattern string) string { return strings.Join(found(page, pattern), " ") }
		got := []string{text(`id="count">([^<]*)`), cells[0] + " to " + cells[len(cells)-1], text(`rel="prev" href="([^"]*)`), text(`rel="next" href="([^"]*)`)}
		if want := []string{c.count, c.cells, c.previous, c.next}; !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", c.query, got, want)
		}
		if headings := text(`<th[^>]*><a href="([^"]*)`); !strings.Contains(headings, "sort=") || strings.Contains(headings, "page=") {
			t.Errorf("%q: the headings should sort from the first page, and lead to %s", c.query, headings)
		}
	}
	if page := get(t, runs+"?page=2&where=n%3C0"); !strings.Contains(page, "No run matches.") {
		t.Errorf("an empty table is shown as\n%s", page)
	}
}
