package explore

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"claimset/cmd/internal/app"
	"claimset/cmd/internal/escape"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/runner"
)

const (
	pollEvery = 200 * time.Millisecond
	// progressEvery is longer, since it may take a question to Slurm.
	progressEvery = 5 * time.Second
	// lookBack is how many bytes from its end a file is searched for its last lines.
	lookBack = 1 << 20
)

// A Tail asks for the end of what a run printed.
type Tail struct {
	// Run is the ID of a recorded run, or the name of one in progress. If it is
	// empty, the latest is meant, and one in progress comes first.
	Run   string
	Lines int
	// Follow goes on printing until a run in progress ends.
	Follow         bool
	Stdout, Stderr io.Writer
}

// Print writes the last lines of the run's two streams.
func (t Tail) Print(s *app.Session) error {
	place, err := s.Open()
	if err != nil {
		return err
	}
	running, err := inProgress(place.Lab, t.Run)
	if err != nil {
		return err
	}
	if len(running) == 0 {
		return t.printRecorded(s)
	}
	latest := running[len(running)-1]
	for _, other := range running[:len(running)-1] {
		s.Say(lab.Info, "also in progress: %s (%s)", other.Name(), escape.Line(event.ShellWords(other.Command...)))
	}
	s.Say(lab.Info, "%s, in progress since %s: %s", latest.Name(), latest.At, escape.Line(event.ShellWords(latest.Command...)))
	if _, err := os.Stat(filepath.Join(latest.Dir, "cells")); err == nil {
		s.Say(lab.Info, "each cell's own output is under %s", app.ShortPath(filepath.Join(latest.Dir, "cells")))
	}
	return t.follow(s, latest)
}

// SayInProgress names the runs of this checkout that are not recorded yet, with how far they are.
func SayInProgress(s *app.Session) error {
	all, err := inProgress(s.Place().Lab, "")
	for _, u := range all {
		state, active := app.Progress(u)
		if state == "" && active {
			state = "running"
		}
		s.Say(lab.Info, "not recorded yet: %s, since %s: %s\n%s", u.Name(), u.At, escape.Line(event.ShellWords(u.Command...)), cmp.Or(state, "not running on this machine"))
	}
	return err
}

// inProgress returns the unrecorded runs of this checkout whose names begin with prefix.
func inProgress(l *lab.Lab, prefix string) ([]runner.Unrecorded, error) {
	all, err := runner.List(l)
	return slices.DeleteFunc(all, func(u runner.Unrecorded) bool { return u.Dir == "" || !strings.HasPrefix(u.Nonce, prefix) }), err
}

func (t Tail) printRecorded(s *app.Session) error {
	v, err := View(s, t.Run)
	if err != nil {
		return err
	}
	id := event.ID(t.Run)
	if runs := v.Record.All(event.TypeRun); id == "" && len(runs) == 0 {
		return rules.Refuse(rules.Record, "no run is in progress, and none is recorded").Try("git claimset run -- COMMAND")
	} else if id == "" {
		id = runs[len(runs)-1].ID
		s.Say(lab.Info, "no run is in progress; the latest is %s", id)
	}
	if _, err := app.FindRun(v.Record, id); err != nil {
		return err
	}
	for _, stream := range t.streams() {
		text, _, err := v.Output(v.Record.Get(id), stream.name)
		if err != nil {
			return err
		}
		// The run may be someone else's, so its text must not drive the terminal.
		if _, err := io.WriteString(stream.to, escape.Lines(asShown(lastLines(text, t.Lines)))); err != nil {
			return err
		}
	}
	return nil
}

// A stream is one of the two that a run prints to.
type stream struct {
	name string
	to   io.Writer
	file *os.File // stays readable after the run's folder has been moved
}

func (t Tail) streams() []*stream {
	return []*stream{{name: runner.StdoutFile, to: t.Stdout}, {name: runner.StderrFile, to: t.Stderr}}
}

func (t Tail) follow(s *app.Session, run runner.Unrecorded) error {
	streams := t.streams()
	defer func() {
		for _, stream := range streams {
			if stream.file != nil {
				stream.file.Close() // it was only read
			}
		}
	}()
	var progress string
	var progressDue time.Time
	for {
		// Look before copying, so that nothing written in between is missed.
		now, err := inProgress(s.Place().Lab, run.Nonce)
		if err != nil {
			return err
		}
		interrupted, err := runner.Interrupted(s.Place().Lab)
		if err != nil {
			return err
		}
		for _, stream := range streams {
			if err := stream.copyNew(run.Dir, t.Lines); err != nil {
				return err
			}
		}
		if len(now) > 0 && now[0].Resumable && time.Now().After(progressDue) {
			latest, active := app.Progress(now[0])
			if progressDue = time.Now().Add(progressEvery); latest != progress {
				progress = latest
				s.Say(lab.Info, "%s", progress)
			}
			if !active {
				return nil
			}
		}
		switch {
		case len(now) == 0:
			s.Say(lab.Info, "the run has ended; git claimset runs --last 1 shows its results")
			return nil
		case slices.ContainsFunc(interrupted, func(u runner.Unrecorded) bool { return u.Nonce == run.Nonce }):
			s.Warn(run.Warning())
			return nil
		case !t.Follow:
			return nil
		}
		time.Sleep(pollEvery)
	}
}

// copyNew prints what has been added to the stream, or at first its last lines.
func (s *stream) copyNew(dir string, lines int) (err error) {
	if s.file != nil {
		_, err := io.Copy(s.to, s.file)
		return err
	}
	if s.file, err = os.Open(filepath.Join(dir, s.name)); errors.Is(err, fs.ErrNotExist) {
		return nil // the command has not started yet
	} else if err != nil {
		return err
	}
	end, err := readEnd(s.file)
	if err == nil {
		_, err = io.WriteString(s.to, lastLines(end, lines))
	}
	return err
}

func lastLines(text string, n int) string {
	if n == 0 {
		return ""
	}
	start := len(strings.TrimSuffix(text, "\n"))
	for ; n > 0 && start >= 0; n-- {
		start = strings.LastIndexByte(text[:start], '\n')
	}
	return text[start+1:]
}

// asShown returns text as a terminal would leave it: without colours, and with only
// the last state of a line that a progress bar has redrawn.
func asShown(text string) string {
	var b strings.Builder
	controls := regexp.MustCompile(`\x1b\[[0-9;]*[mK]`)
	for line := range strings.Lines(controls.ReplaceAllString(text, "")) {
		line = strings.TrimRight(line, "\r\n")
		b.WriteString(strings.ReplaceAll(line[strings.LastIndexByte(line, '\r')+1:], "\t", "    ") + "\n")
	}
	return b.String()
}
