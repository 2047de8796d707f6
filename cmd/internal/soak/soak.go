//go:build unix

// Package soak tests that the program loses nothing under stress. It drives the
// real program and real git against a local remote that has the server's hook.
package soak

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"claimset/git-claimset/event"
)

// A Scenario is one way of stressing a study.
type Scenario interface {
	fmt.Stringer
	play(*world) error
}

// Counts say what a scenario did.
type Counts struct {
	Commands     int           // writing commands started
	Killed       int           // those that died of SIGKILL
	Acknowledged int           // those that printed an ID
	Maintenance  int           // git maintenance commands that succeeded meanwhile
	Slowest      time.Duration // the longest that a command took
}

// Run plays a scenario in the empty folder dir. It returns an error unless every
// acknowledged event is on the remote once, under the ID that was printed, and the
// record and every repository verify.
func Run(ctx context.Context, program, dir string, s Scenario) (Counts, error) {
	w := &world{ctx: ctx, program: program, dir: dir, printed: map[event.ID]string{}}
	if err := w.setUp(); err != nil {
		return w.Counts, err
	}
	if err := s.play(w); err != nil {
		return w.Counts, err
	}
	return w.Counts, w.check()
}

// A world is a remote, its clones, and what their commands have printed.
type world struct {
	ctx          context.Context
	program, dir string
	clones       []string

	mu sync.Mutex
	Counts
	printed map[event.ID]string // the label of the command that printed each ID
}

const (
	remote = "remote.git"
	branch = "refs/heads/claimset/s"
)

// command prepares a command in its own process group, in a folder of the world.
func (w *world) command(dir string, args ...string) *exec.Cmd {
	if args[0] == "claimset" {
		args = append([]string{w.program}, args[1:]...)
	}
	cmd := exec.CommandContext(w.ctx, args[0], args[1:]...)
	cmd.Dir = filepath.Join(w.dir, dir)
	cmd.Env = []string{
		"PATH=" + filepath.Dir(w.program) + string(os.PathListSeparator) + os.Getenv("PATH"),
		"HOME=" + w.dir, "GIT_CONFIG_NOSYSTEM=1", "CLAIMSET_ACTOR=AC1",
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return cmd
}

// run runs command lines in turn. Their words are separated by spaces.
func (w *world) run(dir string, lines ...string) (last string, err error) {
	for _, line := range lines {
		out, err := w.command(dir, strings.Fields(line)...).CombinedOutput()
		if last = string(out); err != nil {
			return last, fmt.Errorf("%s: %s: %w\n%s", dir, line, err, out)
		}
	}
	return last, nil
}

// setUp makes a study on a hooked remote. All clones have the same git identity.
func (w *world) setUp() error {
	if _, err := w.run(".",
		"git config --global user.name Soak", "git config --global user.email soak@example.org",
		"git config --global init.defaultBranch main", "git config --global gc.autoDetach false",
		"git init -q --bare "+remote, "claimset hooks install --server "+remote, "git clone -q "+remote+" first"); err != nil {
		return err
	}
	_, err := w.run("first",
		"claimset setup --study s --title Soak", "git add .", "git commit -q -m code", "git push -q origin main",
		"claimset actor --kind human --name Soak")
	return err
}

// inClones makes n clones, and then calls work for all of them at once.
func (w *world) inClones(n int, work func(i int, clone string) error) error {
	for i := range n {
		clone := "clone" + strconv.Itoa(i)
		if _, err := w.run(".", "git clone -q --no-local "+remote+" "+clone); err != nil {
			return err
		}
		if _, err := w.run(clone, "claimset setup"); err != nil {
			return err
		}
		w.clones = append(w.clones, clone)
	}
	errs := make([]error, n)
	var group sync.WaitGroup
	for i, clone := range w.clones {
		group.Go(func() { errs[i] = work(i, clone) })
	}
	group.Wait()
	return errors.Join(errs...)
}

// A write is one command that appends an event.
type write struct {
	// label is a word that only this write's event holds. Without one, several
	// writes make identical events.
	label string
	isRun bool
	// killAfter, if set, is when the command gets SIGKILL, alone or with its process group.
	killAfter time.Duration
	killGroup bool
}

var (
	printedID = regexp.MustCompile(`(?m)^(NT\d+)$|recorded (RN\d+) `)
	anyLabel  = regexp.MustCompile(`write-\d+-\d+\.`)
)

func label(clone, n int) string { return fmt.Sprintf("write-%d-%d.", clone, n) }

// write runs one write, and reports whether it was killed. One that survives must
// succeed, push, and print an ID that no other command has printed.
func (w *world) write(clone string, do write) (killed bool, err error) {
	cmd := w.command(clone, "claimset", "note", do.label)
	if do.isRun {
		cmd = w.command(clone, "claimset", "run", "--", "sh", "-c", `echo '[{"variable":"x","value":1}]' >"$CLAIMSET_RESULTS"`, do.label)
	}
	var output strings.Builder
	cmd.Stdout, cmd.Stderr = &output, &output
	started := time.Now()
	if err := cmd.Start(); err != nil {
		return false, err
	}
	if do.killAfter > 0 {
		victim := cmd.Process.Pid
		if do.killGroup {
			victim = -victim
		}
		defer time.AfterFunc(do.killAfter, func() { _ = syscall.Kill(victim, syscall.SIGKILL) }).Stop() // it may have just ended
	}
	err = cmd.Wait()
	if w.ctx.Err() != nil {
		return false, w.ctx.Err()
	}
	killed = do.killAfter > 0 && !cmd.ProcessState.Exited()
	ids := printedID.FindAllStringSubmatch(output.String(), -1)
	if !killed && (err != nil || len(ids) == 0 || strings.Contains(output.String(), "WARNING")) {
		return false, fmt.Errorf("%s: %s was not killed, and ended with %s:\n%s", clone, do.label, cmd.ProcessState, &output)
	}

	w.mu.Lock()
	defer w.mu.Unlock()
	w.Commands++
	w.Slowest = max(w.Slowest, time.Since(started))
	if killed {
		w.Killed++
	}
	for _, match := range ids {
		id := event.ID(match[1] + match[2])
		if _, taken := w.printed[id]; taken {
			return killed, fmt.Errorf("%s was printed by two commands", id)
		}
		w.printed[id] = do.label
		w.Acknowledged++
	}
	return killed, nil
}
