//go:build unix

// Claimset-soak stresses git claimset with kills and with many clones, and checks
// that nothing acknowledged is lost, duplicated, renumbered or left unpushed.
// docs/dev/architecture.md describes the method.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"claimset/cmd/internal/soak"
)

// killsPerStudy keeps each study small, so that the kills stay quick.
const killsPerStudy = 500

func main() {
	program := flag.String("program", "git-claimset", "the program to test")
	kills := flag.Int("kills", 10000, "the number of kills; every fourth study also has git's maintenance")
	crowds := flag.Bool("crowds", true, "also run 50 clones with 1 run each, and 10 with 20")
	seed := flag.Uint64("seed", 1, "the seed of the first study")
	limit := flag.Duration("limit", time.Hour, "fail if the whole soak takes longer than this")
	flag.Parse()

	var scenarios []soak.Scenario
	if *crowds {
		scenarios = append(scenarios, soak.Crowd{Clones: 50, Runs: 1}, soak.Crowd{Clones: 10, Runs: 20})
	}
	for left, seed := *kills, *seed; left > 0; left, seed = left-killsPerStudy, seed+1 {
		scenarios = append(scenarios, soak.Kills{Count: min(left, killsPerStudy), Seed: seed, Maintenance: seed%4 == 0})
	}
	if err := run(*program, scenarios, *limit); err != nil {
		fmt.Fprintln(os.Stderr, "claimset-soak:", err)
		os.Exit(1)
	}
}

func run(program string, scenarios []soak.Scenario, limit time.Duration) error {
	program, err := exec.LookPath(program)
	if err != nil {
		return err
	}
	if program, err = filepath.Abs(program); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	fmt.Printf("%-38s %8s %6s %12s %11s %8s %8s\n", "scenario", "commands", "killed", "acknowledged", "maintenance", "slowest", "time")
	for _, scenario := range scenarios {
		dir, err := os.MkdirTemp("", "claimset-soak-")
		if err != nil {
			return err
		}
		started := time.Now()
		c, err := soak.Run(ctx, program, dir, scenario)
		if err != nil {
			return fmt.Errorf("%s: %w\nthe repositories are kept in %s", scenario, err, dir)
		}
		fmt.Printf("%-38s %8d %6d %12d %11d %7.1fs %7.1fs\n", scenario, c.Commands, c.Killed, c.Acknowledged, c.Maintenance, c.Slowest.Seconds(), time.Since(started).Seconds())
		if err := os.RemoveAll(dir); err != nil {
			return err
		}
	}
	return nil
}
