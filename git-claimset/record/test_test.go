package record_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/labtest"
	"claimset/git-claimset/record"
)

// A step is an event's ID, a patch to its body, and for a run its results file.
type step [3]string

func recordOf(steps []step) *record.Record {
	l := labtest.Begin("0.21")
	for _, s := range steps {
		id, corrected, _ := strings.Cut(s[0], " corrects ")
		if h := (event.Header{ID: event.ID(id), Supersedes: event.ID(corrected)}); h.ID.Type() == event.TypeRun {
			l.Run(h, s[1], s[2])
		} else {
			l.Add(h, s[1])
		}
	}
	return record.Of(l.Main.Events)
}

// commits names each commit for the one file in which it differs from "base".
type commits struct{}

func (commits) RecordFolder() string { return "claimset/trial" }

func (commits) ChangedFiles(_, to string) ([]string, error) {
	if to == "lost" {
		return nil, errors.New("no such commit")
	}
	return []string{to}, nil
}

func TestFlags(t *testing.T) {
	const gain, zero = `[{"variable":"gain","value":2}]`, `[{"variable":"gain","value":0}]`
	const load = `{"variable":"load","value":7}`
	file := `[{"path":"data.txt","hash":"` + string(canon.Sum([]byte(labtest.SourceText))) + `"}]`
	plan, atBase, holdout := step{"PL1", `{}`}, step{"PL1", `{"code_version":"base"}`}, step{"PL1", `{"holdout":` + file + `}`}
	runAt := func(commit string) step { return step{"RN1", `{"code_version":"` + commit + `"}`} }
	reads := step{"RN1", `{"data":` + file + `}`}
	prompted := func(explored, planPatch, tested string) []step {
		return []step{
			{"RN1", `{"plan":null,"label":"exploratory"}`, explored}, {"H2 corrects H1", `{"origin":"from_exploration","prompted_by":["RS1"]}`},
			{"PL1", planPatch}, {"RN2", `{}`, tested},
		}
	}
	for name, c := range map[string]struct {
		steps []step
		want  record.Flag
	}{
		"same commit":             {[]step{atBase, runAt("base")}, ""},
		"code differs":            {[]step{atBase, runAt("fit.R")}, record.CodeChanged},
		"only the record differs": {[]step{atBase, runAt("claimset/trial/lab/lab.jsonl")}, ""},
		"another study differs":   {[]step{atBase, runAt("claimset/trial-2/lab/lab.jsonl")}, record.CodeChanged},
		"former folder differs":   {[]step{atBase, runAt("lab/lab.jsonl"), {"MV1", `{}`}}, ""},
		"moved code differs":      {[]step{atBase, runAt("fit.R"), {"MV1", `{"moved":[{"from":"fit.R","to":"code/fit.R"}]}`}}, record.CodeChanged},
		"commit is lost":          {[]step{atBase, runAt("lost")}, record.CodeChanged},
		"dirty plan":              {[]step{{"PL1", `{"dirty":true}`}, {"RN1", `{}`}}, record.CodeChanged},
		"dirty run":               {[]step{plan, {"RN1", `{"dirty":true}`}}, record.CodeChanged},
		"not decided":             {[]step{{"PL1", `{"dirty":true,"runs":2}`}, {"RN1", `{}`}}, ""},

		"holdout read by the test": {[]step{holdout, reads}, ""},
		"holdout read again":       {[]step{holdout, reads, {"RN2", `{"label":"exploratory","data":` + file + `}`}}, record.HoldoutUsed},

		"same number":           {prompted(gain, `{}`, gain), record.ReproducesPrompting},
		"same number as float":  {prompted(gain, `{}`, `[{"variable":"gain","value":2.0}]`), record.ReproducesPrompting},
		"other conditions":      {prompted(gain, `{}`, `[{"variable":"gain","value":2,"conditions":{"seed":2}}]`), ""},
		"zero":                  {prompted(zero, `{}`, zero), ""},
		"number the rule skips": {prompted(load, `{}`, load), ""},
		"any under text rules":  {prompted(load, `{"decision":{"quantities":null}}`, load), record.ReproducesPrompting},

		"source before plan":    {[]step{{"SR1", `{}`}, plan, reads}, ""},
		"source only corrected": {[]step{{"SR1", `{}`}, plan, {"SR2 corrects SR1", `{}`}, reads}, ""},
		"source after plan":     {[]step{plan, {"SR1", `{}`}, reads}, record.SourcesCaptured},
	} {
		if got := event.Join(recordOf(c.steps).Test("PL1").Flags(commits{}), " "); got != string(c.want) {
			t.Errorf("%s: flags %q, want %q", name, got, c.want)
		}
	}
}

func TestWarnings(t *testing.T) {
	opening := []step{
		{"TM1", `{}`}, {"TM2", `{"term":"error"}`}, {"TM3", `{"kind":"concept"}`}, {"NT1", `{}`},
		{"H2", `{"origin":"from_exploration","prompted_by":["NT1"]}`},
		{"H3", `{"about":{"subject":"TM3","relation":"lowers","object":"TM2"}}`},
	}
	const agreed = `"choices":[{"what":"size","choice":"200","source":"brief"}]`
	plan := func(members string) step { return step{"PL1", `{"setup":{"lens":["TM1"]},` + agreed + members + `}`} }
	const trim, excludes = `,"decision":{"parameters":{"Trim_share":0.1}}`, `,"exclusions":[{"name":"cold start","rule":"the first build"}]`
	for _, c := range []struct {
		steps []step
		want  string
	}{
		{[]step{plan(``), {"RN1", `{}`}}, ""},
		{[]step{{"PL1", `{` + agreed + `}`}}, "no setup"},
		{[]step{{"PL1", `{"setup":{"lens":["TM1"]}}`}}, ""}, // a person need list no choices
		{[]step{plan(`,"hypotheses":["H2"]`)}, "no new_data"},
		{[]step{plan(`,"hypotheses":["H2"],"new_data":"Later builds."`)}, ""},
		{[]step{plan(`,"hypotheses":["H3"]`)}, "H3 is about TM2 (error)"},
		{[]step{plan(trim)}, "Trim_share looks like an exclusion"},
		{[]step{plan(`,"decision":{"parameters":{"bandwidth":2}}`)}, ""},
		{[]step{plan(trim + excludes), {"RN1", `{}`}}, `exclusion "cold start"`},
		{[]step{plan(excludes), {"RN1", `{}`, `[{"variable":"builds excluded","value":1}]`}}, ""},
		{[]step{{"PL2", `{}`}, {"RN1", `{"plan":"PL2"}`}, plan(``), {"RN2", `{}`}}, "RN1, under PL2, had the same command"},
		{[]step{{"PL2", `{}`}, {"RN1", `{"plan":"PL2"}`}, plan(``), {"RN2", `{"seeds":[2]}`}}, ""},
		{[]step{plan(``), {"RN1", `{"label":"exploratory"}`}, {"RN2", `{}`}}, "may have been seen before"},
		{[]step{plan(``), {"RN1", `{"exit_status":"failed","exit_code":1}`}}, "it counts all the same"},
		{[]step{plan(``), {"RN1", `{}`, `[{"variable":"gain","value":1.0}]`}}, "digits = NA"},
	} {
		r := recordOf(slices.Concat(opening, c.steps))
		test := r.Test("PL1")
		got := append(r.PlanWarnings(test.Plan, test.Version.By), test.Warnings()...)
		if len(got) != min(len(c.want), 1) || !strings.Contains(strings.Join(got, ""), c.want) {
			t.Errorf("%v: warnings %q, want one about %q", c.steps, got, c.want)
		}
	}
}
