package hypgraph_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/graph"
	"claimset/git-claimset/graph/hypgraph"
	"claimset/git-claimset/labtest"
)

type field struct {
	kind     string
	max      int
	required bool
}

type schema struct {
	fields    map[string]map[string]field
	relations map[string][2][]string
}

func readSchema(t *testing.T) schema {
	text, err := os.ReadFile("testdata/schema.txt")
	if err != nil {
		t.Fatal(err)
	}
	s := schema{map[string]map[string]field{}, map[string][2][]string{}}
	for line := range strings.Lines(string(text)) {
		switch w := strings.Fields(line); w[0] {
		case "field":
			if s.fields[w[1]] == nil {
				s.fields[w[1]] = map[string]field{}
			}
			limit, _ := strconv.Atoi(w[4])
			s.fields[w[1]][w[2]] = field{w[3], limit, w[5] == "required"}
		case "relation":
			s.relations[w[1]] = [2][]string{strings.Split(w[2], "|"), strings.Split(w[3], "|")}
		}
	}
	return s
}

func (f field) accepts(v canon.Value) bool {
	text, isText := v.Text()
	length := utf8.RuneCountInString(text)
	switch kind, choices, _ := strings.Cut(f.kind, ":"); kind {
	case "text":
		return isText && length <= f.max && (!f.required || length >= 10)
	case "str":
		return isText && length <= f.max && (!f.required || length >= 3)
	case "enum":
		return slices.Contains(strings.Split(choices, "|"), text)
	case "list":
		return strings.HasPrefix(string(v), "[") && len(slices.Collect(v.Items())) <= f.max
	case "bool":
		return v == "true" || v == "false"
	case "num":
		_, ok := v.Float()
		return ok
	default:
		return (kind == "any" || v.Kind() == canon.KindObject) && utf8.RuneCountInString(string(v)) <= f.max
	}
}

func sum(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// problems returns how a bundle departs from the schema, and its rows from its chain.
func (s schema) problems(b hypgraph.Bundle) (found []string) {
	problem := func(format string, args ...any) { found = append(found, fmt.Sprintf(format, args...)) }
	types, versions, rows := map[string]string{}, map[string]bool{}, map[string]int{}
	for _, n := range b.Nodes {
		if types[n.ID] != "" || s.fields[n.Type] == nil {
			problem("node %s is repeated, or of no known type", n.ID)
		}
		types[n.ID] = n.Type
	}
	for _, v := range b.Versions {
		body, fields := canon.Value(v.Body), s.fields[types[v.Node]]
		for name, value := range body.Members() {
			if f, known := fields[name]; !known || !f.accepts(value) {
				problem("%s cannot have this %s", v.Node, name)
			}
		}
		for name, f := range fields {
			if f.required && body.Get(name).IsNull() {
				problem("%s lacks %s", v.Node, name)
			}
		}
		if v.V > 1 && (types[v.Node] == "artifact" || types[v.Node] == "review") {
			problem("%s cannot be revised", v.Node)
		}
		versions[fmt.Sprint(v.Node, " ", v.V)] = true
		rows[fmt.Sprint("version ", v.Node, " ", v.V, " ", sum(v.Body))]++
	}
	for _, e := range b.Edges {
		ends := s.relations[e.Rel]
		if !slices.Contains(ends[0], types[e.Src]) || !slices.Contains(ends[1], types[e.Dst]) ||
			!versions[fmt.Sprint(e.Src, " ", e.SrcV)] || !versions[fmt.Sprint(e.Dst, " ", e.DstV)] {
			problem("%s cannot join %s and %s", e.Rel, e.Src, e.Dst)
		}
		if (e.Rel == "supports" || e.Rel == "challenges") && len(e.Why) < 10 {
			problem("edge %d lacks why", e.ID)
		}
		rows[fmt.Sprint("link ", e.ID, " ", e.Src, " ", e.Rel, " ", e.Dst, " ", sum(e.Data), " ", sum(e.Why))]++
	}
	for _, w := range b.Withdrawals {
		rows[fmt.Sprint("withdraw ", w.Node, " ", sum(w.Why))]++
	}
	for _, r := range b.Retractions {
		rows[fmt.Sprint("retract ", r.Edge, " ", sum(r.Why))]++
	}
	head := strings.Repeat("0", 64)
	for i, e := range b.Events {
		body := canon.Value(e.Body)
		if e.Seq != i+1 || e.Hash != sum(e.Body) || body.Get("prev").String() != head || body != body.Canonical() {
			problem("the chain breaks at %d", e.Seq)
		}
		head = e.Hash
		p := func(key string) string { return body.Get("payload").Get(key).String() }
		ref := body.Get("ref").String()
		version := []string{"version", ref, p("v"), p("body_sha")}
		rows[strings.Join(map[string][]string{
			"create": version, "revise": version, "review": {"version", p("review"), "1", p("body_sha")},
			"link":     {"link", p("edge"), ref, p("rel"), p("dst"), p("data_sha"), p("why_sha")},
			"withdraw": {"withdraw", ref, p("why_sha")}, "retract": {"retract", p("edge"), p("why_sha")},
		}[body.Get("kind").String()], " ")]--
	}
	for row, n := range rows {
		if n != 0 {
			problem("rows and events differ on %s", row)
		}
	}
	if head != b.Head {
		problem("the head is not the last event")
	}
	return append(found, importProblems(b)...)
}

// everything is a record with every mapping in it, and with text at both limits.
func everything() *labtest.Lab {
	l := labtest.Begin("0.21")
	add := func(id, supersedes event.ID, patch string) {
		l.Add(event.Header{ID: id, Supersedes: supersedes}, patch)
	}
	run := `{"code_version":"c1","seeds":[1],"data":[{"path":"a.csv","hash":"` + string(canon.Sum([]byte("a"))) + `"}]`
	const gain = `[{"variable":"gain","value":2,"interval":{"level":0.95,"lower":1,"upper":3}},{"variable":"n","value":1}]`
	add("Q2", "", `{"text":"Why?"}`)
	add("H2", "", `{"statement":"`+strings.Repeat("é", 1501)+`","question":"Q2","prompted_by":["AC1","Q1"]}`)
	add("PL1", "", `{}`)
	add("AP1", "", `{}`)
	l.Run(event.Header{ID: "RN1"}, run+`}`, gain)
	add("DV1", "", `{}`)
	add("ST1", "", `{}`)
	l.Run(event.Header{ID: "RN2"}, run+`,"label":"exploratory"}`, gain)
	l.Run(event.Header{ID: "RN3"}, run+`,"label":"exploratory"}`, `[{"variable":"gain","value":-1}]`)
	l.Run(event.Header{ID: "RN4"}, `{"plan":null,"label":"exploratory","command":[`+strings.Repeat(`"x",`, 100)+`"x"],"parameters":{"p":"`+strings.Repeat("x", 20000)+`"}}`, "")
	l.Run(event.Header{ID: "RN5"}, `{"plan":null,"label":"exploratory","parameters":{"imported":true}}`, gain)
	l.Source(event.Header{ID: "SR1"}, `{}`)
	add("NT1", "", `{"refers_to":["RN1"]}`)
	add("AR1", "", `{"hash":"`+string(canon.Sum([]byte("old")))+`"}`)
	add("AR2", "AR1", `{"hash":"`+string(canon.Sum([]byte("new")))+`"}`)
	add("ST2", "", `{"target":"H2","plan":null,"to":"not_supported","evidence":["RN4","NT1","SR1","AR1"]}`)
	add("ST3", "", `{"target":"H2","plan":null,"to":"inconclusive","evidence":["RS2"]}`)
	add("AS1", "", `{"check_evidence":"RN1"}`)
	add("DC1", "", `{"prompted_by":["RS1","H1","PL1"]}`)
	add("DC2", "DC1", `{"prompted_by":["ST1","H1"]}`)
	add("CK1", "", `{"target":"RS1","outcome":"disputed","notes":"The timer was wrong."}`)
	add("CK2", "CK1", `{"target":"RS1","outcome":"disputed","notes":"The timer was wrong.","resolution":"It was right."}`)
	add("CK3", "", `{"target":"DC1"}`)
	add("H3", "", `{}`)
	add("ST4", "", `{"target":"H2","plan":null,"to":"revised","revised_to":"H3"}`)
	add("ST5", "", `{"target":"H3","plan":null,"to":"abandoned"}`)
	add("NT2", "", `{"text":"Link: part-of","refers_to":["Q2","Q1"]}`)
	add("NT3", "", `{"text":"Link: rival-of","refers_to":["H2","H1"]}`)
	add("NT4", "", `{"text":"Link: requires","refers_to":["H2","H1"]}`)
	add("NT5", "", `{"text":"Link: requires","refers_to":["H2","H3"]}`)
	add("NT6", "", `{"text":"Link: tracked-in https://example.org/1","refers_to":["PL1"]}`)
	return l
}

func bundleOf(l *labtest.Lab) hypgraph.Bundle {
	return hypgraph.Of(graph.New(l.View(""), nil), hypgraph.Options{Generator: "test", Now: "2026-10-16T10:00:00Z"})
}

func TestMapping(t *testing.T) {
	b := bundleOf(everything())
	if found := readSchema(t).problems(b); found != nil || !json.Valid([]byte(canon.Marshal(b))) {
		t.Errorf("the bundle is not valid: %q", found)
	}
	var facts []string
	for _, e := range b.Edges {
		retracted := slices.ContainsFunc(b.Retractions, func(r hypgraph.Retraction) bool { return r.Edge == e.ID })
		facts = append(facts, fmt.Sprintf("%s%s %s %s %s", map[bool]string{true: "no longer "}[retracted], e.Src, e.Rel, e.Dst, e.Data))
	}
	for _, v := range b.Versions {
		facts = append(facts, fmt.Sprintf("%s v%d %s", v.Node, v.V, v.Body))
	}
	for _, w := range b.Withdrawals {
		facts = append(facts, "withdrawn "+w.Node)
	}
	for _, loss := range b.Losses {
		facts = append(facts, fmt.Sprint("lost ", loss.Events, " ", loss.What))
	}
	text := "\n" + strings.Join(facts, "\n")
	for _, want := range []string{
		`PL1 tests H1 {"expected":"Lab event PL1: g > 1"}`, "RN1 executes PL1", "RN1 produced RS1", "RS1 supports ST1", "ST1 derived_from RS1",
		"ST1 supports H1", "ST1 answers Q1", "ST2 challenges H2", "ST2-RN4 derived_from RN4", "NT1 supports ST2", "SR1 supports ST2",
		`RN2 replicates RN1 {"differs":"same_code"}`, "RS5 challenges ST1", "ST3 supersedes ST2", "H3 supersedes H2",
		"no longer DC1 based_on RS1", "DC1 based_on H1", "DC1 based_on ST1", "DC1 v2", "CK2-resolved reviews RS1", "AP1 reviews PL1", "DV1 reviews RN1",
		"withdrawn CK1", "withdrawn H3", "withdrawn a-" + sum("old")[:16], `Q2 v1 {"text":"Lab event Q2: Why?"}`,
		`RS1 v1 {"kind":"computed","summary":"Lab event RS1: gain = 2","values":{"gain":{"hi":3,"lo":1,"value":2}}}`,
		"lost [H2 ST2 ST3] statement is cut", "lost [RN4] args keeps only", "lost [RN4] config is left out", "lost [CK3] a review is left out",
		"Q2 part_of Q1", "H2 alternative_to H1", "H2 requires ST1", "H2 requires H3-premise", "withdrawn H3-premise", "NT6 works_on PL1",
		"lost [AC1 AC2] events of type actor",
	} {
		if !strings.Contains(text, "\n"+want) {
			t.Errorf("the bundle lacks %s", want)
		}
	}
	for _, unwanted := range []string{"RS2 supports ST1", "RN2 executes", "RN3 replicates", "RN5 produced RS", "ST3 supports", "ST3 challenges"} {
		if strings.Contains(text, "\n"+unwanted) {
			t.Errorf("the bundle has %s", unwanted)
		}
	}
}

func TestAnyEventMayBeWithheld(t *testing.T) {
	s := readSchema(t)
	for _, e := range everything().Main.Events {
		l := everything()
		l.Withhold("", e.ID)
		if found := s.problems(bundleOf(l)); found != nil {
			t.Errorf("without %s: %q", e.ID, found)
		}
	}
}

func TestTheSchemaRefuses(t *testing.T) {
	s := readSchema(t)
	for want, spoil := range map[string]func(*hypgraph.Bundle){
		"no known type":                 func(b *hypgraph.Bundle) { b.Nodes[0].Type = "study" },
		"lacks title":                   func(b *hypgraph.Bundle) { b.Versions[0].Body = `{}` },
		"cannot have this text":         func(b *hypgraph.Bundle) { b.Versions[1].Body = `{"text":"` + strings.Repeat("x", 1501) + `"}` },
		"cannot join":                   func(b *hypgraph.Bundle) { b.Edges[0].Rel = "tests" },
		"a null inv":                    func(b *hypgraph.Bundle) { b.Nodes[0].Inv = nil },
		"outside the scope":             func(b *hypgraph.Bundle) { b.Nodes[1].Inv = new("other") },
		"names no investigation":        func(b *hypgraph.Bundle) { b.Scope.Inv = "Q1" },
		"node Q1 has the code":          func(b *hypgraph.Bundle) { node(b, "Q1").Code = "Q9" },
		"node Q1 has the type":          func(b *hypgraph.Bundle) { node(b, "Q1").Type = "claim" },
		"node Q1 has the author":        func(b *hypgraph.Bundle) { node(b, "Q1").CreatedBy = "importer" },
		"node Q1 has the time":          func(b *hypgraph.Bundle) { node(b, "Q1").CreatedAt = "" },
		"version INIT 1 has the author": func(b *hypgraph.Bundle) { b.Versions[0].By = "AC1" },
		"edge 1 has the author":         func(b *hypgraph.Bundle) { b.Edges[0].By = "AC1" },
		"edge 1 has the time":           func(b *hypgraph.Bundle) { b.Edges[0].At = "" },
		`has the author "x"`:            func(b *hypgraph.Bundle) { b.Withdrawals[0].By = "x" },
		`has the author "y"`:            func(b *hypgraph.Bundle) { b.Retractions[0].By = "y" },
		"version AP1 1 has the reason": func(b *hypgraph.Bundle) {
			b.Versions[slices.IndexFunc(b.Versions, func(v hypgraph.Version) bool { return v.Node == "AP1" })].Reason = "why"
		},
		"only the importer": func(b *hypgraph.Bundle) {
			b.Events[1].Body = strings.Replace(b.Events[1].Body, `"actor":"importer"`, `"actor":"AC9"`, 1)
		},
		"chain breaks": func(b *hypgraph.Bundle) { b.Events = b.Events[1:] },
	} {
		b := bundleOf(everything())
		spoil(&b)
		if found := s.problems(b); !strings.Contains(strings.Join(found, "\n"), want) {
			t.Errorf("got %q, want %q", found, want)
		}
	}
}

func TestRealRecords(t *testing.T) {
	corpus := os.Getenv("CLAIMSET_CORPUS")
	if corpus == "" {
		t.Skip("$CLAIMSET_CORPUS names no folder of real records")
	}
	for _, name := range []string{"v0.15-feature-requests", "v0.21-parameter-recovery"} {
		l, err := labtest.Read(filepath.Join(corpus, name, "lab"))
		if err != nil {
			t.Fatal(err)
		}
		b := bundleOf(l)
		if found := readSchema(t).problems(b); found != nil || len(b.Edges) == 0 {
			t.Errorf("%s: %d edges, %q", name, len(b.Edges), found)
		}
	}
}
