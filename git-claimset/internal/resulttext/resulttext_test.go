package resulttext

import (
	"testing"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
)

func TestLine(t *testing.T) {
	for result, want := range map[string]string{
		`{"value": 0.831249, "unit": "1"}`: "0.8312",
		`{"value": "high"}`:                "high",
		`{"value": 12.4, "unit": "ms", "interval": {"lower": 11.9, "upper": 12.9, "level": 0.95}}`:                            "12.4 ms (95% interval 11.9 to 12.9)",
		`{"value": 1, "interval": {"lower": 0.99999, "upper": 1.00001, "level": 0.99999}}`:                                    "1 (99.999% interval 0.99999 to 1.00001)",
		`{"value": 3, "uncertainty": [{"kind": "se", "value": 0.2}]}`:                                                         "3 ± 0.2 se",
		`{"value": 3, "uncertainty": [{"kind": "systematic", "plus": 0.2, "minus": 0.1}]}`:                                    "3 +0.2 −0.1 systematic",
		`{"value": 3, "interval": {"lower": 2, "upper": 4, "kind": "credible"}, "uncertainty": [{"kind": "sd", "value": 1}]}`: "3 (credible interval 2 to 4; ± 1 sd)",
	} {
		var o event.Observation
		if err := canon.Read([]byte(result), &o); err != nil {
			t.Fatal(err)
		}
		if got := Line(&o); got != want {
			t.Errorf("%s: got %q, want %q", result, got, want)
		}
	}
}
