package sweep

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/datafile"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/collect"
	"claimset/git-claimset/internal/fsutil"
	"claimset/git-claimset/results"
	"claimset/git-claimset/runner"
)

// ownResults is where the command's own results file is moved in a run without
// cells, since the run's results file takes its name.
const ownResults = results.FileName + ".own"

// A cellResult is all that a finished cell adds to its run, besides its files.
type cellResult struct {
	Status       event.ExitStatus    `json:"status"`
	Code         *int                `json:"code"`
	Observations []event.Observation `json:"observations,omitempty"`
	// Messages are what the tool says about the cell's results.
	Messages string `json:"messages,omitempty"`
	// OldRows lists the files whose first results were there before the cell.
	OldRows []string `json:"old_rows,omitempty"`
	// Config holds the values of the configuration that the cell used.
	Config canon.Object `json:"config,omitempty"`

	interrupted bool // a signal to the tool ended it
	foreground  bool // what it printed is already in the run's output
	earlier     bool // another process ran it
}

// CellDir returns the folder of a cell's outputs. Without cells it is the run's.
func (w *Sweep) CellDir(runDir string, n int) string {
	if len(w.Grid) == 0 {
		return runDir
	}
	name := fmt.Sprintf("%0*d-%.50s", len(strconv.Itoa(w.Grid.Size())), n+1, strings.ReplaceAll(w.Grid.Cell(n).String(), ", ", ","))
	return filepath.Join(runDir, "cells", collect.PortableName(name))
}

// RunDetached runs one cell of a resumable sweep in a session from runner.Detached,
// which it closes. It reports whether the cell succeeded.
func (w *Sweep) RunDetached(s *runner.Session, workDir string, n int) (bool, error) {
	result, err := w.runCell(s, workDir, n, s.Close)
	return result != nil && result.Status == event.Success, err
}

// runCell runs the command once and collects its results, unless that was done
// before. The result is nil if the cell was interrupted and can be started again.
// It calls closeSession before the cell counts as finished.
func (w *Sweep) runCell(s *runner.Session, workDir string, n int, closeSession func()) (*cellResult, error) {
	closeSession = sync.OnceFunc(closeSession)
	defer closeSession()
	c, state := w.Grid.Cell(n).WithRunDir(s.Dir), stateOf(workDir, n)
	files := c.Command(w.Files)
	// What a pattern matches changes while the command runs.
	paths := func() []string { return collect.Paths(slices.Concat(files, c.Command(w.Extras.Series))) }
	if w.Resumable {
		if result, err := state.result(); result != nil || err != nil || s.Stopped() {
			return result, err
		}
		if err := state.start(s.Dir, paths()); err != nil {
			return nil, err
		}
	}
	var watched []collect.Watched
	for _, file := range files {
		watched = append(watched, collect.Watch(file))
	}
	extras := w.Extras.Watch(s.Dir, c.Fill, w.Reading)
	end, printed := w.exec(s, c)
	extras.Stop()
	if w.Resumable && wasInterrupted(s, end) {
		return nil, state.interrupt(s.Dir, paths())
	}
	result := &cellResult{Status: end.Status, Code: end.Code, interrupted: !w.Resumable && s.Stopped()}
	if w.Analyse != nil {
		w.collect(result, s.Dir, w.Grid.Cell(n), watched, printed, extras)
	}
	if closeSession(); w.Resumable {
		if err := state.finish(result); err != nil {
			return nil, err
		}
	}
	return result, nil
}

// exec runs a cell's command. If numbers are to be found in what it prints, it
// returns the matcher that has seen that.
func (w *Sweep) exec(s *runner.Session, c Cell) (runner.Ending, *datafile.Matcher) {
	if w.Reading.Match == nil {
		return s.Exec(w.fill(c)), nil
	}
	printed, stdout, stderr := w.Reading.Match.Clone(), s.Stdout, s.Stderr
	s.Stdout, s.Stderr = io.MultiWriter(stdout, printed.Stream()), io.MultiWriter(stderr, printed.Stream())
	defer func() { s.Stdout, s.Stderr = stdout, stderr }()
	return s.Exec(w.fill(c)), printed
}

// fill returns a cell's command. Braces may be a script's own, so {run_dir} is a
// placeholder only where UsesRunDir says so.
func (w *Sweep) fill(c Cell) []string {
	if !UsesRunDir(w.Command, w.allFiles()) {
		c = c[:len(w.Grid)]
	}
	return c.Command(w.Command)
}

// wasInterrupted reports whether the tool was told to stop while the command ran.
// A scheduler signals all of a job's processes, so the command may die of its
// signal just before the tool gets its own.
func wasInterrupted(s *runner.Session, end runner.Ending) bool {
	const maxWait, step = 500 * time.Millisecond, 10 * time.Millisecond
	stopSignals := []int{1, 2, 15} // SIGHUP, SIGINT, SIGTERM
	if end.Code != nil && (slices.Contains(stopSignals, -*end.Code) || slices.Contains(stopSignals, *end.Code-128)) {
		for waited := time.Duration(0); waited < maxWait && !s.Stopped(); waited += step {
			time.Sleep(step)
		}
	}
	return s.Stopped()
}

// collect reads the results of a cell. A file that gives none fails the cell.
func (w *Sweep) collect(result *cellResult, dir string, c Cell, watched []collect.Watched, printed *datafile.Matcher, extras *collect.WatchedExtras) {
	var found collect.Results
	var messages strings.Builder
	log := Log{&messages}
	failOn := func(source string, err error) {
		if err != nil {
			log.Print(fmt.Sprintf("%s gives no results: %v", source, err))
			if result.Status == event.Success {
				result.Status, result.Code = event.Failed, new(1)
			}
		}
	}
	result.Config = extras.Keep(result.Status == event.Success, log)
	failOn(strconv.Quote(results.FileName), addOwnResults(&found, dir, c, log))
	for _, file := range watched {
		failOn(strconv.Quote(file.Path), found.AddWatched(file, dir, c.Conditions(), w.Reading, log))
	}
	extras.AddSeries(&found, c.Conditions(), log, failOn)
	if printed != nil {
		failOn("the output", found.AddMatches(printed, c.Conditions(), w.Reading, log))
	}
	for _, name := range found.MissingMeasures(w.Reading.Measures) {
		log.Warn(fmt.Sprintf("no file has the column %q that --measure names", name))
	}
	result.OldRows = found.OldRows
	result.Observations, result.Messages = found.Observations, strings.ReplaceAll(messages.String(), dir, "{"+runDirName+"}")
}

// addOwnResults collects what the command wrote to $CLAIMSET_RESULTS.
func addOwnResults(found *collect.Results, dir string, c Cell, log Log) error {
	file := filepath.Join(dir, results.FileName)
	if len(c) == 0 {
		own := filepath.Join(dir, ownResults)
		if err := fsutil.Rename(file, own); err != nil {
			return err
		}
		file = own
	}
	data, err := datafile.Load(file)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	numbers, err := datafile.Entries(data)
	if err == nil {
		log.Warn(found.AddFile(results.FileName, numbers, c.Conditions())...)
	}
	return err
}
