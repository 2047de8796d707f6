package graph_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/graph"
	"claimset/git-claimset/labtest"
	"claimset/git-claimset/record"
)

// files maps a path, or commit:path, to what the graph is told of it.
type files map[string]string

func (f files) DataHash(path string) canon.Hash { return canon.Hash(f[path]) }
func (f files) KeptHash(path string) canon.Hash { return canon.Hash(f[path]) }
func (f files) Blob(commit, path string) string { return f[commit+":"+path] }

// A step adds an event: "ID [by=ID] [supersedes=ID] PATCH", and for a run " => RESULTS".
// A run is of the commit c1 and the data a.csv. "-ID" withholds an event.
func forge(steps ...string) *labtest.Lab {
	l := labtest.Begin("0.21")
	for _, step := range steps {
		if id, withhold := strings.CutPrefix(step, "-"); withhold {
			l.Withhold("", event.ID(id))
			continue
		}
		head, patch, _ := strings.Cut(step, "{")
		words := strings.Fields(head)
		h := event.Header{ID: event.ID(words[0])}
		for _, word := range words[1:] {
			key, id, _ := strings.Cut(word, "=")
			*map[string]*event.ID{"by": &h.By, "supersedes": &h.Supersedes}[key] = event.ID(id)
		}
		patch, results, _ := strings.Cut("{"+patch, " => ")
		if h.ID.Type() == event.TypeRun {
			usual := canon.Value(`{"code_version":"c1","dirty":false,` + data("a.csv", "A") + `}`)
			l.Run(h, string(labtest.Patch(usual, patch)), results)
		} else {
			l.Add(h, patch)
		}
	}
	return l
}

func data(path, hash string) string { return fmt.Sprintf(`"data":[{"path":%q,"hash":%q}]`, path, hash) }

func gain(value float64) string {
	return fmt.Sprintf(` => [{"variable":"gain","value":%v},{"variable":"seconds","value":7}]`, value)
}

func dispute(id, target string) string {
	return fmt.Sprintf(`%s by=AC2 {"target":%q,"outcome":"disputed","notes":"Wrong."}`, id, target)
}

// decided returns the steps by which ST1 finds H1 supported on RS1 of RN1, and more.
func decided(more ...string) []string {
	return append([]string{`PL1 {}`, `RN1 {}` + gain(2), `ST1 {}`}, more...)
}

const (
	again       = `"label":"exploratory"`
	reproduces  = again + `,"parameters":{"reproduces":"RN1"`
	explored    = `RN1 {` + again + `}`
	withoutPlan = `"plan":null`
)

func TestStrength(t *testing.T) {
	scripts := files{"c1:measure": "m", "c1:other": "o", "c1:copy": "m"}
	second := func(patch string, value float64) []string {
		return decided(`PL2 {}`, `RN2 {"plan":"PL2",`+patch+`}`+gain(value))
	}
	for name, c := range map[string]struct {
		steps []string
		files files
		want  string
	}{
		"a verdict":           {decided(), nil, "lab_recorded 1 0/0"},
		"a disputed result":   {decided(dispute("CK1", "RS1")), nil, "unverified 0 0/0"},
		"another result":      {decided(dispute("CK1", "RS2")), nil, "lab_recorded 1 0/0"},
		"a withheld result":   {[]string{explored + gain(2), `ST1 {"evidence":["RS1"],` + withoutPlan + `}`, "-RS1"}, nil, "unverified 0 0/0"},
		"an altered file":     {decided(), files{"runs/RN1/results.json": "X"}, "unverified 1 0/0"},
		"a failed run":        {[]string{`PL1 {}`, `RN1 {"exit_status":"failed"}` + gain(2), `ST1 {}`}, nil, "unverified 0 0/0"},
		"an import":           {[]string{`RN1 {"parameters":{"imported":true}}` + gain(2), `ST1 {` + withoutPlan + `}`}, nil, "unverified 1 0/0"},
		"a run of no results": {[]string{explored, `ST1 {` + withoutPlan + `}`}, nil, "agent_reported 1 0/0"},
		"a note on a run":     {[]string{explored + gain(2), `NT1 {"refers_to":["RN1"]}`, `ST1 {"evidence":["NT1"],` + withoutPlan + `}`}, nil, "agent_reported 1 0/0"},
		"two bare notes":      {[]string{`NT1 {}`, `NT2 {}`, `ST1 {"evidence":["NT1","NT2"],` + withoutPlan + `}`}, nil, "unverified 1 0/0"},
		"an outside source":   {[]string{`SR1 {"rights":{"holder":"third_party"}}`, `ST1 {"evidence":["SR1"],` + withoutPlan + `}`}, nil, "unverified 1 0/0 external"},
		"our own source":      {[]string{`SR1 {}`, `ST1 {"evidence":["SR1"],` + withoutPlan + `}`}, nil, "unverified 1 0/0"},
		"lines by shared data": {[]string{
			explored + gain(2), `RN2 {"command":["b"]}` + gain(2), `RN3 {` + data("b.csv", "B") + `}` + gain(2),
			`ST1 {"evidence":["RS1","RS2","RN2","RN3"],` + withoutPlan + `}`,
		}, nil, "lab_recorded 2 0/0"},

		"a rerun with the same outcome":           {decided(`RN2 {` + again + `,"seeds":[2]}` + gain(3)), nil, "project_rerun 1 1/1"},
		"one of three":                            {decided(`RN2 {`+again+`}`+gain(-1), `RN3 {`+again+`,"exit_status":"crashed"}`, `RN4 {`+again+`}`+gain(2)), nil, "project_rerun 1 1/3"},
		"a disputed rerun":                        {decided(`RN2 {`+again+`}`+gain(2), dispute("CK1", "RS3")), nil, "lab_recorded 1 0/1"},
		"a rerun of a disputed result":            {decided(`RN2 {`+again+`}`+gain(2), dispute("CK1", "RS1")), nil, "unverified 0 1/1"},
		"the same values, with an unrelated file": {second(data("b.csv", "B"), 2), nil, "project_rerun 1 1/1"},
		"dirty code":                              {decided(`RN2 {` + again + `,"dirty":true}` + gain(2)), nil, "lab_recorded 1 0/0"},
		"other code":                              {decided(`RN2 {` + again + `,"code_version":"c2"}` + gain(2)), nil, "lab_recorded 1 0/0"},
		"other parameters":                        {decided(`RN2 {` + again + `,"parameters":{"n":1}}` + gain(2)), nil, "lab_recorded 1 0/0"},
		"an imported rerun":                       {decided(`RN2 {` + reproduces + `,"imported":true}}` + gain(2)), nil, "lab_recorded 1 0/0"},
		"the run that prompted it":                {decided(`RN2 {`+again+`}`+gain(2), `H2 supersedes=H1 {"prompted_by":["RS3"]}`), nil, "lab_recorded 1 0/0"},
		"a second deciding run": {[]string{
			`PL1 {"runs":2,"decision":{"quantities":{"g":{"run":1}}}}`, `RN1 {}` + gain(2), `RN2 {}` + gain(2), `ST1 {}`,
		}, nil, "lab_recorded 1 0/0"},
		"equal values without a rule": {[]string{explored + gain(2), `ST1 {` + withoutPlan + `}`, `RN2 {` + again + `}` + gain(2), `RN3 {` + again + `}` + gain(3)}, nil, "project_rerun 1 1/2"},

		"a reproduction":         {decided(`RN2 {` + reproduces + `},"dirty":true}` + gain(2)), nil, "project_rerun 1 1/1"},
		"one that differs":       {decided(`RN2 {` + reproduces + `}}` + gain(2.1)), nil, "lab_recorded 1 0/1"},
		"within its tolerance":   {decided(`RN2 {` + reproduces + `,"tolerance":0.1}}` + gain(2.1)), nil, "project_rerun 1 1/1"},
		"beyond its tolerance":   {decided(`RN2 {` + reproduces + `,"tolerance":0.01}}` + gain(2.1)), nil, "lab_recorded 1 0/1"},
		"tolerance and the rule": {decided(`RN2 {` + reproduces + `,"tolerance":9}}` + gain(-1)), nil, "lab_recorded 1 0/1"},

		"another's script":       {decided(`RN2 by=AC2 {` + again + `,"command":["sh","other"]}` + gain(3)), scripts, "separate_implementation 1 1/1"},
		"one's own other script": {decided(`RN2 {` + again + `,"command":["sh","other"]}` + gain(3)), scripts, "lab_recorded 1 0/0"},
		"a copied script":        {decided(`RN2 by=AC2 {` + again + `,"command":["sh","copy"]}` + gain(3)), scripts, "lab_recorded 1 0/0"},

		"new data":                {second(data("b.csv", "B"), 3), nil, "new_data 2 1/1"},
		"new data that disagrees": {second(data("b.csv", "B"), -1), nil, "lab_recorded 1 0/1"},
		"a renamed file":          {second(data("b.csv", "A"), 3), nil, "project_rerun 1 1/1"},
		"undeclared data":         {second(`"data":[]`, 3), nil, "lab_recorded 1 0/0"},
	} {
		f := graph.New(forge(c.steps...).View(""), c.files).Finding("ST1")
		got := fmt.Sprintf("%s %d %d/%d", canon.Marshal(f.Rank), f.Lines, f.Reruns.Agreeing(), len(f.Reruns))
		if f.External {
			got += " external"
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestConcerns(t *testing.T) {
	on := func(id, basis string) string { return fmt.Sprintf(`%s {"prompted_by":[%q]}`, id, basis) }
	output := string(canon.Sum([]byte("done\n")))
	for name, c := range map[string]struct {
		steps []string
		files files
		want  string
	}{
		"nothing": {decided(on("DC1", "ST1")), files{"a.csv": "A"}, ""},
		"a disputed result": {
			decided(on("DC1", "ST1"), on("DC2", "RS2"), on("DC3", "RN1"), on("DC4", "DC1"), on("DC5", "H1"), `DC6 {"affects":["RS1"]}`, dispute("CK1", "RS1")),
			nil, "ST1 at risk, DC1 at risk, DC3 at risk, DC4 at risk, DC5 at risk",
		},
		"a result that no rule reads": {decided(on("DC1", "ST1"), on("DC2", "RS2"), dispute("CK1", "RS2")), nil, "DC2 at risk"},
		"a resolved dispute":          {decided(dispute("CK1", "RS1"), `CK2 supersedes=CK1 {"target":"RS1","outcome":"disputed","resolution":"Fine."}`), nil, ""},
		"a disputed hypothesis":       {decided(on("DC1", "ST1"), dispute("CK1", "H1"), `NT1 {"refers_to":["ST1"]}`), nil, "ST1 contested, DC1 at risk"},
		"a disputed plan":             {decided(dispute("CK1", "PL1")), nil, "ST1 at risk"},
		"one of two verdicts": {
			decided(`PL2 {}`, `RN2 {"plan":"PL2"}`+gain(2), `ST2 {"plan":"PL2","evidence":["RN2"]}`, on("DC1", "H1"), dispute("CK1", "RS1")), nil, "ST1 at risk",
		},
		"data from a disputed run": {
			[]string{explored, `PL1 {}`, `RN2 {` + data("x", output) + `}` + gain(2), `ST1 {"evidence":["RN2"]}`, dispute("CK1", "RN1")}, nil, "ST1 at risk",
		},
		"an answer to a crash": {[]string{`RN1 {"exit_status":"crashed"}`, on("DC1", "RN1")}, nil, ""},
		"numbers from a crash": {[]string{`RN1 {"exit_status":"crashed"}` + gain(2), on("DC1", "RN1")}, nil, "DC1 at risk"},
		"a circle":             {decided(on("DC1", "RS1"), on("DC2", "DC1"), `DC3 supersedes=DC1 {"prompted_by":["DC2"]}`), nil, "DC2 basis changed"},

		"changed data":       {decided(on("DC1", "RS1")), files{"a.csv": "B"}, "ST1 stale, DC1 stale"},
		"data not at hand":   {decided(), nil, ""},
		"registered anew":    {decided(`AR1 {"path_or_uri":"./a.csv","hash":"B"}`), nil, "ST1 stale"},
		"and then restored":  {decided(`AR1 {"path_or_uri":"a.csv","hash":"B"}`), files{"a.csv": "A"}, ""},
		"data that moved":    {decided(`MV1 {"moved":[{"from":"a.csv","to":"d/a.csv"}]}`), files{"a.csv": "B", "d/a.csv": "A"}, ""},
		"a note on the data": {decided(`NT1 {"text":"Now 1111","refers_to":["ST1"]}`), files{"a.csv": "sha256:1111"}, "ST1 stale NT1"},
		"a further change":   {decided(`NT1 {"text":"Now 1111","refers_to":["ST1"]}`), files{"a.csv": "sha256:2222"}, "ST1 stale"},

		"a corrected basis":    {[]string{on("DC1", "H1"), `H2 supersedes=H1 {}`, on("DC2", "H1")}, nil, "DC1 basis changed"},
		"another status":       {decided(on("DC1", "ST1"), `ST2 {"to":"not_supported","evidence":[],`+withoutPlan+`}`), nil, "DC1 basis changed"},
		"a test that began":    {[]string{on("DC1", "H1"), `ST1 {"to":"testing"}`}, nil, ""},
		"an abandoned basis":   {[]string{on("DC1", "H1"), `ST1 {"to":"abandoned"}`}, nil, "DC1 at risk, DC1 basis changed"},
		"a look before":        {decided(`NT1 {"refers_to":["ST1"]}`, dispute("CK1", "RS1")), nil, "ST1 at risk"},
		"a look after":         {decided(dispute("CK1", "RS1"), `NT1 {"refers_to":["ST1"]}`), nil, "ST1 at risk NT1"},
		"a contrary rerun":     {decided(`RN2 {` + again + `}` + gain(-1)), nil, "ST1 challenged"},
		"a check outdated":     {decided(`CK1 {"target":"ST1"}`, `ST2 supersedes=ST1 {}`), nil, "ST2 corrected since its check"},
		"an outcome replaced":  {[]string{explored + gain(2), `ST1 {` + withoutPlan + `}`, `ST2 {"evidence":["RS2"],` + withoutPlan + `}`, dispute("CK1", "RS1")}, nil, ""},
		"a status on its self": {decided(`ST2 {"evidence":["H1"],`+withoutPlan+`}`, on("DC1", "H1"), dispute("CK1", "RS1")), nil, "ST1 at risk, ST2 at risk, DC1 at risk"},
	} {
		var got []string
		for _, concern := range graph.New(forge(c.steps...).View(""), c.files).Assess().Concerns {
			got = append(got, strings.TrimSpace(fmt.Sprint(concern.ID, " ", concern.Mark, " ", concern.LookedAt)))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestOverviewLeavesOutWhatNothingRestsOn(t *testing.T) {
	part := graph.New(forge(decided(`RN2 {`+again+`}`+gain(2), `NT1 {}`)...).View(""), nil).Overview()
	if got, want := event.IDs(part.Nodes), []event.ID{"Q1", "H1", "PL1", "RN1", "RS1", "ST1"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRepeatedSubjectsArePairedInOrder(t *testing.T) {
	results := func(conditions string) string {
		return fmt.Sprintf(` => [{"variable":"gain","value":1,"conditions":%[1]s},{"variable":"gain","value":2,"conditions":%[1]s}]`, conditions)
	}
	r := record.Of(forge(
		`RN1 {`+again+`}`+results(`{"seed":1,"arm":"a"}`),
		`RN2 {`+again+`}`+results(`{"arm":"a","seed":1.0}`),
		`RN3 {`+again+`}`+results(`{"arm":"a","seed":"1"}`),
		`ST1 {"plan":null,"evidence":["RS2"]}`,
	).Main.Events)
	for rerun, want := range map[event.ID]bool{"RN2": true, "RN3": false} {
		if got := graph.Compare(r, r.Get("RN1"), r.Get(rerun), 0); got.Agrees != want {
			t.Errorf("%s: got %+v", rerun, got)
		}
	}
	if got := graph.New(r, nil).Finding("ST1").Reruns.String(); got != "1 of 2 reruns agree" {
		t.Errorf("of the second result, %s", got)
	}
}

func TestARunWithoutPValuesIsStillReproduced(t *testing.T) {
	const difference, p = `{"variable":"difference in x","value":1}`, `{"variable":"p-value of difference in x","value":0.5}`
	r := record.Of(forge(`RN1 {`+again+`} => [`+difference+`]`, `RN2 {`+again+`} => [`+p+`,`+difference+`]`).Main.Events)
	if got := graph.Compare(r, r.Get("RN1"), r.Get("RN2"), 0); !got.Agrees {
		t.Errorf("a new p-value counts against an old run: %+v", got)
	}
	if got := graph.Compare(r, r.Get("RN2"), r.Get("RN1"), 0); got.Agrees {
		t.Errorf("a lost p-value does not count: %+v", got)
	}
}
