//go:build unix

package soak

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"claimset/git-claimset/event"
)

// check looks at the remote through a fresh clone, and then at each old one.
func (w *world) check() error {
	if _, err := w.run(".", "git clone -q --no-local "+remote+" fresh", "git -C "+remote+" fsck --strict --no-dangling"); err != nil {
		return err
	}
	if report, err := w.run("fresh", "claimset verify --remote"); err != nil {
		return err
	} else if strings.Contains(report, "WARNING") {
		return fmt.Errorf("verify --remote warns:\n%s", report)
	}
	log, err := os.ReadFile(filepath.Join(w.dir, "fresh/claimset/s/lab/lab.jsonl"))
	if err != nil {
		return err
	}
	if err := w.checkLog(string(log)); err != nil {
		return err
	}
	for _, clone := range w.clones {
		tip, err := w.run(clone, "git fsck --strict --no-dangling", "git rev-parse "+branch)
		if err != nil {
			return err
		}
		if _, err := w.run(remote, "git merge-base --is-ancestor "+strings.TrimSpace(tip)+" "+branch); err != nil {
			return fmt.Errorf("%s has unpushed commits: %w", clone, err)
		}
		if changed, err := w.run(clone, "git -C claimset/s status --porcelain"); err != nil {
			return err
		} else if changed != "" {
			return fmt.Errorf("%s has uncommitted files:\n%s", clone, changed)
		}
	}
	return nil
}

// checkLog finds each printed ID on the event that it was printed for, and no
// event twice.
func (w *world) checkLog(log string) error {
	events, bad := event.ParseLog(log)
	if len(bad) > 0 {
		return bad[0]
	}
	lines, seen, unlabelled := map[event.ID]string{}, map[string]bool{}, 0
	for _, e := range events {
		lines[e.ID] = e.Line
		label := anyLabel.FindString(e.Line)
		if label == "" && e.Type == event.TypeRun {
			unlabelled++
		} else if label != "" && seen[label] {
			return fmt.Errorf("%s is recorded twice", label)
		}
		seen[label] = true
	}
	for id, label := range w.printed {
		if line, found := lines[id]; !found || anyLabel.FindString(line) != label {
			return fmt.Errorf("%s was printed for %q, and is now %q", id, label, line)
		}
		if label == "" {
			unlabelled--
		}
	}
	if unlabelled != 0 {
		return fmt.Errorf("the record has %d more identical runs than were acknowledged", unlabelled)
	}
	return nil
}
