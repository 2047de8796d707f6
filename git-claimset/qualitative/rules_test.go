package qualitative_test

import (
	"testing"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/qualitative"
	"claimset/git-claimset/record"
)

// A ruling gives the rules that a body breaks in each form; "" is none.
type ruling struct{ body, present, former string }

func (s *study) expect(head string, wrap func(string) string, rulings []ruling) {
	s.t.Helper()
	for _, r := range rulings {
		want := r.former
		if s.Features.Extensions {
			want = r.present
		}
		if got := s.broken(head, wrap(r.body)); got != want {
			s.t.Errorf("%s %s breaks %q, want %q", head, r.body, got, want)
		}
	}
}

func braces(members string) string { return "{" + members + "}" }

func TestCodings(t *testing.T) {
	inBothForms(t, func(_ *testing.T, s *study) {
		s.add("TM2", "%s", s.code(""))                                            // TM5
		s.add("TM3", `{"term":"fault","kind":"concept","definition":"Retired."}`) // TM6
		s.add("term", withheld)                                                   // TM7
		s.expect("coding", braces, []ruling{
			{`"source":"SR1","codes":["TM1","TM2"],"unit":"p1","pass":1,"code_versions":{"TM1":"TM1","TM2":"TM5"}`, "", ""},
			{`"source":"SR1","codes":["TM7"]`, "", ""},
			{`"source":"SR1","none_apply":true`, "", ""},
			{`"codes":["TM1"]`, "qualitative.L1", "L27"},
			{`"source":"Q1","codes":["TM1"]`, "L12 qualitative.L1", "L12 L27"},
			{`"source":"SR1"`, "qualitative.L1", "L27"},
			{`"source":"SR1","codes":["TM4"]`, "qualitative.L1", "L27"},
			{`"source":"SR1","codes":["TM3"]`, "qualitative.L1", "L27"},
			{`"source":"SR1","codes":["TM2","TM5"]`, "qualitative.L1", "L27"},
			{`"source":"SR1","codes":["TM1"],"code_versions":{"TM1":"TM5"}`, "qualitative.L1", "L27"},
			{`"source":"SR1","codes":["TM1"],"code_versions":{}`, "schema", "schema"},
			{`"source":"SR1","codes":["TM1"],"code_versions":{"TM1":"TM1","TM2":"TM2"}`, "schema", "schema"},
			{`"source":"SR1","codes":["TM1"],"none_apply":true`, "schema", "schema"},
			{`"source":"SR1","codes":["TM1"],"pass":1.5`, "schema", "schema"},
			{`"source":"SR1","codes":["TM1"],"memo":" "`, "schema", "schema"},
			{`"source":"SR1","codes":"TM1"`, "schema", "schema"},
			{`"source":"SR1","withdrawn":true`, "schema", "schema"},
		})
		s.add("coding", `{"source":"SR1","codes":["TM1"]}`)
		s.expect("CD1", braces, []ruling{
			{`"source":"SR1","withdrawn":true`, "", ""},
			{`"source":"SR1","withdrawn":true,"codes":["TM1"]`, "schema", "schema"},
		})
	})
}

func TestQuotes(t *testing.T) {
	inBothForms(t, func(_ *testing.T, s *study) {
		of := func(id string) func(string) string {
			return func(quote string) string { return `{"source":"` + id + `","codes":["TM1"],"quote":{` + quote + "}}" }
		}
		s.expect("coding", of("SR1"), []ruling{
			{`"exact":"slow.\nIt","prefix":"not compared","start":8,"end":16`, "", ""},
			{`"exact":"slow","start":9,"end":13`, "qualitative.L2", "L25"},
			{`"exact":"slow","start":8,"end":13`, "qualitative.L2", "L25"},
			{`"exact":"slow","start":800,"end":804`, "qualitative.L2", "L25"},
			{`"exact":"slow","start":8,"end":8`, "schema", "schema"},
			{`"exact":"Café","end":4`, "schema", "schema"},
			{`"exact":" ","start":4,"end":5`, "schema", "schema"},
			{`"exact":"slow","start":8,"end":12,"page":1`, "schema", "schema"},
		})
		const misquote = `"exact":"fast","start":8,"end":12`
		s.expect("coding", of("SR3"), []ruling{{misquote, "L25", "L25"}})

		// Where the source cannot be seen, nothing can be said against a quote.
		s.add("source", withheld)
		s.expect("coding", of("SR4"), []ruling{{misquote, "", ""}})
		text := s.files["private/sources/SR2/post"]
		delete(s.files, "private/sources/SR2/post")
		s.expect("coding", of("SR2"), []ruling{{misquote, "", ""}})
		s.files["private/sources/SR2/renamed"] = text
		s.expect("coding", of("SR2"), []ruling{{misquote, "qualitative.L2", "L25"}})
	})
}

func TestCodes(t *testing.T) {
	inBothForms(t, func(_ *testing.T, s *study) {
		ofKind := func(kind string) func(string) string {
			return func(code string) string {
				return `{"term":"t","kind":"` + kind + `","definition":"d",` + s.part("code", code) + "}"
			}
		}
		s.expect("term", ofKind("concept"), []ruling{
			{`{"include":"i","exclude":"e","examples":["x"]}`, "", ""},
			{`{"exclude":"e"}`, "schema", "schema"},
			{`{"include":"i","exclude":""}`, "schema", "schema"},
			{`{"include":"i","examples":"x"}`, "schema", "schema"},
			{`{"include":"i","colour":"red"}`, "schema", "schema"},
		})
		s.expect("term", ofKind("method"), []ruling{{`{"include":"i"}`, "schema", "schema"}})
	})
}

func TestCounts(t *testing.T) {
	inBothForms(t, func(_ *testing.T, s *study) {
		s.expect("plan", s.plan, []ruling{
			{`{"codes":["TM1"],"match":"all","unit":"coding","distinct_by":"year","where":{"pass":1,"published_to":2025}}`, "", ""},
			{`{"codes":["TM4"]}`, "qualitative.L3", "L27"},
			{`{"codes":["TM9"]}`, "L12 qualitative.L3", "L12 L27"},
			{`{"codes":[]}`, "qualitative.L3", "L15"},
			{`["TM1"]`, "qualitative.L3", "L15"},
			{`{"codes":["TM1"],"limit":3}`, "qualitative.L3", "L15"},
			{`{"codes":["TM1"],"match":"most"}`, "qualitative.L3", "L15"},
			{`{"codes":["TM1"],"unit":"author"}`, "qualitative.L3", "L15"},
			{`{"codes":["TM1"],"distinct_by":"day"}`, "qualitative.L3", "L15"},
			{`{"codes":["TM1"],"where":{"author":"a-1"}}`, "qualitative.L3", "L15"},
			{`{"codes":["TM1"],"where":{"published_from":"May"}}`, "qualitative.L3", "L15"},
		})
	})
}

func TestForms(t *testing.T) {
	const (
		count    = `{"codes":["TM1"]}`
		term     = `{"term":"t","kind":"concept","definition":"d",`
		variable = `{"variable":"count: n"}`
	)
	for _, c := range []struct{ version, head, body, want string }{
		{present, "term", term + `"code":{"include":"i"}}`, "schema"},
		{present, "plan", planWith(`{"count":`+count+"}", ""), "L15"},
		{present, "run", runWith(`,"codings":{}`), "schema"},
		{present, "plan", planWith(variable, `,"ext":{"qualitative":{"counts":{}}}`), "qualitative.L3"},
		{present, "plan", planWith(variable, `,"ext":{"qualitative":{"counts":{"m":`+count+"}}}"), "qualitative.L3"},
		{present, "term", term + `"ext":{"qualitative":{"counts":{}}}}`, "qualitative.L4"},
		{present, "plan", planWith(variable, `,"ext":{"qualitative":{"code":{}}}`), "qualitative.L4"},
		{present, "run", runWith(`,"ext":{"qualitative":{"code":{}}}`), "qualitative.L4"},
		{present, "note", `{"text":"t","ext":{"qualitative":{}}}`, "L30"},
		{former, "plan", planWith(`{"count":`+count+`,"run":1}`, ""), ""},
		{former, "plan", planWith(`{"count":`+count+`,"field":"value"}`, ""), "L15"},
		{former, "term", term + `"ext":{"qualitative":{"code":{"include":"i"}}}}`, "schema"},
		{former, "extension", `{"name":"qualitative","version":"0.1"}`, "L30"},
	} {
		s := begin(t, c.version)
		s.add("plan", "%s", s.plan(count))
		if got := s.broken(c.head, c.body); got != c.want {
			t.Errorf("v%s: %s breaks %q, want %q", c.version, c.body, got, c.want)
		}
	}
}

func TestUndeclared(t *testing.T) {
	s := begin(t, present)
	s.Record = record.Of(s.Events()[:2])
	if got := s.broken("term", s.code("")); got != "L30" {
		t.Errorf("a code before the declaration breaks %q, want L30", got)
	}
}

func TestWritersUseTheRecordsForm(t *testing.T) {
	inBothForms(t, func(t *testing.T, s *study) {
		term := &event.Term{Term: "fault", Kind: "concept", Definition: "A fault."}
		qualitative.SetCode(term, qualitative.Code{Include: "Says so."}, s.Features)
		sameJSON(t, canon.Marshal(term), s.code(""))

		const count = `{"codes":["TM1"]}`
		plan := event.As[event.Plan](s.next("plan", planWith(`{"count":`+count+"}", "")))
		qualitative.PlaceCounts(plan, s.Features)
		sameJSON(t, canon.Marshal(plan), s.plan(count))
	})
}

// Replaying events on a newer head gives them other IDs.
func TestRewrite(t *testing.T) {
	inBothForms(t, func(t *testing.T, s *study) {
		renamed := map[event.ID]event.ID{"TM1": "TM2", "TM2": "TM3", "SR1": "SR2"}
		rewrite := func(head, body string) canon.Value {
			return event.Rewrite(event.Type(head), s.next(head, body).Raw, renamed)
		}
		sameJSON(t, rewrite("plan", s.plan(`{"match":"all","codes":["TM1","TM2"]}`)), s.plan(`{"match":"all","codes":["TM2","TM3"]}`))
		sameJSON(t, rewrite("coding", `{"source":"SR1","codes":["TM1","TM2"],"code_versions":{"TM1":"TM1","TM2":"TM2"}}`),
			`{"source":"SR2","codes":["TM2","TM3"],"code_versions":{"TM2":"TM2","TM3":"TM3"}}`)
	})
}

// sameJSON compares all but spacing, so the order of keys matters.
func sameJSON(t *testing.T, got canon.Value, want string) {
	t.Helper()
	if want := canon.Value(want).Compact(); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
