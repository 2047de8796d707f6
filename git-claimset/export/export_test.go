package export_test

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/export"
	"claimset/git-claimset/labtest"
	"claimset/git-claimset/literature"
	"claimset/git-claimset/record"
	"claimset/git-claimset/verify"
)

// add forges events from pairs of an ID and a patch. An ID may be followed by
// its writer, and a run's patch by " => " and its results file.
func add(l *labtest.Lab, pairs ...string) *labtest.Lab {
	for pair := range slices.Chunk(pairs, 2) {
		id, by, _ := strings.Cut(pair[0], " by ")
		h := event.Header{ID: event.ID(id), By: event.ID(by)}
		switch patch, results, _ := strings.Cut(pair[1], " => "); {
		case id == "withhold":
			l.Withhold("", event.ID(patch))
		case id == "anchor":
			l.Anchor()
		case h.ID.Type() == event.TypeRun:
			l.Run(h, patch, cmp.Or(results, `[{"variable": "gain", "value": 2}]`))
		case h.ID.Type() == event.TypeSource:
			l.Source(h, patch)
		default:
			l.Add(h, patch)
		}
	}
	return l
}

func study(pairs ...string) *labtest.Lab { return add(labtest.Begin("0.21"), pairs...) }

// tested is a study in which PL1 supports H1, with more events after that.
func tested(more ...string) *labtest.Lab {
	return add(study("TM1", `{}`, "PL1 by AC2", `{"setup": {"lens": ["TM1"]}}`, "RN1", `{}`, "ST1", `{}`), more...)
}

// explored is a study in which H1 is refuted by a run with these results.
func explored(results string) *labtest.Lab {
	return study("RN1", `{"plan": null, "label": "exploratory"} => `+results, "ST1", `{"plan": null, "to": "not_supported"}`)
}

func verified(t *testing.T, l *labtest.Lab) *verify.Report {
	t.Helper()
	report, err := verify.Lab(l.FS(), verify.Options{})
	if err != nil || !report.OK {
		t.Fatalf("the forged record does not verify: %v %v", err, report.Errors)
	}
	return report
}

func build(t *testing.T, verified *verify.Report, o export.Options) *export.Export {
	t.Helper()
	o.LabPath, o.Tool = "lab", "the tool"
	x, err := export.Build(verified, o)
	if err != nil {
		t.Fatal(err)
	}
	return x
}

func compare(t *testing.T, file []byte, fresh *export.Export) export.Comparison {
	t.Helper()
	completed, err := export.Read(file)
	if err != nil {
		t.Fatal(err)
	}
	return completed.Compare(&fresh.Draft)
}

// at returns the value at a path such as claims.0.test.
func at(v canon.Value, path string) canon.Value {
	for key := range strings.SplitSeq(path, ".") {
		if i, err := strconv.Atoi(key); err != nil {
			v = v.Get(key)
		} else if items := slices.Collect(v.Items()); i < len(items) {
			v = items[i]
		} else {
			return ""
		}
	}
	return v
}

func TestMapping(t *testing.T) {
	const coded = `{"term": "speed", "kind": "concept", "ext": {"qualitative": {"code": {"include": "Speed is named."}}}}`
	for _, c := range []struct {
		name  string
		lab   *labtest.Lab
		paper string
		want  []string // pairs of a path and its JSON, which is "" if it must be absent
	}{
		{"a planned test", tested(), "", []string{
			"claims.0.hypothesis", `{"lab_event":"H1","outcome":"supported"}`, "claims.0.planning", `"confirmatory"`,
			"claims.0.planned_at", `"2026-10-15T10:00:06Z"`, "claims.0.planned_at_anchor", `"none"`,
			"claims.0.test", `{"framework":"deterministic","quantities":{"g":{"variable":"D1"}},"supported":"g > 1","not_supported":"g < 0","verdict":"computed","runs":1,"lab_plan":"PL1"}`,
			"claims.0.support", `[{"kind":"empirical_quant","evidence":"E1","results":["E1.R1"]}]`,
			"evidence.0.setup", `{"lens":["D1"]}`, "evidence.0.artefacts", `["A1"]`, "paper.exploration.lab_record", `"A2"`,
			"contributors.0.positions", `["contributor"]`, "contributors.1.positions", `["author"]`, "models.0.accessed", `"2026-10-15"`,
			"warrants", `[]`, "references", "", "extensions", "",
		}},
		{"an anchor before the run", study("PL1", `{}`, "anchor", "", "RN1", `{}`, "ST1", `{}`), "", []string{"claims.0.planned_at_anchor", `"git_remote"`}},
		{"an anchor after the run", tested("anchor", ""), "", []string{"claims.0.planned_at_anchor", `"none"`}},
		{"a deviation", tested("DV1", `{}`), "", []string{
			"claims.0.planning", `"confirmatory_with_deviations"`, "claims.0.limitations", `["L1"]`, "limitations.0.affects", `["C1"]`,
		}},
		{"checks", tested("AC3", `{}`, "CK1 by AC3", `{"target": "RS1"}`, "CK2 by AC2", `{}`), "", []string{
			"claims.0.checks", `[{"by":"P3","outcome":"confirmed","extent":"full"}]`,
			"contributors.2.ai_tasks", `[{"task":"review","extent":"full"}]`, "models.1", "",
		}},
		{"assumptions", tested("RN2", `{"plan": null, "label": "exploratory"}`,
			"AS1", `{"check": "tested", "check_evidence": "RS1"}`, "AS2", `{"check": "tested", "check_evidence": "RN2"}`), "", []string{
			"claims.1.check_evidence", `"E1"`, "claims.1.novelty", "", "claims.2.check_evidence", `"E2"`, "evidence.1.lab_runs", `["RN2"]`,
		}},
		{"text rules", study("PL1", `{"decision": {"quantities": null}}`, "RN1", `{}`, "ST1", `{"rule": "neither", "to": "inconclusive"}`), "", []string{
			"claims.0.test.verdict", `"judged"`, "paper.exploration.tests", `{"total":1,"supported":0,"not_supported":0,"inconclusive":1}`,
		}},
		{"papers", tested("Q2", `{}`, "H2", `{"question": "Q2"}`, "PA1", `{}`, "PA2", `{"name": "other", "questions": ["Q2"], "title": "T"}`), "other", []string{
			"claims", `[]`, "paper.title", `"T"`, "paper.exploration.hypotheses.open", `1`, "paper.exploration.tests.total", `0`,
			"paper.exploration.covers.lab.tests.total", `1`, "paper.exploration.covers.other_papers", `[{"name":"caching","questions":["Q1"]}]`,
			"paper.exploration.runs.total", `1`, "artefacts.1", "",
		}},
		{"tables", explored(`[
			{"variable": "cover", "value": 0.912345, "conditions": {"n": 10, "set": "a", "Nominal_Level": 0.9}},
			{"variable": "cover", "value": 12345, "conditions": {"n": 20, "set": "a", "Nominal_Level": 0.95}},
			{"variable": "time", "value": 12345.678, "unit": "s", "conditions": {"n": 10, "set": "a", "statistic": "max"}},
			{"variable": "bias", "value": 0.123456, "interval": {"lower": 0.111111, "upper": 1}, "conditions": {"n": 10, "set": "a"}},
			{"variable": "alone", "value": 1.7976931348623157e308}]`), "", []string{
			"claims.0.planning", `"exploratory"`, "claims.0.support.0.results", `["E1.T1","E1.R1","E1.R2"]`,
			"evidence.0.tables.0.conditions", `{"set":"a"}`, "evidence.0.tables.0.row_labels", `["n"]`, "evidence.0.tables.0.units", `[null,null,"s"]`,
			"evidence.0.tables.0.columns.0", `{"variable":"cover","conditions":{"Nominal_Level":0.9}}`, "evidence.0.tables.0.columns.2", `{"variable":"time","statistic":"max"}`,
			"evidence.0.tables.0.rows", `[{"id":"r1","label":[10],"values":[0.9123,null,12350.0]},{"id":"r2","label":[20],"values":[null,12345,null]}]`,
			"evidence.0.results.0.value", `0.1235`, "evidence.0.results.0.interval.lower", `0.111111`, "evidence.0.results.1.value", `1.7976931348623157e+308`,
		}},
		{"two runs in one cell", study("RN1", `{"plan": null, "label": "exploratory"}`, "RN2", `{"plan": null, "label": "exploratory"}`,
			"ST1", `{"plan": null, "evidence": ["RS2", "RS1"]}`), "", []string{
			"evidence.0.tables.0.row_labels", `["run"]`, "claims.0.support.0.results", `["E1.T1.r2","E1.T1.r1"]`,
		}},
		{"columns that differ only in unit", explored(`[{"variable": "t", "value": 1, "unit": "s", "conditions": {"n": 1}},
			{"variable": "t", "value": 1, "unit": "ms", "conditions": {"n": 2}}]`), "", []string{"evidence.0.tables", "", "evidence.0.results.1.unit", `"ms"`}},
		{"sources", study("AR1", `{}`, "SR1", `{}`, "SR2", `{"visibility": "private", "uri": "https://example.org/t", "rights": {"holder": "third_party"}}`), "", []string{
			"artefacts.0.uri", `"gain.svg"`, "artefacts.1.uri", `"lab/sources/SR1/original.txt"`, "artefacts.2.uri", `"https://example.org/t"`,
			"artefacts.2.availability.level", `"author_only"`, "artefacts.2.reference", `"B1"`,
			"references", `[{"id":"B1","target":"https://example.org/t","id_type":"url"}]`,
		}},
		{"codings", study("EX1", `{}`, "TM1", coded, "SR1", `{}`, "SR2", `{}`, "CD1", `{"source": "SR2", "none_apply": true}`,
			"CD2", `{"source": "SR1", "codes": ["TM1"], "quote": {"exact": "cache", "prefix": "", "suffix": "", "start": 4, "end": 9}}`,
			"PL1", `{"decision": {"quantities": {"g": {"variable": "count: g"}}}, "ext": {"qualitative": {"counts": {"g": {"codes": ["TM1"]}}}}}`,
			"RN1", `{"ext": {"qualitative": {"codings": {"path": "codings.json", "hash": "`+string(canon.EmptyHash)+`", "count": 2}}}} => [{"variable": "count: g", "value": 2}]`,
			"ST1", `{}`), "", []string{
			"extensions", `{"qualitative":"0.1"}`, "definitions.0.ext.qualitative.code.include", `"Speed is named."`,
			"claims.0.ext.qualitative", `{"counts":{"g":{"codes":["D1"]}},"test_flags":["coded_before_plan"]}`, "claims.0.test.flags", "",
			"claims.0.support.0.kind", `"empirical_qual"`, "evidence.0.design", "", "evidence.0.n_participants_or_cases", `2`,
			"evidence.0.results.1", `{"id":"R2","variable":"D1","value":{"text":"cache","locator":{"artefact":"A1","start":4,"end":9,"lab_event":"CD2"}}}`,
			"limitations.0.category", `"measurement"`,
		}},
		{"a withheld plan", tested("withhold", "PL1"), "", []string{"claims.0.planning", `"confirmatory"`, "claims.0.test", "", "evidence.0.setup", ""}},
		{"a withheld run", tested("withhold", "RN1"), "", []string{
			"claims.0.test.lab_plan", `"PL1"`, "evidence.0.lab_runs", `["RN1"]`, "paper.exploration.runs.exploratory", `1`,
			"artefacts.1.withheld_events", `[{"event":"RN1","reason":"personal_data"}]`,
		}},
		{"a withheld status", tested("withhold", "ST1"), "", []string{"claims.0.hypothesis.outcome", `"supported"`}},
		{"a withheld actor", tested("withhold", "AC1"), "", []string{"paper.contribution_record", `"partial"`, "contributors.1", ""}},
		{"before decision rules", add(labtest.Begin("0.4"), "PL1", `{"decision": null, "criterion": "It is faster."}`, "RN1", `{}`, "ST1", `{"plan": null}`), "", []string{
			"claims.0.planning", `"confirmatory"`, "claims.0.test", "", "evidence.0.results.0.variable", `"gain"`,
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			draft := canon.Marshal(build(t, verified(t, c.lab), export.Options{Paper: c.paper}).Draft)
			for pair := range slices.Chunk(c.want, 2) {
				if got := at(draft, pair[0]); string(got) != pair[1] {
					t.Errorf("%s = %s, want %s", pair[0], string(got), pair[1])
				}
			}
		})
	}
}

func TestClaimKeepsTheWordsThatWereTested(t *testing.T) {
	l := study("TM1", `{}`, "H2", `{"statement": "[[TM1:Gain]] is high.", "about": {"subject": "TM1", "relation": "is high"}}`,
		"PL1", `{"hypotheses": ["H2"]}`, "RN1", `{}`, "ST1", `{"target": "H2"}`)
	l.Add(event.Header{ID: "H3", Supersedes: "H2"}, `{"statement": "Something easier."}`)
	c := build(t, verified(t, l), export.Options{}).Draft.Claims[0]
	const about = `{"subject":"D1","relation":"is high","object":null,"comparator":null,"conditions":[]}`
	if c.Statement != "[[D1:Gain]] is high." || c.Hypothesis.LabEvent != "H2" || canon.Marshal(c.About) != about {
		t.Errorf("the claim is %s", canon.Marshal(c))
	}
}

func TestBrokenRulesAreListed(t *testing.T) {
	broken := func(l *labtest.Lab) (found []string) {
		for _, item := range build(t, verified(t, l), export.Options{}).Completion {
			if item.Rule != "" {
				found = append(found, item.Rule+" "+item.Where)
			}
		}
		return found
	}
	always := []string{"19 paper.licence", "16 contributors"}
	if got := broken(tested()); !slices.Equal(got, always) {
		t.Errorf("a sound study breaks %v", got)
	}
	inconclusive := func(rule, results string) *labtest.Lab {
		return study("PL1", `{"decision": {"supported": "`+rule+`"}}`, "RN1", `{} => `+results, "ST1", `{"to": "inconclusive"}`)
	}
	cycle := study("TM1", `{}`, "TM2", `{"term": "b", "broader": ["TM1"]}`)
	cycle.Add(event.Header{ID: "TM3", Supersedes: "TM1"}, `{"broader": ["TM2"]}`)
	short := study()
	short.Edit("", event.InitID, `{"study": "s"}`, nil)
	for want, l := range map[string]*labtest.Lab{
		"1 claims.C1.statement":           tested("withhold", "H1"),
		"1 claims.C2.statement":           tested("AS1", `{"statement": "[[D7:It]] holds."}`),
		"2 claims.C1.support":             study("NT1", `{}`, "ST1", `{"plan": null, "evidence": ["NT1"]}`),
		"3 claims.C1.check":               study("AS1", `{}`, "withhold", "AS1"),
		"3 claims.C1.check_evidence":      study("AS1", `{"check": "tested", "check_evidence": "Q1"}`),
		"14 contributors.P3.positions":    study("AC3 by AC1", `{"kind": "organisation", "models": null}`),
		"16 contributors":                 study(),
		"19 paper.title":                  study("withhold", "INIT"),
		"47 claims.C1.test":               tested("withhold", "PL1"),
		"51 definitions.D1.source":        study("TM1", `{"source": "B12"}`),
		"55 paper.exploration.covers":     study("PA1", `{"name": "p"}`),
		"56 paper.study":                  short,
		"61 evidence.E1.setup":            tested("withhold", "TM1"),
		"64 claims.C1.about":              study("H2", `{"about": {"subject": "D3", "relation": "is"}}`, "ST1", `{"target": "H2", "plan": null, "evidence": ["Q1"]}`),
		"66 evidence.E1":                  explored(`[{"variable": "D2", "value": 1}]`),
		"66 evidence.E1.results.R1":       explored(`[{"variable": "a", "value": 1, "conditions": {"k": [1, 2]}}, {"variable": "b", "value": 1, "conditions": {"k": [1, 2]}}]`),
		"67 artefacts.A1.function":        study("AR1", `{}`),
		"68 definitions.D1.broader":       cycle,
		"68 definitions.D2.broader":       study("TM1", `{}`, "TM2", `{"term": "b", "kind": "method", "broader": ["TM1"]}`),
		"82 evidence.E1.results.R1":       explored(`[{"variable": "a", "value": 1, "interval": {"lower": 2, "upper": 0}}]`),
		"87 evidence.E1.results.R1":       explored(`[{"variable": "a", "value": 1, "statistic": "quantile"}]`),
		"91 claims.C1.test":               inconclusive("g > 1", `[{"variable": "gain", "value": 2}, {"variable": "gain", "value": 3}]`),
		"92 claims.C1.test":               inconclusive("1 / g > 1", `[{"variable": "gain", "value": 0}]`),
		"safe-ingest claims.C1.statement": study("AS1", `{"statement": "Readers disregard the first build."}`),
	} {
		if got := broken(l); !slices.Contains(got, want) || slices.Contains(always, want) && len(got) == len(always) {
			t.Errorf("want %s among %v", want, got)
		}
	}
}

func TestPreconditions(t *testing.T) {
	for want, l := range map[string]*labtest.Lab{
		"does not verify":                 study("PL1", `{}`, "RN1", `{}`, "ST1", `{"to": "not_supported"}`),
		"log of AC2 is not merged":        study("AC2.NT1", `{}`),
		"verdict on H1 is not recorded":   study("PL1", `{}`, "RN1", `{}`),
		"several papers: caching, second": study("Q2", `{}`, "PA1", `{}`, "PA2", `{"name": "second", "questions": ["Q2"]}`),
	} {
		report, err := verify.Lab(l.FS(), verify.Options{})
		if err == nil {
			_, err = export.Build(report, export.Options{})
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestResultsFile(t *testing.T) {
	x := build(t, verified(t, explored(`[{"variable": "=1+1", "value": -1e-5, "conditions": {"z": "é", "a": 2.0}},
		{"variable": "\t@x", "value": 0.123456789}, {"variable": "'q", "value": 3}, {"variable": "a-b", "value": 3}]`)), export.Options{})
	const want = `lab_result,run,quantity,conditions,value
RS1,RN1,'=1+1,"{""a"": 2.0, ""z"": ""é""}",-1e-05
RS2,RN1,'	@x,{},0.123456789
RS3,RN1,''q,{},3
RS4,RN1,a-b,{},3
`
	if got := x.Files.Get("files/trial.results.csv"); string(got) != want || x.Draft.Artefacts[0].Version != canon.Sum(got) {
		t.Errorf("the file is %s, with version %s", got, x.Draft.Artefacts[0].Version)
	}
}

func TestLinkToTheRecord(t *testing.T) {
	commit := strings.Repeat("0", 39) + "1"
	for repository, want := range map[string]string{
		"https://github.com/o/r.git":            "https://github.com/o/r/blob/COMMIT/lab/lab.jsonl",
		"git@github.com:o/r.git":                "https://github.com/o/r/blob/COMMIT/lab/lab.jsonl",
		"ssh://git@gitlab.example.org:22/g/s/r": "https://gitlab.example.org/g/s/r/-/blob/COMMIT/lab/lab.jsonl",
		"https://codeberg.org/o/r/":             "https://codeberg.org/o/r/src/commit/COMMIT/lab/lab.jsonl",
		"http://gitea.example.org:3000/o/r":     "http://gitea.example.org:3000/o/r/src/commit/COMMIT/lab/lab.jsonl",
		"https://me@bitbucket.org/o/r.git":      "https://bitbucket.org/o/r/src/COMMIT/lab/lab.jsonl",
		"https://example.org/r":                 "https://example.org/r/lab/lab.jsonl",
		"/home/me/remote.git":                   "lab/lab.jsonl",
		`C:\work\remote.git`:                    "lab/lab.jsonl",
	} {
		l := study()
		l.Edit("", event.InitID, `{"repository": `+string(canon.Text(repository))+`}`, nil)
		x := build(t, verified(t, add(l, "anchor", "", "anchor", "")), export.Options{})
		asked := slices.ContainsFunc(x.Completion, func(i export.Item) bool { return strings.Contains(i.What, "cannot change") })
		if got := x.Draft.Artefacts[0].URI; got != strings.Replace(want, "COMMIT", commit, 1) || asked == strings.Contains(want, "COMMIT") {
			t.Errorf("%s gives %s; asked for a fixed address: %v", repository, got, asked)
		}
		if got := build(t, verified(t, add(l, "NT1", `{}`)), export.Options{}).Draft.Artefacts[0].URI; strings.Contains(got, commit) {
			t.Errorf("%s is a commit that lacks the last event", got)
		}
	}
}

func TestCheck(t *testing.T) {
	x := build(t, verified(t, tested()), export.Options{})
	draft := string(canon.Marshal(x.Draft))
	for _, c := range []struct{ old, edited, differs string }{
		{`"C1"`, `"C7"`, ""},
		{`"D1"`, `"D4"`, ""},
		{`"A2"`, `"A9"`, ""},
		{`saves more than`, `saves over`, ""},
		{`"claims":[`, `"claims":[{"id":"C2","statement":"More.","support":[{"kind":"argument","warrant":"W1"}]},`, ""},
		{`"claims":[`, `"claims":[],"dropped":[`, "claims"},
		{`"claims":[`, `"claims":[{"id":"C2","hypothesis":{"lab_event":"H9","outcome":"supported"}},`, "claims.C2"},
		{`"claims":[`, `"claims":[{"id":"C2","planning":"confirmatory"},`, "claims.C2"},
		{`"outcome":"supported"`, `"outcome":"inconclusive"`, "claims.C1.hypothesis.outcome"},
		{`"planned_at_anchor":"none"`, `"planned_at_anchor":"rfc3161"`, "claims.C1.planned_at_anchor"},
		{`T10:00:06Z`, ` 11:00:06+01:00`, ""},
		{`T10:00:06Z`, `T10:00:06+01:00`, "claims.C1.planned_at"},
		{`g > 1`, `g > 0`, "claims.C1.test.supported"},
		{`"runs":1,`, `"runs":1,"flags":["holdout_used_elsewhere"],`, "claims.C1.test.flags"},
		{`"value":2`, `"value":20`, "claims.C1.test.quantities.g"},
		{`"name":"Model"`, `"name":"Other"`, "models"},
		{`"failed":0`, `"failed":1`, "paper.exploration.runs.failed"},
		{`"kind":"lab_record"`, `"kind":"data"`, "paper.exploration.lab_record"},
	} {
		if !strings.Contains(draft, c.old) {
			t.Fatalf("the draft lacks %s", c.old)
		}
		result := compare(t, []byte(strings.ReplaceAll(draft, c.old, c.edited)), x)
		var places []string
		for _, item := range result.Differences {
			places = append(places, item.Where)
		}
		if strings.Join(places, " ") != c.differs || result.OK != (c.differs == "") {
			t.Errorf("with %s: %+v, want a difference at %q", c.edited, result, c.differs)
		}
	}
}

func TestWhatTheDraftCannotHoldIsListed(t *testing.T) {
	l := add(labtest.Begin("0.22"), "PL1", `{"diagnostics": ["builds"]}`, "RN1", `{}`, "ST1", `{}`,
		"EX1", `{"name": "review"}`, "SE1", `{"source": "Scopus", "query": "build cache", "results": 3}`)
	x := build(t, verified(t, l), export.Options{})
	if flags := x.Draft.Claims[0].Test.Flags; len(flags) > 0 {
		t.Errorf("the test has the flags %v", flags)
	}
	for _, want := range []string{`no result for the diagnostic "builds"`, "search events; report them yourself: SE1", string(literature.SearchedBeforeProtocol)} {
		if !slices.ContainsFunc(x.Completion, func(i export.Item) bool { return strings.Contains(i.What, want) }) {
			t.Errorf("no item says %q", want)
		}
	}
}

func TestTheStrongestAnchorIsNamed(t *testing.T) {
	for at, want := range map[event.Time]record.Service{"2026-10-15T10:00:06Z": record.RFC3161, "2026-10-16T10:00:00Z": record.GitRemote} {
		report := verified(t, study("PL1", `{}`, "anchor", "", "RN1", `{}`, "ST1", `{}`))
		report.Logs.Receipts = append(report.Logs.Receipts, record.Receipt{Head: report.Logs.Receipts[0].Head, Service: record.RFC3161, At: at})
		if got := build(t, report, export.Options{}).Draft.Claims[0].PlannedAtAnchor; got != want {
			t.Errorf("with a push and a timestamp of %s, the anchor is %s, want %s", at, got, want)
		}
	}
}

func TestArtefactsAreNamedWhereTheyHaveMoved(t *testing.T) {
	const file = `{"path_or_uri": "code/fit.py"}`
	l := study("AR1", file, "MV1", `{"moved": [{"from": "code", "to": "src"}]}`, "AR2", file)
	got := build(t, verified(t, l), export.Options{}).Draft.Artefacts
	if got[0].URI != "src/fit.py" || got[1].URI != "code/fit.py" {
		t.Errorf("the artefacts from before and after the move are at %s and %s", got[0].URI, got[1].URI)
	}
}
