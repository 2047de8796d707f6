package export_test

import (
	"slices"
	"strings"
	"testing"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/export"
	"claimset/git-claimset/labtest"
)

func later(pairs ...string) *labtest.Lab { return add(labtest.Begin("0.22"), pairs...) }

const (
	estimation = `{"kind": "estimation", "question": "Q1", "hypotheses": null, "decision": null,
		"estimands": {"g": {"variable": "gain"}, "t": {"variable": "time"}, "m": {"variable": "memory"}}}`
	estimated = `{} => [{"variable": "gain", "value": 0.123456789, "unit": "s"},
		{"variable": "time", "value": 1, "conditions": {"n": 1}}, {"variable": "time", "value": 2, "conditions": {"n": 2}}]`
	formal = `{"decision": {"framework": "formal", "quantities": null}}`
	proved = `"rule": "supported"`
)

// repeatedTwice is a study in which PL1 is repeated by PL2, and that by PL3.
func repeatedTwice() *labtest.Lab {
	return later("PL1", `{}`, "RN1", `{} => [{"variable": "gain", "value": -1}]`, "ST1", `{"to": "not_supported"}`, "DV1", `{"text": "Wrong column."}`,
		"PL2", `{}`, "RN2", `{"plan": "PL2"}`, "ST2", `{"plan": "PL2", "evidence": ["RN2"]}`, "DV2", `{"plan": "PL2", "run": "RN2"}`,
		"PL3", `{}`, "RN3", `{"plan": "PL3"}`, "ST3", `{"plan": "PL3", "evidence": ["RN3"]}`,
		"DC1", `{"text": "A bug.", "void": {"plan": "PL1", "repeated_by": "PL2", "defects": ["DV1"]}}`,
		"DC2", `{"void": {"plan": "PL2", "repeated_by": "PL3", "defects": ["DV2"]}}`)
}

func TestLaterVersion(t *testing.T) {
	const work = `"work": {"target": "10.1/a", "id_type": "doi"}`
	for _, c := range []struct {
		name, version string
		lab           *labtest.Lab
		want          []string // pairs of a path and its JSON, which is "" if it must be absent
	}{
		{"nothing needs it", export.AsNeeded, tested(), []string{"schema_version", `"0.41"`, "contributors.1.credit_roles", ""}},
		{"credit", export.LaterVersion, tested("AP1 by AC2", `{"on_behalf_of": "AC1", "words": "Yes."}`), []string{
			"schema_version", `"0.44"`, "contributors.1.credit_roles", `["methodology"]`,
			"contributors.0.credit_roles", `["conceptualization","methodology","formal_analysis","supervision"]`,
		}},
		{"a missing diagnostic", export.AsNeeded, later("PL1", `{"diagnostics": ["builds"]}`, "RN1", `{}`, "ST1", `{}`), []string{
			"schema_version", `"0.44"`, "claims.0.test.flags", `["diagnostic_missing"]`,
		}},
		{"an estimate", export.AsNeeded, later("PL1", estimation, "RN1", estimated), []string{
			"claims.0.planning", `"planned_estimate"`, "claims.0.hypothesis", "", "claims.0.test", "",
			"claims.0.estimate", `{"estimands":{"g":{"variable":"gain"},"t":{"variable":"time","table":true},"m":{"variable":"memory"}},"runs":1,"lab_plan":"PL1","not_obtained":["m"]}`,
			"claims.0.support.0.results", `["E1.R1","E1.T1.r1","E1.T1.r2"]`, "evidence.0.results.0.value", `0.123456789`,
		}},
		{"an estimate without a unit", export.AsNeeded, later("PL1", estimation, "RN1", `{} => [{"variable": "gain", "value": 17182.4, "unit": "1"}]`), []string{
			"claims.0.statement", `"As planned in advance, \"gain\" is 17182; \"time\" was not obtained; \"memory\" was not obtained."`,
		}},
		{"an estimate in the old version", export.SchemaVersion, later("PL1", estimation, "RN1", estimated), []string{"claims", `[]`}},
		{"void plans", export.AsNeeded, repeatedTwice(), []string{
			"claims.0.test.lab_plan", `"PL3"`, "claims.1", "", "claims.0.limitations", `["L1","L2"]`,
			"limitations.0.category", `"deviation"`, "limitations.0.mitigation", `"partial"`, "paper.exploration.tests.total", `3`,
			"paper.exploration.not_claimed.0.outcome", `"not_supported"`, "paper.exploration.not_claimed.0.because", `"defective"`,
			"paper.exploration.not_claimed.0.into", `"C1"`, "paper.exploration.not_claimed.0.runs", `["RN1"]`,
			"paper.exploration.not_claimed.0.why", `"A bug. Wrong column."`, "paper.exploration.not_claimed.1.into", `"C1"`,
		}},
		{"premises", export.AsNeeded, study("H2", `{}`, "PL1", `{}`, "RN1", `{}`, "ST1", `{}`,
			"ST2", `{"target": "H2", "plan": null, "evidence": ["H1"], "rationale": "It follows."}`), []string{
			"claims.1.depends_on", `["C1"]`, "claims.1.support", `[{"kind":"argument","warrant":"W1"}]`,
			"warrants", `[{"id":"W1","reasoning":"deductive","text":"It follows.","premises":["C1"]}]`,
		}},
		{"a formal verdict given again", export.LaterVersion, study("PL1", formal, "RN1", `{}`, "ST1", `{`+proved+`}`,
			"PL2", formal, "RN2", `{"plan": "PL2"}`, "ST2", `{"plan": "PL2", "evidence": ["RN2"], `+proved+`}`), []string{
			"claims.0.test.lab_plan", `"PL2"`, "claims.1", "", "paper.exploration.not_claimed.0.because", `"reworded"`, "paper.exploration.not_claimed.0.into", `"C1"`,
		}},
		{"a formal verdict that was abandoned", export.LaterVersion, study("PL1", formal, "RN1", `{}`, "ST1", `{`+proved+`}`,
			"ST2", `{"plan": null, "to": "abandoned", "evidence": null, "rationale": "Too weak."}`), []string{
			"claims", `[]`, "paper.exploration.not_claimed.0.because", `"abandoned"`, "paper.exploration.not_claimed.0.why", `"Too weak."`,
		}},
		{"a literature review", export.AsNeeded, later("EX1", `{"name": "review"}`, "SE1", `{"source": "Scopus", "query": "cache", "results": 3}`,
			"SC1", `{`+work+`, "stage": "full_text", "decision": "include", "read": "full_text", "searches": ["SE1"]}`,
			"SC2", `{"work": {"target": "10.1/b", "id_type": "doi"}, "stage": "full_text", "decision": "exclude", "reason": "no data"}`,
			"XT1", `{`+work+`, "for": ["H1"], "locator": "p. 2", "text": "It saves time."}`, "ST1", `{"plan": null, "evidence": ["XT1"]}`), []string{
			"extensions", `{"review":"0.1"}`, "paper.ext.review.flags", `["searched_before_protocol"]`, "paper.ext.review.searches.0.results", `3`,
			"paper.ext.review.flow", `{"identified":3,"assessed":2,"excluded_full_text":{"no data":1},"included":1}`,
			"references.0.ext.review.lab_event", `"SC1"`, "references.1", "", "claims.0.novelty", `"synthesis"`,
			"claims.0.support", `[{"kind":"cited","reference":"B1","locator":"p. 2"}]`,
			"claims.0.ext.review.extracts", `[{"reference":"B1","locator":"p. 2","kind":"summary","text":"It saves time.","lab_event":"XT1"}]`,
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			x := build(t, verified(t, c.lab), export.Options{Version: c.version})
			draft := canon.Marshal(x.Draft)
			for pair := range slices.Chunk(c.want, 2) {
				if got := at(draft, pair[0]); string(got) != pair[1] {
					t.Errorf("%s = %s, want %s", pair[0], string(got), pair[1])
				}
			}
			if result := compare(t, x.Draft.Bytes(), x); !result.OK {
				t.Errorf("the draft does not pass its own check: %+v", result)
			}
		})
	}
}

func TestCheckOfLaterVersion(t *testing.T) {
	estimate, void := later("PL1", estimation, "RN1", estimated), repeatedTwice()
	for _, c := range []struct {
		lab                  *labtest.Lab
		old, edited, differs string
	}{
		{estimate, `As planned in advance`, `We found that`, ""},
		{estimate, `0.123456789`, `0.2`, "claims.C1.estimate.estimands.g"},
		{estimate, `,"not_obtained":["m"]`, ``, "claims.C1.estimate.not_obtained"},
		{estimate, `"claims":[`, `"claims":[],"dropped":[`, "claims"},
		{void, `"C1"`, `"C5"`, ""},
		{void, `A bug.`, `A detail.`, "paper.exploration.not_claimed.H1 under PL1.why"},
	} {
		x := build(t, verified(t, c.lab), export.Options{Version: export.AsNeeded})
		draft := string(canon.Marshal(x.Draft))
		var places []string
		for _, item := range compare(t, []byte(strings.ReplaceAll(draft, c.old, c.edited)), x).Differences {
			places = append(places, item.Where)
		}
		if !strings.Contains(draft, c.old) || strings.Join(places, " ") != c.differs {
			t.Errorf("with %s for %s, the differences are at %q, want %q", c.edited, c.old, places, c.differs)
		}
	}
}

func TestChecklistMergesRepeats(t *testing.T) {
	got := export.Checklist([]export.Item{
		{Where: "claims.C1.about", What: "give it", Group: export.Review},
		{Where: "paper.licence", What: "ask", Rule: "19", Group: export.Required},
		{Where: "claims.C2.about", What: "give it", Group: export.Review},
	})
	want := []string{"", "To complete it:", "  paper.licence: ask [rule 19]", "", "Then look over:", "  claims.C1.about (also C2): give it"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
