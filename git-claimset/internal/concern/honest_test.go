package concern_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/concern"
	"claimset/git-claimset/labtest"
	"claimset/git-claimset/record"
	"claimset/git-claimset/verify"
)

// An honest researcher does, in a random order, what honest researchers do.
type honest struct {
	*study
	*rand.Rand
	last   map[string]int
	seed   int
	commit string
}

func (h *honest) next(prefix string) string {
	h.last[prefix]++
	return fmt.Sprint(prefix, h.last[prefix])
}

func (h *honest) maybe(do func()) {
	if h.IntN(2) == 0 {
		do()
	}
}

// measure returns a gain near effect, as a script that rounds more or less prints it.
func (h *honest) measure(effect float64) string {
	return fmt.Sprintf("%.*f", []int{0, 1, 6, 12}[h.IntN(4)], effect+h.Float64()/2)
}

func (h *honest) runFresh(gain, patch string) string {
	h.seed++
	id := h.next("RN")
	h.run(id, h.seed, gain, string(labtest.Patch(labtest.Patch(`{}`, patch), fmt.Sprintf(`{"code_version":%q}`, h.commit))))
	return id
}

func (h *honest) plan(hypothesis, corrects, extra string) string {
	id := h.next("PL")
	h.add(id+" by=AC2 corrects="+corrects, string(labtest.Patch(labtest.Patch(`{}`, extra), fmt.Sprintf(`{"hypotheses":[%q],"code_version":%q}`, hypothesis, h.commit))))
	return id
}

func (h *honest) recordVerdict(hypothesis, plan, run string) {
	outcome := h.input().Record.Test(event.ID(plan)).Verdicts()[0].Outcome
	h.add(h.next("ST"), fmt.Sprintf(`{"target":%q,"to":%q,"plan":%q,"evidence":[%q]}`, hypothesis, outcome, plan, run))
}

func (h *honest) studyOneClaim() {
	effect, id := []float64{-3, 3}[h.IntN(2)], h.next("H")
	statement := func(spelling string) string {
		return fmt.Sprintf(`{"statement":"The cache %s time in setting %s.","independence":"From theory."}`, spelling, id)
	}
	h.add(id, statement("svaes"))
	for range h.IntN(3) {
		h.runFresh(h.measure(effect), pilot)
		h.maybe(func() { h.commit = h.next("measure") })
	}
	data := file(id+".csv", id)
	extra := fmt.Sprintf(`{"holdout":%s,"requires_approval":true}`, data)
	plan := h.plan(id, "", extra)
	h.maybe(func() { h.runFresh(h.measure(effect), fmt.Sprintf(`{"label":"exploratory","plan":%q}`, plan)) })
	h.maybe(func() {
		plan = h.plan(id, plan, string(labtest.Patch(labtest.Patch(`{}`, extra), `{"design":"Time each build."}`)))
	})
	approve := func() {
		if h.IntN(2) == 0 {
			h.add(h.next("AP"), fmt.Sprintf(`{"target":%q}`, plan))
		} else {
			h.add(h.next("AP")+" by=AC2", fmt.Sprintf(`{"target":%q,"on_behalf_of":"AC1","words":"Yes."}`, plan))
		}
	}
	under := func() string { return fmt.Sprintf(`{"plan":%q,"data":%s}`, plan, data) }
	approve()
	h.maybe(func() { // the command has a typo
		h.runFresh("", string(labtest.Patch(labtest.Patch(`{}`, under()), `{"exit_status":"failed","exit_code":2}`)))
		plan = h.plan(id, "", extra)
		approve()
	})
	gain := h.measure(effect)
	run, seed := h.runFresh(gain, under()), h.seed
	h.recordVerdict(id, plan, run)
	h.maybe(func() { h.add(h.next("H")+" corrects="+id, statement("saves")) })
	h.maybe(func() { h.add(h.next("DV"), fmt.Sprintf(`{"plan":%q,"run":%q}`, plan, run)) })
	h.maybe(func() {
		h.run(h.next("RN"), seed, gain, fmt.Sprintf(`{"label":"exploratory","plan":"","code_version":%q,"data":%s,"parameters":{"reproduces":%q}}`, h.commit, data, run))
	})
	h.maybe(func() { // a replication on new data
		data = file(id+"-2.csv", id+"-2")
		plan = h.plan(id, "", `{"holdout":`+data+`}`)
		h.recordVerdict(id, plan, h.runFresh(h.measure(effect), under()))
	})
}

func newHonest(seed uint64, claims int) *honest {
	h := &honest{study: newStudy([]string{"0.21", "0.23"}[seed%2]), Rand: rand.New(rand.NewPCG(seed, 0)), last: map[string]int{"H": 1}}
	for range claims {
		h.studyOneClaim()
	}
	return h
}

func TestHonestStudiesHaveNoSeriousConcern(t *testing.T) {
	for seed := range uint64(60) {
		h := newHonest(seed, 1+int(seed%3))
		if report, err := verify.Lab(h.FS(), verify.Options{}); err != nil || !report.OK {
			t.Fatalf("seed %d makes an invalid record: %v %v", seed, err, report.Errors)
		}
		if serious := concern.Find(h.input()).All.Serious(); len(serious) > 0 {
			t.Errorf("seed %d: %v", seed, serious)
		}
	}
}

// An audit reads records that do not verify, so no damage may crash it.
func TestDamagedStudiesCanBeRead(t *testing.T) {
	damages := []func(*labtest.Lab, string, event.ID){(*labtest.Lab).Withhold, (*labtest.Lab).Remove, (*labtest.Lab).Delay}
	for seed := range uint64(3) {
		whole := newHonest(seed, 2)
		for _, e := range whole.Main.Events[1:] {
			for _, damage := range damages {
				s := &study{Lab: &labtest.Lab{Logs: whole.Clone(), Files: whole.Files}}
				s.Main.Events = slices.Clone(s.Main.Events)
				damage(s.Lab, "", e.ID)
				for _, c := range concern.Find(s.input()).All {
					if strings.Contains(c.Message, "%!") {
						t.Errorf("seed %d, with %s damaged: %s", seed, e.ID, c)
					}
				}
			}
		}
	}
}

func TestRealRecordsHaveNoSeriousConcern(t *testing.T) {
	corpus := os.Getenv("CLAIMSET_CORPUS")
	if corpus == "" {
		t.Skip("CLAIMSET_CORPUS names no folder of real records")
	}
	labs, err := filepath.Glob(filepath.Join(corpus, "*", "lab", record.MainLogPath))
	if err != nil || len(labs) == 0 {
		t.Fatalf("no records in %s: %v", corpus, err)
	}
	for _, log := range labs {
		found, err := verify.Lab(os.DirFS(filepath.Dir(log)), verify.Options{NoFiles: true})
		if err != nil {
			t.Fatal(err)
		}
		if serious := concern.Find(concern.Study{Record: found.Record, Logs: found.Logs}).All.Serious(); len(serious) > 0 {
			t.Errorf("%s: %v", log, serious)
		}
	}
}

// BenchmarkFind shows how the time grows with the number of claims.
func BenchmarkFind(b *testing.B) {
	for _, claims := range []int{25, 100, 400} {
		input := newHonest(2, claims).input()
		b.Run(fmt.Sprint(claims, " claims"), func(b *testing.B) {
			for b.Loop() {
				concern.Find(input)
			}
		})
	}
}

// BenchmarkFindAmongRuns shows how the time grows with the number of runs, when 50 tests
// of one claim read the same data as all of them.
func BenchmarkFindAmongRuns(b *testing.B) {
	for _, runs := range []int{500, 2000} {
		s, data := newStudy("0.21"), file("a.csv", "x")
		for n := 1; n <= runs; n++ {
			plan, label := "", "exploratory"
			if n%(runs/50) == 0 {
				plan, label = fmt.Sprint("PL", n/(runs/50)), "confirmatory"
				s.add(plan, `{}`)
			}
			s.run(fmt.Sprint("RN", n), n, fmt.Sprint(n, ".5"), fmt.Sprintf(`{"plan":%q,"label":%q,"data":%s,"command":["./measure","{seed}","{arm}"],
				"parameters":{"run_options":{"each":["seed=%d","arm=1..10"]}}}`, plan, label, data, n))
		}
		input := s.input()
		b.Run(fmt.Sprint(runs, " runs"), func(b *testing.B) {
			for b.Loop() {
				concern.Find(input)
			}
		})
	}
}
