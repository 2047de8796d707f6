package qualitative_test

import (
	"testing"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/qualitative"
)

func TestTally(t *testing.T) {
	s := begin(t, present)
	s.add("coding", `{"source":"SR1","codes":["TM2"],"pass":1}`)
	s.add("coding", `{"source":"SR1","codes":["TM3"],"pass":"2","unit":"title"}`)
	s.add("coding", `{"source":"SR2","codes":["TM2","TM3"],"pass":"1"}`)
	s.add("coding", `{"source":"SR3","codes":["TM2"]}`)
	s.add("coding", `{"source":"SR3","codes":["TM3"]}`)
	s.add("CD5", `{"source":"SR3","withdrawn":true}`)
	s.add("coding", withheld)
	snapshot := qualitative.Take(s.Record)
	for count, want := range map[string][3]int{ // value, units, missing
		`{"codes":["TM1"]}`:                                              {3, 3, 0}, // only ever applied as TM2
		`{"codes":["TM3"]}`:                                              {2, 2, 0},
		`{"codes":["TM2","TM3"],"unit":"coding"}`:                        {4, 4, 0},
		`{"codes":["TM1","TM3"],"match":"all"}`:                          {2, 2, 0},
		`{"codes":["TM1","TM3"],"match":"all","unit":"coding"}`:          {1, 1, 0},
		`{"codes":["TM2","TM3"],"unit":"coding","distinct_by":"source"}`: {3, 4, 0},
		`{"codes":["TM2"],"distinct_by":"author"}`:                       {1, 3, 1},
		`{"codes":["TM2"],"distinct_by":"year"}`:                         {2, 3, 1},
		`{"codes":["TM2"],"distinct_by":"venue"}`:                        {2, 3, 1},
		`{"codes":["TM2"],"where":{"pass":1}}`:                           {2, 2, 0},
		`{"codes":["TM3"],"where":{"unit":"title"}}`:                     {1, 1, 0},
		`{"codes":["TM2"],"where":{"coder":"AC2"}}`:                      {0, 0, 0},
		`{"codes":["TM2"],"where":{"coder":"AC1","venue":"forum"}}`:      {1, 1, 0},
		`{"codes":["TM2"],"where":{"published_to":2025}}`:                {2, 2, 0},
		`{"codes":["TM2"],"where":{"published_to":"2025-12-30"}}`:        {1, 1, 0},
		`{"codes":["TM2"],"where":{"published_from":"2025-12-31"}}`:      {1, 1, 0},
	} {
		parsed, problems := qualitative.ParseCount(canon.Value(count))
		if problems != nil {
			t.Fatalf("%s: %v", count, problems)
		}
		if got := snapshot.Tally(parsed); [3]int{got.Value, got.Units, got.Missing} != want {
			t.Errorf("%s gives %+v, want %v", count, got, want)
		}
	}
}

func TestSnapshotFollowsCorrections(t *testing.T) {
	s := begin(t, present)
	s.add("coding", `{"source":"SR1","codes":["TM2"],"quote":{"exact":"slow","prefix":"Café is ","start":8,"end":12},"code_versions":{"TM2":"TM2"}}`)
	s.source("SR1", "text/plain", `,"venue":"blog"`)
	s.add("TM1", "%s", s.code(`"broader":["TM2"],`)) // a circle
	s.add("coding", `{"source":"SR4","codes":["TM3"]}`)
	s.add("CD2", `{"source":"SR4","none_apply":true,"pass":2}`)
	const code = `"term":"fault","definition":"A fault.","code":{"include":"Says so."}`
	const coder = `"coder":"AC1","at":"2026-10-15T10:00:00Z"`
	snapshot := qualitative.Take(s.Record)
	sameJSON(t, canon.Marshal(snapshot), `{
		"codes":[{"id":"TM2","version":"TM2",`+code+`,"broader":["TM1"]},{"id":"TM1","version":"TM5",`+code+`,"broader":["TM2"]}],
		"sources":[{"id":"SR4","venue":"blog","retrieved_at":"2026-10-15"}],
		"codings":[
			{"id":"CD1","root":"CD1","source":"SR4","codes":["TM2"],"code_versions":{"TM2":"TM2"},`+coder+`,"quote":{"exact":"slow","start":8,"end":12}},
			{"id":"CD3","root":"CD2","source":"SR4","codes":[],"code_versions":null,`+coder+`,"pass":2,"none_apply":true}]}`)
	count, _ := qualitative.ParseCount(`{"codes":["TM1"]}`)
	if got := snapshot.Tally(count).Value; got != 1 {
		t.Errorf("the count is %d, want 1", got)
	}
}
