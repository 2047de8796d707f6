package provenance

import (
	"strings"
	"testing"
)

func TestValueOf(t *testing.T) {
	for command, want := range map[string]string{
		"train optim.base_lr=0.1":                     "0.1",
		"train ++optim.base_lr=0.1":                   "0.1",
		"train --optim.base-lr 0.1":                   "0.1",
		"train --base_lr=0.1 --base-lr -2":            "-2",
		"train --lr 0.1":                              "",
		"train other.base_lr=0.1":                     "",
		"train base_lr=0.1":                           "",
		"train --base_lr --verbose optim.base_lr 0.1": "",
	} {
		if got, _ := valueOf("optim.base_lr", strings.Fields(command)); got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}
