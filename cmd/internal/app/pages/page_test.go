package pages_test

import (
	"encoding/base64"
	"fmt"
	"html"
	"regexp"
	"strings"
	"testing"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/labtest"
	"claimset/git-claimset/page"
	"claimset/git-claimset/record"
)

var tag = regexp.MustCompile(`(?s)<style>.*</style>|<[^>]*>`)

// reading returns the words of a page, with a space for each tag.
func reading(source string) string {
	return strings.Join(strings.Fields(html.UnescapeString(tag.ReplaceAllString(source, " "))), " ")
}

func holds(t *testing.T, text string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(text) {
			t.Errorf("nothing matches %s in:\n%s", pattern, text)
		}
	}
}

func lacks(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if strings.Contains(text, word) {
			t.Errorf("the page holds %q", word)
		}
	}
}

func TestSections(t *testing.T) {
	source := render(t, fullStudy("gain"))
	holds(t, reading(source),
		`The log and files verify; history not checked .* H2 supported gain Planned test PL1 , decided by RN1 : supported`,
		`Supported if low > 1 Not supported if high < 0 Where low = 1.5 .* high = 3 `,
		`Evidence lab-recorded run · 1 independent line · no reruns`,
		`Plan PL1 .* Approval AP1 .* Anchor .* pushed in .* Run RN1 .* Verdict ST1 `,
		` 2 \(95% confidence interval 1.5 to 3\)`,
		`disk=ssd size time memory 0 0.25 1.25 1 2.25 3.25 `,
		`Runs 3 1 cited for an outcome 2 exploratory, not cited Results 61 1 cited for an outcome 60 from exploration`)
	// The axis runs from 0 to 3.
	holds(t, source, `class="threshold" x1="0.00%"`, `class="threshold" x1="33.33%"`, `class="interval" x1="50.00%" x2="100.00%"`, `<circle cx="66.67%"`,
		`<del>Draft</del><ins>gain</ins>`, `<title>DC1 based on ST1</title>`)
	lacks(t, reading(source), "second look", "imported")
	if source != render(t, fullStudy("gain")) {
		t.Error("the same study gave two pages")
	}
}

func TestTrouble(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*labtest.Lab)
		want   []string
	}{
		"dispute": {
			func(l *labtest.Lab) {
				l.Add(event.Header{ID: "CK1", By: "AC2"}, `{"target": "RS1", "outcome": "disputed", "notes": "Cold cache."}`)
			},
			[]string{`no reruns at risk`, `DC1 at risk : RS1 is disputed in CK1`, `RS1 contested`},
		},
		"no anchor":   {func(l *labtest.Lab) { l.Receipts = nil }, []string{`Approval AP1 .* No anchor Run RN1`}},
		"late anchor": {func(l *labtest.Lab) { l.Receipts = nil; l.Anchor() }, []string{`No anchor Run RN1`}},
		"no approval": {func(l *labtest.Lab) { l.Remove("", "AP1") }, []string{`No approval .*Run RN1`, `The record does not verify`, `\[L23\]`}},
		"late correction": {
			func(l *labtest.Lab) { l.Add(event.Header{ID: "PL2", Supersedes: "PL1"}, `{}`) },
			[]string{`Supported if low > 1`, `Verdict ST1 .* Corrected PL2 \S+ \S+ after the run, so it does not count`},
		},
		"false verdict": {
			func(l *labtest.Lab) { l.Edit("", "ST1", `{"to": "not_supported"}`, nil) },
			[]string{`does not verify`, `decided by RN1 : supported .* ST1 not supported under PL1`},
		},
		"pending": {func(l *labtest.Lab) { l.Add(id("PL2"), `{}`) }, []string{`Planned test PL2 is pending: 0 of 1`, `Run to come`}},
		"imported": {
			func(l *labtest.Lab) { l.Edit("", "RN3", `{"parameters": {"imported": true}}`, nil) },
			[]string{`RN3 exploratory imported .* These results were imported`},
		},
		"altered figure": {
			func(l *labtest.Lab) { l.Files["runs/RN2/gain.svg"] += " " },
			[]string{`gain.svg is not shown: it was withheld or altered`},
		},
		"figure kept out": {
			func(l *labtest.Lab) {
				l.Files[record.KeptOutPath] = record.FormatLines([]record.KeptOut{{Path: "runs/RN2/gain.svg", Hash: canon.Sum([]byte(picture))}})
			},
			[]string{`gain.svg is not shown: it is kept out of git`},
		},
		"unreadable list of files kept out": {
			func(l *labtest.Lab) { l.Files[record.KeptOutPath] = "{\n" },
			[]string{`gain.svg is not shown: the list of files that are kept out of git cannot be read`},
		},
		"open log": {func(l *labtest.Lab) { l.Add(id("AC2.NT1"), `{}`) }, []string{`The logs of AC2 are not merged`}},
	} {
		t.Run(name, func(t *testing.T) {
			l := fullStudy("gain")
			c.change(l)
			holds(t, reading(render(t, l)), c.want...)
		})
	}
}

func TestARewrittenPhraseReadsWhole(t *testing.T) {
	l := labtest.Begin("0.21")
	l.Add(event.Header{ID: "H2", Supersedes: "H1"}, `{"statement": "The cache saves at least one second."}`)
	holds(t, render(t, l), `The cache saves <del>more than a</del><ins>at least one</ins> second`)
}

func TestPrivateSourcesStayOut(t *testing.T) {
	secrets := []string{"Interview 7", "ward-7", "Interview seven", "cache made", base64.StdEncoding.EncodeToString([]byte(labtest.SourceText))}
	for _, visibility := range []string{event.Public, event.Private} {
		l := labtest.Begin("0.21")
		l.Source(id("SR1"), `{"title": "Interview 7", "uri": "urn:ward-7", "visibility": "`+visibility+`"}`)
		l.Source(event.Header{ID: "SR2", Supersedes: "SR1"}, `{"title": "Interview seven", "uri": "urn:ward-7", "visibility": "`+visibility+`"}`)
		l.Add(id("CD1"), `{"source": "SR1", "quote": {"exact": "cache", "start": 4, "end": 9}}`)
		l.Add(event.Header{ID: "CD2", Supersedes: "CD1"}, `{"source": "SR1", "quote": {"exact": "cache made", "start": 4, "end": 14}}`)
		l.Add(id("ST1"), `{"plan": null, "evidence": ["SR1", "CD1"]}`)
		runWriting(l, "RN1", "copy.png", labtest.SourceText)
		source := render(t, l)
		for _, secret := range secrets {
			if shown := strings.Contains(source+reading(source), secret); shown != (visibility == event.Public) {
				t.Errorf("%s source: %q shown: %v", visibility, secret, shown)
			}
		}
	}
}

func TestAnyEventMayBeWithheld(t *testing.T) {
	for _, e := range fullStudy("gain").Main.Events[:14] {
		l := fullStudy("gain")
		l.Withhold("", e.ID)
		source := render(t, l)
		holds(t, reading(source), `1 withheld`)
		if e.ID == "RN2" {
			lacks(t, source, "<img")
		}
	}
}

func TestBrokenRecordsGetAPage(t *testing.T) {
	for _, e := range fullStudy("gain").Main.Events[:14] {
		l := fullStudy("gain")
		l.Edit("", e.ID, `{"ext": 1}`, nil)
		holds(t, render(t, l), `does not verify`)
		l.Remove("", e.ID)
		holds(t, render(t, l), `</html>`)
	}
	holds(t, render(t, labtest.New()), `does not verify`)
}

// Each of these records would overfill a page, the first with 26,000 events.
func TestSize(t *testing.T) {
	for name, fill := range map[string]func(*labtest.Lab){
		"results": func(l *labtest.Lab) {
			for i := range 130 {
				l.Run(id("RN%d", i+4), "{"+exploratory+"}", sweep(100))
			}
		},
		"long texts": func(l *labtest.Lab) {
			for i := range 400 {
				l.Add(id("NT%d", i+1), fmt.Sprintf(`{"text": %q}`, strings.Repeat("<", 5000)))
			}
		},
		"figures": func(l *labtest.Lab) {
			for i := range 8 {
				runWriting(l, id("RN%d", i+4).ID, "plot.png", strings.Repeat("x", 1<<20))
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := fullStudy("gain")
			fill(l)
			source := render(t, l)
			t.Logf("%d events, %d bytes", len(l.Main.Events), len(source))
			if len(source) >= page.MaxSize {
				t.Errorf("the page has %d bytes", len(source))
			}
			holds(t, source, `not shown`, `low = <b>1.5</b>`, `id="RS1"`)
		})
	}
}
