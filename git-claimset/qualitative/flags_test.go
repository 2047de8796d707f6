package qualitative_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/verify"
)

func TestFlags(t *testing.T) {
	type step func(*study)
	code := func(id string) step {
		return func(s *study) { s.add("coding", `{"source":"SR1","codes":[%q]}`, id) }
	}
	redefine := func(id string) step {
		return func(s *study) { s.add(id, "%s", s.Get(event.ID(id)).Raw) }
	}
	var (
		withdraw step = func(s *study) { s.add("CD1", `{"source":"SR1","withdrawn":true}`) }
		plan     step = func(s *study) { s.add("plan", "%s", s.plan(`{"codes":["TM1"]}`)) }
		openPlan step = func(s *study) { s.add("plan", "%s", planWith(`{"variable":"share"}`, "")) }
		run      step = func(s *study) { s.add("run", "%s", runWith(","+s.part("codings", `{"count":1}`))) }
		blindRun step = func(s *study) { s.add("run", "%s", runWith("")) }
	)
	const coded, changed = "coded_before_plan", "codebook_changed_after_plan"
	for _, c := range []struct {
		name  string
		steps []step
		want  string
	}{
		{"coded after the plan", []step{plan, code("TM1"), run}, ""},
		{"a narrower code came first", []step{code("TM2"), plan, run}, coded},
		{"an uncounted code came first", []step{code("TM3"), plan, run}, ""},
		{"any code came first, without counts", []step{code("TM3"), openPlan, run}, coded},
		{"withdrawn before the run", []step{code("TM1"), plan, withdraw, run}, ""},
		{"withdrawn after the run", []step{code("TM1"), plan, run, withdraw}, coded},
		{"the run read no codings", []step{code("TM1"), plan, redefine("TM1"), blindRun}, ""},
		{"a narrower code redefined", []step{plan, redefine("TM2"), run}, changed},
		{"an uncounted code redefined", []step{plan, code("TM3"), redefine("TM3"), run}, ""},
		{"a used code redefined, without counts", []step{openPlan, code("TM3"), redefine("TM3"), run}, changed},
		{"redefined outside the test", []step{redefine("TM1"), plan, run, redefine("TM2")}, ""},
		{"both", []step{code("TM1"), plan, redefine("TM1"), run}, coded + " " + changed},
	} {
		t.Run(c.name, func(t *testing.T) {
			inBothForms(t, func(t *testing.T, s *study) {
				for _, step := range c.steps {
					step(s)
				}
				if got := event.Join(s.Test("PL1").Flags(nil), " "); got != c.want {
					t.Errorf("flags are %q, want %q", got, c.want)
				}
			})
		})
	}
}

// This record is from when every record had the extension. It has no codings,
// so the extension must add neither an error nor a flag.
func TestRealRecord(t *testing.T) {
	dir := filepath.Join(os.Getenv("CLAIMSET_CORPUS"), "v0.15-feature-requests", "lab")
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		t.Skip("CLAIMSET_CORPUS does not name a folder of real records")
	}
	report, err := verify.Lab(os.DirFS(dir), verify.Options{NoFiles: true})
	if err != nil {
		t.Fatal(err)
	}
	for _, v := range report.Errors {
		t.Errorf("%s: %v", v.Event, v)
	}
	for plan, want := range map[event.ID]event.Standing{"PL3": event.Supported, "PL2": event.NotSupported} {
		test := report.Record.Test(plan)
		if got := test.Verdicts()[0].Result(); got != want {
			t.Errorf("%s is %s, want %s", plan, got, want)
		}
		if flags := test.Flags(nil); !slices.Equal(flags, []record.Flag{record.HoldoutUsed}) {
			t.Errorf("%s is flagged %v", plan, flags)
		}
	}
}
