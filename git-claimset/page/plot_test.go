package page

import (
	"slices"
	"testing"

	"claimset/git-claimset/decision"
)

func TestThresholds(t *testing.T) {
	bound := []decision.Binding{{Name: "a", Value: "1"}, {Name: "b", Value: "8"}}
	for text, want := range map[string][]float64{"a < 8": {8}, "abs(a) < 2": {-2, 2}, "a < b / 2": {4}, "a < b": nil, "a + b < 3": nil} {
		if got := thresholds(decision.Rule{Supported: text}, "a", bound); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}
