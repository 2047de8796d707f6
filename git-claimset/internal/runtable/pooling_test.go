package runtable

import (
	"slices"
	"strings"
	"testing"
)

func TestRepeatsInAGroup(t *testing.T) {
	const result = `[{"variable": "loss", "value": 1}]`
	command := func(line string) string { return `"command": ["` + strings.ReplaceAll(line, " ", `", "`) + `"]` }
	seeded := command("fit --lr 1 --seed 1")
	for _, c := range []struct {
		name string
		runs []string
		want string
	}{
		{"same seed", []string{seeded, result, seeded, result}, "RN2 repeats RN1"},
		{"written in another way", []string{seeded, result, command("fit --seed=1 --lr=1.0"), result}, "RN2 repeats RN1"},
		{"same list of seeds", []string{`"seeds": [1, 2]`, result, `"seeds": [3, 4]`, result, `"seeds": [1, 2]`, result}, "RN3 repeats RN1"},
		{"many", slices.Repeat([]string{seeded, result}, 6), "RN2 repeats RN1, RN3 repeats RN1, RN4 repeats RN1, and 2 more"},
		{"another seed", []string{seeded, result, command("fit --lr 1 --seed 2"), result}, ""},
		{"another parameter", []string{seeded, result, command("fit --lr 2 --seed 1"), result}, ""},
		{"another program", []string{seeded, result, command("tune --lr 1 --seed 1"), result}, ""},
		{"no seed", []string{command("bench"), result, command("bench"), result}, ""},
		{"no results", []string{seeded, "", seeded, result}, ""},
	} {
		s, err := Select(study("0.21", c.runs...).View(""), Query{GroupBy: []string{"by"}})
		if err != nil {
			t.Fatal(err)
		}
		if _, got, _ := strings.Cut(strings.Join(s.Remarks, "\n"), "more than once: "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
