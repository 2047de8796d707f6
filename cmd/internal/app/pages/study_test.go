package pages_test

import (
	"fmt"
	"testing"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/graph"
	"claimset/git-claimset/labtest"
	"claimset/git-claimset/page"
	"claimset/git-claimset/record"
	"claimset/git-claimset/verify"
)

func id(format string, args ...any) event.Header {
	return event.Header{ID: event.ID(fmt.Sprintf(format, args...))}
}

func render(t testing.TB, l *labtest.Lab) string {
	t.Helper()
	files := l.FS()
	verified, err := verify.Lab(files, verify.Options{})
	if err != nil {
		t.Fatal(err)
	}
	html, err := page.Render(page.Study{Verified: verified, Files: files, Graph: graph.New(verified.Record, nil)})
	if err != nil {
		t.Fatal(err)
	}
	return string(html)
}

// runWriting adds an exploratory run whose only output is one file.
func runWriting(l *labtest.Lab, run event.ID, name, content string) {
	l.Files[record.RunDir(run)+"/"+name] = content
	outputs := canon.Marshal([]event.File{{Path: name, Hash: canon.Sum([]byte(content))}})
	l.Add(event.Header{ID: run}, `{"plan": null, "label": "exploratory", "outputs": `+string(outputs)+`}`)
}

// picture is a figure that would run a script and load a file, if it were let.
const picture = `<svg xmlns="http://www.w3.org/2000/svg" width="240" height="80"><script>top.ran = true</script>` +
	`<image href="beside.png"/><path d="M10 70 80 40 150 50 230 10" fill="none" stroke="teal"/></svg>`

// fullStudy has something in every section, and words wherever a user can put any.
func fullStudy(words string) *labtest.Lab {
	l, text := labtest.New(), string(canon.Text(words))
	l.Add(event.Header{ID: event.InitID}, `{"working_title": `+text+`}`)
	l.Add(id("AC1"), `{"kind": "human", "models": null, "name": `+text+`}`)
	l.Add(id("AC2"), `{}`)
	l.Add(id("Q1"), `{"text": `+text+`}`)
	l.Add(id("H1"), `{"statement": "Draft"}`)
	l.Add(event.Header{ID: "H2", Supersedes: "H1"}, `{"statement": `+text+`}`)
	l.Add(id("PL1"), `{"requires_approval": true, "design": `+text+`, "decision": {
		"quantities": {"g": null, "low": {"variable": `+text+`, "field": "interval.lower"}, "high": {"variable": `+text+`, "field": "interval.upper"}},
		"supported": "low > 1", "not_supported": "high < 0"}}`)
	l.Add(id("AP1"), `{"comment": `+text+`}`)
	l.Anchor()
	l.Run(id("RN1"), `{"command": ["echo", `+text+`]}`, `[{"variable": `+text+`, "value": 2, "unit": `+text+`, "conditions": {`+text+`: `+text+`},
		"interval": {"lower": 1.5, "upper": 3, "level": 0.95, "kind": "confidence"}}]`)
	l.Add(id("ST1"), `{"evidence": ["RN1", "RS1"]}`)
	l.Add(id("DC1"), `{"prompted_by": ["ST1"], "text": `+text+`}`)
	runWriting(l, "RN2", words+".svg", picture)
	l.Run(id("RN3"), `{"plan": null, "label": "exploratory"}`, sweep(30))
	return l
}

// sweep returns a results file of two variables under each of n conditions.
func sweep(n int) string {
	var results []canon.Value
	for i := range 2 * n {
		results = append(results, canon.Value(fmt.Sprintf(`{"variable": %q, "value": %d.25, "conditions": {"size": %d, "disk": "ssd"}}`, []string{"time", "memory"}[i%2], i, i/2)))
	}
	return string(canon.Marshal(results))
}
