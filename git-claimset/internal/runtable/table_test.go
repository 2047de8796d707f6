package runtable

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/labfs"
	"claimset/git-claimset/labtest"
	"claimset/git-claimset/record"
)

// study returns a record of exploratory runs, each given as a patch to its body and its results.
func study(version string, runs ...string) *labtest.Lab {
	l := labtest.Begin(version)
	for i := 0; i < len(runs); i += 2 {
		l.Run(event.Header{ID: event.ID(fmt.Sprint("RN", i/2+1))}, `{"label": "exploratory", "plan": null, "plan_version": null, `+runs[i]+`}`, runs[i+1])
	}
	l.Rows = labfs.RowsIn(l.FS())
	return l
}

func text(t *testing.T, r *record.Record, q Query) string {
	t.Helper()
	s, err := Select(r, q)
	if err != nil {
		t.Fatal(err)
	}
	lines := []string{strings.Join(Names(s.Shown), " ")}
	for _, row := range s.Rows {
		var cells []string
		for _, c := range s.Shown {
			cells = append(cells, c.Format(row.Value(c)))
		}
		lines = append(lines, strings.Join(cells, " "))
	}
	return strings.Join(lines, "|")
}

func TestQueries(t *testing.T) {
	for _, version := range []string{"0.21", "0.23"} {
		l := study(version,
			`"command": ["train", "--lr", "0.1", "--epochs=3"], "parameters": {"py": 3.1}`, `[{"variable": "loss", "value": 0.512345}]`,
			`"command": ["train", "--lr", "1e-3", "--epochs=3"], "parameters": {"py": "3.10"}`, `[{"variable": "val_loss", "value": 0.25}]`,
			`"command": ["train", "--rate", "{lr}", "--epochs=3"], "parameters": {"run_options": {"each": ["lr=0.01,1,2"]}}`,
			`[{"variable": "loss", "value": 9, "conditions": {"lr": 1}}, {"variable": "loss", "value": 0.4, "conditions": {"lr": 0.01}},
			  {"variable": "difference in loss", "value": 8.6, "conditions": {"lr": 1, "comparator": "0.01"}}]`)
		if got, want := text(t, l.View(""), Query{Sort: "loss", Columns: []string{"loss"}}), "run loss|RN3/2 9|RN1 0.5123|RN3/1 0.4|RN2 |RN3/3 "; got != want {
			t.Errorf("without a term: got %s, want %s", got, want)
		}
		l.Add(event.Header{ID: "TM1"}, `{"term": "loss", "definition": "Error. Lower is better. Also recorded as [\"val_loss\"]."}`)
		for want, q := range map[string]Query{
			"run lr py loss|RN1 0.1 3.1 0.5123|RN2 0.001 3.10 0.25|RN3/1 0.01  0.4|RN3/2 1  9|RN3/3 2  ": {},
			"run loss|RN2 0.25|RN3/1 0.4|RN1 0.5123|RN3/2 9|RN3/3 ":                                      {Sort: "val_loss", Columns: []string{"loss"}},
			"run lr|RN2 0.001|RN3/1 0.01":                                                                {Where: []string{"lr<0.1"}, Columns: []string{"lr"}},
			"run lr|RN3/1 0.01|RN1 0.1":                                                                  {Where: []string{"lr <= 0.1 and loss > 0.3"}, Columns: []string{"lr"}, Sort: "lr"},
			"run loss|RN2 0.25":                                                                          {Where: []string{"py=3.10"}},
			"run loss|RN1 0.5123":                                                                        {Where: []string{"py==3.1"}},
			"run epochs|RN1 3":                                                                           {Where: []string{"lr=0.10"}, Columns: []string{"ep*"}},
			"run|RN3/1|RN3/2|RN3/3":                                                                      {Last: 1, Columns: []string{"run"}},
			"run command|RN3/2 train --rate 1 --epochs=3":                                                {Where: []string{"run=RN3", "lr!=2", "loss>=9"}, Columns: []string{"command"}},
		} {
			if got := text(t, l.View(""), q); got != want {
				t.Errorf("%s, %+v:\ngot  %s\nwant %s", version, q, got, want)
			}
		}
	}
}

func TestConditionsUnitsAndClashingNames(t *testing.T) {
	r := study("0.21",
		`"parameters": {"run_name": "first", "name": "a", "acc": 1, "c.yaml#lr": 1}`,
		`[{"variable": "acc", "value": 1, "conditions": {"split": "val"}}, {"variable": "acc", "value": 2, "conditions": {"split": "test"}}, {"variable": "t", "value": 5, "unit": "s"}]`,
		`"parameters": {"name": "b", "acc": 1, "c.yaml#lr": 2}`, `[{"variable": "t", "value": 7, "unit": "ms"}]`).View("")
	for want, q := range map[string]Query{
		"run run.name name lr acc[split=val] acc[split=test] t t[unit=ms]|RN1 first a 1 1 2 5 |RN2  b 2    7": {},
		"run acc[split=test]|RN1 2":     {Where: []string{"acc[split=test]>1"}, Columns: []string{"acc[split=test]"}},
		"run name run.name|RN1 a first": {Where: []string{"name=a"}, Columns: []string{"name,run.name"}},
		"run split acc|RN1 val 1":       {Where: []string{"split=val"}, Columns: []string{"split,acc"}},
	} {
		if got := text(t, r, q); got != want {
			t.Errorf("%+v:\ngot  %s\nwant %s", q, got, want)
		}
	}
	if _, err := Select(r, Query{Sort: "none"}); !errors.As(err, new(*NameError)) {
		t.Errorf("an unknown name gives %v", err)
	}
	for _, where := range []string{"lr", "<1", "lr<", "lr<fast", "lr=>1", "lr!1"} {
		if _, err := Select(r, Query{Where: []string{where}}); err == nil {
			t.Errorf("%q is accepted", where)
		}
	}
}

func TestEveryKeyOfJSONIsAColumn(t *testing.T) {
	r := study("0.21", `"seeds": [1]`, "").View("")
	for field := range reflect.TypeFor[rowJSON]().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if key == "parameters" || key == "results" {
			continue
		}
		for _, name := range []string{key, "run." + key} {
			if _, err := Select(r, Query{Where: []string{name + "!=0"}, Sort: name, Columns: []string{name}, GroupBy: []string{name}}); err != nil {
				t.Error(err)
			}
		}
	}
}

func TestMinorFactsTakeNoName(t *testing.T) {
	r := study("0.21", `"parameters": {"lr": 1, "c.yaml#cell": "lstm"}`,
		`[{"variable": "dirty", "value": 4, "conditions": {"split": "val"}}, {"variable": "f1", "value": 2, "conditions": {"label": "cat"}}]`).View("")
	for want, q := range map[string]Query{
		"run lr|RN1 1":                       {Columns: []string{"l*"}},
		"run cell|RN1 lstm":                  {Columns: []string{"cell"}},
		"run dirty[split=val]|RN1 4":         {Columns: []string{"dirty"}},
		"run f1 run.label|RN1 2 exploratory": {Where: []string{"label=cat", "run.label=exploratory"}, Columns: []string{"f1,run.label"}},
	} {
		if got := text(t, r, q); got != want {
			t.Errorf("%+v:\ngot  %s\nwant %s", q, got, want)
		}
	}
}

func TestRetractedRunIsNeverBestNorInAGroup(t *testing.T) {
	l := study("0.21", `"seeds": [1]`, `[{"variable": "acc", "value": 1}]`, `"seeds": [2]`, `[{"variable": "acc", "value": 3}]`, `"seeds": [3]`, `[{"variable": "acc", "value": 99}]`)
	l.Add(event.Header{ID: "DC1"}, `{"text": "Retracted: a leak", "affects": ["RN3"]}`)
	if got, want := text(t, l.View(""), Query{Sort: "acc"}), "run status seed acc|RN2 success 2 3|RN1 success 1 1|RN3 retracted 3 99"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	s, err := Select(l.View(""), Query{GroupBy: []string{"by"}, Sort: "acc"})
	if err != nil {
		t.Fatal(err)
	}
	best, _ := s.Extremes(s.SortedBy)
	if got := s.Groups[0].Summary(s.SortedBy); len(s.Groups) != 1 || got.N != 2 || got.Mean != 2 || got.SD*got.SD-2 > 1e-12 || best.ID() != "RN2" {
		t.Errorf("got %+v in %d groups", got, len(s.Groups))
	}
}
