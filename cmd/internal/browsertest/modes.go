package browsertest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// A Mode is a way in which a page is seen.
type Mode string

// The modes. Print is as wide as a sheet of A4 within the page's margins.
const (
	Desktop Mode = "desktop"
	Phone   Mode = "phone"
	Dark    Mode = "dark"
	Print   Mode = "print"
)

// Emulate shows the page in a mode.
func (b *Tab) Emulate(mode Mode) {
	width, media, scheme := 1100, "screen", "light"
	switch mode {
	case Phone:
		width = 360
	case Dark:
		scheme = "dark"
	case Print: // paper stays white for those whose screen is dark
		width, media, scheme = 673, "print", "dark"
	}
	b.call("Emulation.setScrollbarsHidden", params{"hidden": true})
	b.call("Emulation.setDeviceMetricsOverride", params{"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false})
	b.call("Emulation.setEmulatedMedia", params{"media": media, "features": []params{{"name": "prefers-color-scheme", "value": scheme}}})
}

// InEveryMode runs a subtest for each mode. Before it calls test, it checks the
// page's colours, and that nothing is cut off. If $CLAIMSET_SCREENSHOTS names a folder,
// it saves a picture there.
func (b *Tab) InEveryMode(test func(Mode)) {
	defer b.Emulate(Desktop)
	for _, mode := range []Mode{Desktop, Phone, Dark, Print} {
		b.Run(string(mode), func(t *testing.T) {
			b.Emulate(mode)
			b.checkLayout(mode)
			if dir := os.Getenv("CLAIMSET_SCREENSHOTS"); dir != "" {
				height := min(Eval[int](b, `document.documentElement.scrollHeight`), 8000)
				clip := params{"x": 0, "y": 0, "width": Eval[int](b, `innerWidth`), "height": height, "scale": 1}
				picture := b.call("Page.captureScreenshot", params{"clip": clip, "captureBeyondViewport": true}).Data
				check(t, os.WriteFile(filepath.Join(dir, strings.ReplaceAll(t.Name(), "/", "-")+".png"), picture, 0o666))
			}
			test(mode)
		})
	}
}

func (b *Tab) checkLayout(mode Mode) {
	b.t.Helper()
	brightness := func(property string) int {
		return Eval[int](b, `Number(getComputedStyle(document.body).`+property+`.match(/\d+/)[0])`)
	}
	if paper, ink := brightness("backgroundColor"), brightness("color"); mode == Dark && ink-paper < 150 || mode != Dark && paper-ink < 150 {
		b.t.Errorf("the text has brightness %d, on a background of %d", ink, paper)
	}
	b.Expect("the page fits its width", `document.documentElement.scrollWidth <= innerWidth`)
	if mode == Phone || mode == Print { // on a desktop a table may scroll
		b.expectWholeCells()
	}
}

func (b *Tab) expectWholeCells() {
	b.t.Helper()
	if cut := Eval[[]string](b, `[...document.querySelectorAll("td, th")].filter(e =>
		e.checkVisibility() && (e.getBoundingClientRect().right > innerWidth || e.scrollWidth > e.clientWidth + 1)).map(e => e.innerText)`); len(cut) > 0 {
		b.t.Errorf("these cells are cut off: %.20q", cut)
	}
}
