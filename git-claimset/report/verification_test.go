package report_test

import (
	"strings"
	"testing"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/labtest"
	"claimset/git-claimset/record"
	"claimset/git-claimset/report"
	"claimset/git-claimset/verify"
)

func TestAlterationsAreShown(t *testing.T) {
	for name, c := range map[string]struct{ old, now, want string }{
		"a body":     {"cache help", "index help", "altered: line 4, body.text: Does the [-cache-]{+index+} help?"},
		"a header":   {`"type":"question","at":"2026`, `"type":"question","at":"2025`, "altered: line 4, at: [-2026-]{+2025+}-10-15"},
		"not JSON":   {`help?"}}`, `help?"}`, `cache help?"}[-}-]`},
		"a new line": {`{"seq":4,`, "oops\n" + `{"seq":4,`, "altered: line 4: "},
	} {
		t.Run(name, func(t *testing.T) {
			l := labtest.Begin("0.21")
			files := l.FS()
			original := string(files[record.MainLogPath].Data)
			texts := lab.Texts{record.MainLogPath: strings.Replace(original, c.old, c.now, 1)}
			found, err := verify.Lab(files, verify.Options{Texts: texts})
			if err != nil {
				t.Fatal(err)
			}
			v := report.Verified(found)
			v.Compare(texts, func(_ string, line int) (string, bool) { return strings.Split(original, "\n")[line-1], true })
			wantText(t, v.Lines(), "FAILED: ", "ERROR [L2] ", c.want)
		})
	}
}

func TestFindingInAgentLog(t *testing.T) {
	l := labtest.Begin("0.21")
	l.Add(id("AC2.NT1"), `{}`)
	l.Run(id("AC2.RN1"), exploring, "")
	l.Files["runs/AC2.RN1/stdout.txt"] = "altered"
	found, err := verify.Lab(l.FS(), verify.Options{})
	if err != nil {
		t.Fatal(err)
	}
	v := report.Verified(found)
	wantText(t, v.Lines(), "ERROR [L13] seq 2 AC2.RN1: ", "(agents/AC2.jsonl:2)")
	if keys := strings.Join(canon.Marshal(v).Object().Keys(), " "); keys != "ok events notes withheld agents unchecked_types errors warnings" {
		t.Errorf("its JSON has the keys %s", keys)
	}
	wantText(t, report.Summarise(l.Logs, l.View("AC2"), nil, nil).Lines(), "As AC2 sees it", "1 exploratory", "AC2 open, 2 events")
}
