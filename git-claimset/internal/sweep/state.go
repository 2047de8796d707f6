package sweep

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/fsutil"
	"claimset/git-claimset/internal/labfs"
	"claimset/git-claimset/results"
	"claimset/git-claimset/runner"
)

// A cellState is the folder, inside the run's work folder, that says how far one
// cell of a resumable sweep has come.
type cellState string

const (
	startsFile     = "starts.json" // a list with an event.Restart for every start
	resultFile     = "result.json" // the cellResult, once the cell has finished
	hadResultsFile = "had-results" // written when a try with results is interrupted
)

func stateOf(workDir string, n int) cellState {
	return cellState(filepath.Join(workDir, "cells", strconv.Itoa(n)))
}

func (c cellState) path(file string) string { return filepath.Join(string(c), file) }

// result returns nil if the cell has not finished.
func (c cellState) result() (*cellResult, error) {
	return labfs.ReadJSON[*cellResult](os.DirFS(string(c)), resultFile)
}

func (c cellState) finish(result *cellResult) error {
	return fsutil.ReplaceDurably(c.path(resultFile), string(canon.Marshal(result)))
}

func (c cellState) starts() ([]event.Restart, error) {
	return labfs.ReadJSON[[]event.Restart](os.DirFS(string(c)), startsFile)
}

// ownFiles returns the results files that a cell's folder can have without the user naming them.
func ownFiles(dir string) []string {
	return []string{filepath.Join(dir, results.FileName), filepath.Join(dir, ownResults)}
}

// written returns the size of a file, if the cell's latest try wrote it.
func (c cellState) written(file string) (size int64, ok bool) {
	started, errStarted := os.Stat(c.path(startsFile))
	info, err := os.Stat(file)
	if errStarted != nil || err != nil || info.ModTime().Before(started.ModTime()) {
		return 0, false
	}
	return info.Size(), true
}

// interrupt notes whether the try has written results, which may be deleted before the next.
func (c cellState) interrupt(dir string, files []string) error {
	for _, file := range append(ownFiles(dir), files...) {
		if size, _ := c.written(file); size > 0 {
			return fsutil.ReplaceDurably(c.path(hadResultsFile))
		}
	}
	return nil
}

// start notes that the cell's command is about to start. The results that an
// interrupted try left are saved under other names, so that they cannot be taken
// for this try's. Its other files stay, since they may be checkpoints.
func (c cellState) start(dir string, files []string) error {
	starts, err := c.starts()
	if err != nil {
		return err
	}
	_, hadResults := c.written(c.path(hadResultsFile))
	start, taken := event.Restart{At: event.Now(), HadResults: hadResults}, map[string]bool{}
	own := ownFiles(dir)
	for i, file := range append(own, files...) {
		size, ok := c.written(file)
		if !ok {
			continue
		}
		start.HadResults = start.HadResults || size > 0
		name := filepath.Base(file)
		if taken[name] {
			name = fmt.Sprint(i, "-", name)
		}
		taken[name] = true
		if err := saveAs(file, filepath.Join(dir, fmt.Sprint("interrupted-", len(starts)), name), i < len(own)); err != nil {
			return err
		}
	}
	return fsutil.ReplaceDurably(c.path(startsFile), string(canon.Marshal(append(starts, start))))
}

// saveAs moves or copies a file. The user's own files must stay where they are.
func saveAs(from, to string, move bool) error {
	if move {
		return fsutil.Rename(from, to)
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return fsutil.Replace(to, data)
}

// recordRestarts puts every start of a cell but its first in the run's facts.
func (w *Sweep) recordRestarts(s *runner.Session) error {
	var restarts []event.Restart
	for n := 0; w.Resumable && n < w.Grid.Size(); n++ {
		starts, err := stateOf(s.WorkDir, n).starts()
		if err != nil {
			return err
		}
		for _, restart := range starts[min(len(starts), 1):] {
			restart.Cell = w.Grid.Cell(n).String()
			restarts = append(restarts, restart)
		}
	}
	if len(restarts) > 0 {
		s.Amend(func(_ *event.Run, facts *event.RunFacts) { facts.Restarts = restarts })
	}
	return nil
}

// Unfinished returns the cells of a resumable sweep that have no result yet.
func (w *Sweep) Unfinished(workDir string) (cells []int, err error) {
	for n := range w.Grid.Size() {
		if _, err := os.Stat(stateOf(workDir, n).path(resultFile)); errors.Is(err, fs.ErrNotExist) {
			cells = append(cells, n)
		} else if err != nil {
			return nil, err
		}
	}
	return cells, nil
}
