package live

import (
	"slices"
	"testing"
)

func TestSideBySideExplainsItsResults(t *testing.T) {
	study := serveSweep(t, 2, `[
		{"variable": "loss", "value": 3, "conditions": {"n": 1}}, {"variable": "size", "value": 7, "conditions": {"n": 1}},
		{"variable": "loss", "value": 1, "conditions": {"n": 2}}, {"variable": "size", "value": 7, "conditions": {"n": 2}}]`)
	got := found(get(t, study+"/compare?run=RN1/1&run=RN1/2"), `Note: ([^<]*)`)
	if want := []string{"each difference is RN1/2 minus RN1/1.", "1 result equal in both: size."}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
