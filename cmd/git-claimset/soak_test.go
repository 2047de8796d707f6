//go:build unix

package main

import (
	"os"
	"os/exec"
	"testing"

	"claimset/cmd/internal/soak"
)

// TestSoak is the short form of claimset-soak.
func TestSoak(t *testing.T) {
	t.Parallel()
	program, err := exec.LookPath("git-claimset")
	if err != nil {
		t.Fatal(err)
	}
	kills := 15
	if os.Getenv("CLAIMSET_SLOW") != "" {
		kills = 40
	}
	for name, scenario := range map[string]soak.Scenario{
		"kills":       soak.Kills{Count: 3 * kills, Seed: 2026},
		"maintenance": soak.Kills{Count: kills, Seed: 2027, Maintenance: true},
		"crowd":       soak.Crowd{Clones: 5, Runs: 2},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			counts, err := soak.Run(t.Context(), program, t.TempDir(), scenario)
			if err != nil {
				t.Fatal(err)
			}
			if counts.Acknowledged == 0 {
				t.Error("no writer lived to print an ID")
			}
		})
	}
}
