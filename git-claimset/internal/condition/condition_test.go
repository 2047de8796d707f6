package condition

import (
	"slices"
	"testing"
)

func TestSplit(t *testing.T) {
	for list, want := range map[string][]string{
		`a, b`:                  {"a", "b"},
		`"64,64",128`:           {"64,64", "128"},
		`[8,8], [16,[1,2]]`:     {"[8,8]", "[16,[1,2]]"},
		`Adam(0.9,0.99),sgd`:    {"Adam(0.9,0.99)", "sgd"},
		`{"a":1,"b":"]"},["x"]`: {`{"a":1,"b":"]"}`, `["x"]`},
		`"[8,8]",1`:             {"[8,8]", "1"},
		`:),:-)`:                {":)", ":-)"},
	} {
		if got, err := Split(list, ','); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v", list, got, err)
		}
	}
}
