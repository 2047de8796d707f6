package concern_test

import (
	"fmt"
	"testing"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/concern"
	"claimset/git-claimset/labtest"
)

const givenCodings = `{"ext":{"qualitative":{"codings":{"count":1}}}}`

// count adds a run of the counter that reports a value under a name of its own.
func (s *study) count(id, code, name string, value int, patch string) {
	counts := fmt.Sprintf(`{%q:{"codes":[%q]}}`, name, code)
	body := labtest.Patch(givenCodings, fmt.Sprintf(`{"command":["counter","--counts",%q],"parameters":{"counter":"claimset"}}`, counts))
	s.run(id, 0, fmt.Sprintf(`[{"variable":"count: %s","value":%d}]`, name, value), string(labtest.Patch(body, patch)))
}

func TestCodings(t *testing.T) {
	type step func(*study)
	add := func(header, patch string) step { return func(s *study) { s.add(header, patch) } }
	look := func(code string) step { return func(s *study) { s.count("RN1", code, "look", 1, pilot) } }
	script := func(id, gain, patch string) step {
		return func(s *study) { s.run(id, 1, gain, string(labtest.Patch(givenCodings, patch))) }
	}
	var (
		plan = add("PL1", `{"decision":{"quantities":{"g":{"variable":"count: g"}},"supported":"g >= 2","not_supported":"g < 2"},
			"ext":{"qualitative":{"counts":{"g":{"codes":["TM1"]}}}}}`)
		recode         = add("CD3 corrects=CD2", `{"source":"SR2","codes":["TM1"]}`)
		newSource      = add("CD3", `{"source":"SR3","codes":["TM1"]}`)
		test      step = func(s *study) { s.count("RN2", "TM1", "g", 2, `{}`) }
	)
	const serious, note = "PL1 serious plan_changed", "PL1 note plan_changed"
	for _, c := range []struct {
		name, want string
		steps      []step
	}{
		{"a coding changed without a count", "", []step{plan, look("TM3"), recode, test}},
		{"a coding changed after a count", serious, []step{plan, look("TM1"), recode, test}},
		{"the same, before the plan", serious, []step{look("TM1"), recode, plan, test}},
		{"a count of a narrower code", serious, []step{plan, add("TM4 corrects=TM3", `{"broader":["TM1"]}`), look("TM3"), recode, test}},
		{"a coding added to a counted source", serious, []step{plan, look("TM1"), add("CD3", `{"source":"SR2","codes":["TM1"]}`), test}},
		{"the codebook changed", serious, []step{plan, look("TM1"), add("TM4 corrects=TM2", `{"broader":["TM1"]}`), test}},
		{"a new source coded", note, []step{plan, look("TM1"), newSource, test}},
		{"the same, and a correction that does not matter", note, []step{plan, look("TM1"), newSource, add("CD4 corrects=CD2", `{"source":"SR2","codes":["TM3"]}`), test}},
		{"a change that leaves the outcome", "", []step{plan, newSource, look("TM1"), add("CD4 corrects=CD2", `{"source":"SR2","codes":["TM3"]}`), test}},
		{"counted, and then planned", "PL1 serious answer_known", []step{newSource, look("TM1"), plan, test}},
		{"the plan's own script looked", serious, []step{add("PL1", `{}`), script("RN1", "-2", `{"label":"exploratory","command":["./peek"]}`), recode, script("RN2", "2", `{}`)}},
		{"a count before the plan's own script", note, []step{add("PL1", `{}`), look("TM1"), recode, script("RN2", "2", `{}`)}},
		{"coders' agreement measured, and codings reconciled", "", []step{plan, script("RN1", `[{"variable":"kappa","value":0.4}]`, pilot), recode, test}},
	} {
		t.Run(c.name, func(t *testing.T) {
			build := func() *study {
				s := newStudy("0.21")
				for n := 1; n <= 3; n++ {
					s.add(fmt.Sprint("TM", n), fmt.Sprintf(`{"term":"code %d","kind":"concept"}`, n))
					s.add(fmt.Sprint("SR", n), fmt.Sprintf(`{"files":[{"path":"post","hash":%q}]}`, canon.Sum(fmt.Append(nil, n))))
				}
				s.add("CD1", `{"source":"SR1","codes":["TM1"]}`)
				s.add("CD2", `{"source":"SR2","codes":["TM2"]}`)
				for _, step := range c.steps {
					step(s)
				}
				return s
			}
			whole := build()
			if found := concern.Find(whole.input()).All; summarise(found) != c.want {
				t.Errorf("got %q, want %q: %v", summarise(found), c.want, found)
			}
			for _, id := range event.IDs(whole.Main.Events) { // a published copy may withhold any
				s := build()
				s.Withhold("", id)
				concern.Find(s.input())
			}
		})
	}
}
