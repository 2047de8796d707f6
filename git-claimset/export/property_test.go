package export_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/export"
	"claimset/git-claimset/labtest"
	"claimset/git-claimset/verify"
)

// A generator draws studies from few words, so that results collide in every
// way that a draft could blur: across runs, in case, through versions of a
// term, in a condition called run or statistic, and within rounding of a threshold.
type generator struct {
	*rand.Rand
	lab  *labtest.Lab
	runs int
}

func pick[T any](g *generator, from ...T) T { return from[g.IntN(len(from))] }

// subject draws a variable with conditions, as members of an object.
func (g *generator) subject() string {
	var conditions []string
	for _, choices := range [][]string{
		{`"policy": "TM2"`, `"policy": "TM3"`, `"policy": "lru"`, `"policy": 1`, `"policy": 1.0`},
		{`"level": 0.9`, `"level": 0.95`}, {`"statistic": "mean"`, `"statistic": "max"`}, {`"run": 1`, `"run": "RN1"`},
	} {
		if g.IntN(len(conditions)+2) == 0 {
			conditions = append(conditions, pick(g, choices...))
		}
	}
	return fmt.Sprintf(`"variable": %q, "conditions": {%s}`, pick(g, "gain", "Gain", "loss", "time", "size"), strings.Join(conditions, ", "))
}

// run adds a run that reports most of subjects, and a little else.
func (g *generator) run(patch string, subjects []string) event.ID {
	var entries []string
	for _, subject := range append(slices.Clone(subjects), g.subject(), g.subject()) {
		if g.IntN(20) > 0 {
			entries = append(entries, fmt.Sprintf(`{%s, "value": %s%s}`, subject, pick(g, "1.00001", "0.99999", "1", "0", "12345.678", "-3.5"),
				pick(g, "", "", "", `, "unit": "ms"`, `, "statistic": "median"`, `, "interval": {"lower": 1.00002, "upper": 2}`)))
		}
	}
	g.runs++
	return g.lab.Run(event.Header{ID: event.ID(fmt.Sprint("RN", g.runs))}, patch, "["+strings.Join(entries, ", ")+"]").ID
}

func (g *generator) test(n int) {
	plan, runs, subjects := event.ID(fmt.Sprint("PL", n)), pick(g, 1, 1, 2, 3), []string{g.subject(), g.subject()}
	quantity := func(subject string) string {
		if runs > 1 {
			subject += fmt.Sprintf(`, "run": %d`, 1+g.IntN(runs))
		}
		return "{" + subject + pick(g, "", "", "", "", "", `, "statistic": "median"`, `, "field": "interval.lower"`) + "}"
	}
	rule := func() string {
		left := pick(g, "a", "b", "a - b + 1", "a / b", "limit")
		return fmt.Sprintf(`"supported": "%s > limit", "not_supported": "%s <= limit"`, left, left)
	}
	rules := pick(g, rule(), fmt.Sprintf(`"supported": null, "not_supported": null, "rules": {"H1": {%s}, "H2": {%s}}`, rule(), rule()))

	earlier := g.run(`{"plan": null, "label": "exploratory"}`, subjects)
	g.lab.Add(event.Header{ID: plan}, fmt.Sprintf(`{"hypotheses": ["H1", "H2"], "runs": %d,
		"decision": {"parameters": {"limit": 1}, "quantities": {"g": null, "a": %s, "b": %s}, %s}}`, runs, quantity(subjects[0]), quantity(subjects[1]), rules))
	for range runs {
		g.run(fmt.Sprintf(`{"plan": %q}`, plan), subjects)
	}
	r := g.lab.View("")
	t := r.Test(plan)
	for i, v := range t.Verdicts() {
		cited := pick(g, t.Evidence(v), event.IDs(t.Runs), event.IDs(t.Runs[runs-1:]))
		cited = append(cited, pick(g, nil, []event.ID{earlier}, event.IDs(r.Results(earlier)))...)
		g.lab.Add(event.Header{ID: event.ID(fmt.Sprint("ST", 2*n-1+i))},
			string(canon.Marshal(event.Status{Target: v.Hypothesis, To: v.Outcome, Rationale: "By the rule.", Evidence: cited, Plan: plan})))
	}
}

func generate(seed uint64) *labtest.Lab {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), lab: labtest.Begin("0.21")}
	add(g.lab, "TM1", `{}`, "TM2", `{"term": "LFU", "kind": "method"}`, "H2", `{}`)
	g.lab.Add(event.Header{ID: "TM3", Supersedes: "TM2"}, `{"term": "LFU cache", "kind": "method"}`)
	g.test(1)
	g.test(2)
	return g.lab
}

// recomputes checks that a reader of the draft gets each recorded verdict from
// the recorded numbers, and returns the verdicts.
func recomputes(t *testing.T, verified *verify.Report, x *export.Export) (verdicts []string) {
	t.Helper()
	draft := read(x.Draft.Bytes())
	for _, c := range draft.Claims {
		test := verified.Record.Test(event.ID(c.Test.LabPlan))
		recorded := event.As[event.Status](test.Verdict(event.ID(c.Hypothesis.LabEvent)).Recorded).To
		outcome, bound := draft.decide(c)
		if outcome != string(recorded) || c.Hypothesis.Outcome != outcome {
			t.Fatalf("%v under %s: recorded as %s, but recomputed as %s from %s", c.Hypothesis, c.Test.LabPlan, recorded, outcome, x.Draft.Bytes())
		}
		for _, b := range test.Bindings() {
			want, isBound := b.Value.Float()
			got, wasRead := bound[b.Name]
			if _, stated := c.Test.Quantities[b.Name]; stated && (got != want || wasRead != isBound) {
				t.Fatalf("%s of %s is %q in the record, but %v in %s", b.Name, c.Test.LabPlan, b.Value, got, x.Draft.Bytes())
			}
		}
		verdicts = append(verdicts, outcome)
	}
	return verdicts
}

func TestGeneratedStudiesRecompute(t *testing.T) {
	const studies = 200
	outcomes := map[string]int{}
	for seed := range uint64(studies) {
		verified := verified(t, generate(seed))
		x := build(t, verified, export.Options{})
		for _, outcome := range recomputes(t, verified, x) {
			outcomes[outcome]++
		}
		for _, c := range x.Draft.Claims {
			broken := slices.ContainsFunc(x.Completion, func(i export.Item) bool { return i.Where == "claims."+c.ID+".test" && i.Rule != "" })
			if broken && c.Hypothesis.Outcome != event.Inconclusive {
				t.Fatalf("seed %d: the conclusive %s breaks a rule: %v", seed, c.ID, x.Completion)
			}
		}
		if result := compare(t, x.Draft.Bytes(), x); !result.OK || result.Claims != 4 {
			t.Fatalf("seed %d: the draft does not pass its own check: %+v", seed, result)
		}
		if again := build(t, verified, export.Options{}); !slices.Equal(again.Draft.Bytes(), x.Draft.Bytes()) {
			t.Fatalf("seed %d: a second export differs", seed)
		}
	}
	for _, outcome := range []string{"supported", "not_supported", "inconclusive"} {
		if outcomes[outcome] < studies/4 {
			t.Errorf("too few tests were %s for the property to mean much: %v", outcome, outcomes)
		}
	}
}

func TestRealRecordRecomputes(t *testing.T) {
	corpus := os.Getenv("CLAIMSET_CORPUS")
	if corpus == "" {
		t.Skip("CLAIMSET_CORPUS does not name a folder of real records")
	}
	verified, err := verify.Lab(os.DirFS(filepath.Join(corpus, "v0.15-feature-requests", "lab")), verify.Options{NoFiles: true})
	if err != nil {
		t.Fatal(err)
	}
	if got := recomputes(t, verified, build(t, verified, export.Options{})); !slices.Equal(got, []string{"supported", "not_supported"}) {
		t.Errorf("verdicts = %v", got)
	}
}
