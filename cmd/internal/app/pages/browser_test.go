package pages_test

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"claimset/cmd/internal/browsertest"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/labtest"
)

// markup would leave elements of the class "made" if any part of it were obeyed.
const markup = `"'></title></svg><img class=made src=a.png onerror="ran=true"><b class=made>&amp;`

// TestInChromium shares one browser among all the tests that need one.
func TestInChromium(t *testing.T) {
	b := browsertest.Open(t)
	b.Run("escaping and links", func(t *testing.T) { testEscapingAndLinks(t, b) })
	for _, c := range messyCases {
		b.Run(c.name, func(t *testing.T) {
			b.Visit(save(t, c.study()))
			b.InEveryMode(func(mode browsertest.Mode) { c.check(t, b, mode) })
		})
	}
}

// save writes a study's page, and returns its address.
func save(t *testing.T, l *labtest.Lab) string {
	file := filepath.Join(t.TempDir(), "study.html")
	if err := os.WriteFile(file, []byte(render(t, l)), 0o666); err != nil {
		t.Fatal(err)
	}
	return (&url.URL{Scheme: "file", Path: file}).String()
}

// follow clicks a link, and expects its target to be at the top of the window, or as
// near to it as the page can scroll.
func follow(b *browsertest.Tab, within, target string) {
	b.Click(within + ` a[href="#` + target + `"]`)
	expectAt(b, target)
}

func expectAt(b *browsertest.Tab, target string) {
	b.Await("the page shows "+target, `(e => {
		const top = e.getBoundingClientRect().top, atEnd = scrollY + innerHeight >= document.documentElement.scrollHeight - 2;
		return e.id == "`+target+`" && e.checkVisibility() && (top < 100 || atEnd && top < innerHeight) &&
			top >= Math.max(document.querySelector("nav").getBoundingClientRect().bottom, 0)
	})(document.querySelector(":target"))`)
}

func testEscapingAndLinks(t *testing.T, b *browsertest.Tab) {
	l := fullStudy(markup)
	l.Add(id("NT1"), `{"refers_to": ["RS40"]}`)
	address := save(t, l)
	b.LiftPolicy(true)
	defer b.LiftPolicy(false)
	b.Visit(address)

	b.Expect("nothing runs", `!window.ran && !document.querySelector("script, .made")`)
	for _, selector := range []string{"title", "h1", "#Q1", "#H1 h3", "#PL1", "#graph", "#RS1", "#RN2 figcaption", "#RN2 li", "ins", "#DC1"} {
		b.Expect("markup stays text", `document.querySelector("`+selector+`").textContent.includes(`+string(canon.Text(markup))+`)`)
	}
	b.Expect("the figure is drawn", `document.querySelector("#RN2 img").naturalWidth == 240`)

	b.Expect("each link has one target", `[...document.querySelectorAll("a[href]")].every(a =>
		document.querySelectorAll('[id="' + a.getAttribute("href").slice(1) + '"]').length == 1)`)
	for _, section := range []string{"tests", "graph", "runs", "corrections", "explored", "journal", "verification", "answer"} {
		follow(b, "nav", section)
	}
	follow(b, "#answer", "PL1")
	follow(b, "#graph", "RS1")
	const folded = `!document.getElementById("RS40").checkVisibility()`
	b.Expect("a long run is folded", folded)
	b.Emulate(browsertest.Print)
	b.Expect("print unfolds it", "!"+folded)
	b.Emulate(browsertest.Desktop)
	follow(b, "#NT1", "RS40")

	b.InEveryMode(func(browsertest.Mode) {})

	requests := slices.DeleteFunc(b.Requests, func(request string) bool { return strings.HasPrefix(request, "data:") })
	if !slices.Equal(requests, []string{address}) {
		t.Errorf("requests: %q", requests)
	}
}
