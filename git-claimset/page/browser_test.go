package page_test

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"claimset/git-claimset/canon"
)

// markup would leave elements of the class "made" if any part of it were obeyed.
const markup = `"'></title></svg><img class=made src=a.png onerror="ran=true"><b class=made>&amp;`

func TestInChromium(t *testing.T) {
	b := openTab(t)
	l := fullStudy(markup)
	l.Add(id("NT1"), `{"refers_to": ["RS40"]}`)
	file := filepath.Join(t.TempDir(), "study.html")
	check(t, os.WriteFile(file, []byte(render(t, l)), 0o666))
	address := (&url.URL{Scheme: "file", Path: file}).String()
	// The page's policy would hide a mistake in its escaping, so it is lifted.
	b.call("Page.setBypassCSP", params{"enabled": true})
	b.visit(address)
	expect := func(what, expression string) {
		t.Helper()
		if !eval[bool](b, expression) {
			t.Errorf("%s: false: %s", what, expression)
		}
	}

	expect("nothing runs", `!window.ran && !document.querySelector("script, .made")`)
	for _, selector := range []string{"title", "h1", "#Q1", "#H1 h3", "#PL1", "#graph", "#RS1", "#RN2 figcaption", "#RN2 li", "ins", "#DC1"} {
		expect("markup stays text", `document.querySelector("`+selector+`").textContent.includes(`+string(canon.Text(markup))+`)`)
	}
	expect("the figure is drawn", `document.querySelector("#RN2 img").naturalWidth == 240`)

	expect("each link has one target", `[...document.querySelectorAll("a[href]")].every(a =>
		document.querySelectorAll('[id="' + a.getAttribute("href").slice(1) + '"]').length == 1)`)
	follow := func(within, target string) {
		t.Helper()
		b.click(within + ` a[href="#` + target + `"]`)
		expect("the link leads to "+target, `new Promise(requestAnimationFrame).then(() => {
			const e = document.querySelector(":target"), top = e.getBoundingClientRect().top;
			return e.id == "`+target+`" && e.checkVisibility() && top < innerHeight &&
				top >= document.querySelector("nav").getBoundingClientRect().bottom
		})`)
	}
	for _, section := range []string{"tests", "graph", "runs", "corrections", "explored", "journal", "verification", "answer"} {
		follow("nav", section)
	}
	follow("#answer", "PL1")
	follow("#graph", "RS1")
	const folded = `!document.getElementById("RS40").checkVisibility()`
	expect("a long run is folded", folded)
	b.call("Emulation.setEmulatedMedia", params{"media": "print"})
	expect("print unfolds it", "!"+folded)
	b.call("Emulation.setEmulatedMedia", params{"media": "screen"})
	follow("#NT1", "RS40")

	const paper = `getComputedStyle(document.body).backgroundColor`
	light := eval[string](b, paper)
	b.call("Emulation.setEmulatedMedia", params{"features": []params{{"name": "prefers-color-scheme", "value": "dark"}}})
	expect("dark differs from light", paper+` != "`+light+`"`)
	b.call("Emulation.setDeviceMetricsOverride", params{"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": true})
	expect("it fits a phone", `document.documentElement.scrollWidth <= 360`)

	requests := slices.DeleteFunc(b.requests, func(request string) bool { return strings.HasPrefix(request, "data:") })
	if !slices.Equal(requests, []string{address}) {
		t.Errorf("requests: %q", requests)
	}
}
