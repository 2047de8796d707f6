package canon_test

import (
	"testing"

	"claimset/git-claimset/canon"
)

func TestAsTyped(t *testing.T) {
	for word, want := range map[string]canon.Value{
		"3.10": `"3.10"`, "1.20": `"1.20"`, "22.040": `"22.040"`, "4412e31": `"4412e31"`, "12E345": `"12E345"`, "0e12345": `"0e12345"`,
		"007": `"007"`, "1.2.3": `"1.2.3"`, "1e999": `"1e999"`, "NaN": `"NaN"`,
		"3.1": "3.1", "0.10": "0.1", "2.0": "2.0", "2.00": "2.0", "-1.50": "-1.5", "1e-3": "0.001", "1.50e3": "1500.0", "10e6": "10000000.0",
		"12345678901234567890": "12345678901234567890", "true": "true", "[8, 8]": "[8,8]",
	} {
		if got := canon.AsTyped(word); got != want {
			t.Errorf("AsTyped(%s) = %s, want %s", word, string(got), string(want))
		}
	}
}
