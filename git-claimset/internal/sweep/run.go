// Package sweep runs a command once for each cell of a grid, inside one run.
package sweep

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"claimset/git-claimset/datafile"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/collect"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/results"
	"claimset/git-claimset/runner"
)

// ownResults is where the command's own results file is moved in a run without
// cells, since the run's results file takes its name.
const ownResults = results.FileName + ".own"

// A Sweep is a command to run for each cell of a grid.
type Sweep struct {
	Grid    Grid
	Command []string
	// Files are those that the command writes its results to.
	Files   []string
	Reading collect.Options
	// Analyse may add results of its own once every cell has run.
	Analyse func(*collect.Results, Log)

	results collect.Results
}

// Run runs the cells in order, and writes the run's results file.
func (w *Sweep) Run(s *runner.Session) runner.Ending {
	end, log := runner.Exited(0), Log{s.Stderr}
	var failed []string
	for n := 0; n < w.Grid.Size() && !s.Stopped(); n++ {
		ended := w.runCell(s, n)
		if ended.Status != event.Success {
			failed = append(failed, fmt.Sprintf("cell %d (%s) %s", n+1, w.Grid.Cell(n), describeFailure(ended)))
			if end.Status == event.Success {
				end = ended
			}
		}
		// The results so far are recorded even if the tool is killed.
		if err := lab.Replace(s.ResultsPath(), w.results.JSON()); err != nil {
			return s.Fail(err)
		}
	}
	// Analysing an interrupted sweep would reward stopping at a good moment.
	if !s.Stopped() && len(w.results.Observations) > 0 {
		w.Analyse(&w.results, log)
		if err := lab.Replace(s.ResultsPath(), w.results.JSON()); err != nil {
			return s.Fail(err)
		}
	}
	if len(w.Grid) > 0 && len(failed) > 0 {
		log.Print(prose.Abridge(failed)...)
		end.Status = event.Failed
	}
	return end
}

func describeFailure(end runner.Ending) string {
	if end.Code == nil {
		return "could not be started"
	}
	return fmt.Sprintf("failed with exit code %d", *end.Code)
}

// runCell runs the command once, and collects its results.
func (w *Sweep) runCell(s *runner.Session, n int) runner.Ending {
	c, dir, log := w.Grid.Cell(n), s.Dir, Log{s.Stderr}
	var files []collect.Watched
	for _, file := range w.Files {
		files = append(files, collect.Watch(c.Fill(file)))
	}
	var end runner.Ending
	if len(c) == 0 {
		end = s.Exec(w.Command)
	} else {
		log.Print(fmt.Sprintf("cell %d of %d: %s", n+1, w.Grid.Size(), c))
		name := fmt.Sprintf("%0*d-%.50s", len(strconv.Itoa(w.Grid.Size())), n+1, strings.ReplaceAll(c.String(), ", ", ","))
		dir = filepath.Join(s.Dir, "cells", collect.PortableName(name))
		end = execIn(s, dir, c.Command(w.Command))
	}
	failOn := func(file string, err error) {
		if err != nil {
			log.Print(fmt.Sprintf("%q gives no results: %v", file, err))
			if end.Status == event.Success {
				end = runner.Exited(1)
			}
		}
	}
	failOn(results.FileName, w.addOwnResults(s, dir, c))
	for _, file := range files {
		failOn(file.Path, w.results.AddWatched(file, dir, c.Conditions(), w.Reading, log))
	}
	return end
}

// execIn runs a command with dir as its run folder, and copies its output there too.
func execIn(s *runner.Session, dir string, command []string) (end runner.Ending) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return s.Fail(err)
	}
	for name, stream := range map[string]*io.Writer{runner.StdoutFile: &s.Stdout, runner.StderrFile: &s.Stderr} {
		file, err := os.Create(filepath.Join(dir, name))
		if err != nil {
			return s.Fail(err)
		}
		original := *stream
		*stream = io.MultiWriter(original, file)
		defer func() {
			*stream = original
			if err := file.Close(); err != nil {
				end = s.Fail(err)
			}
		}()
	}
	return s.Exec(command, runner.Environment(dir)...)
}

// addOwnResults collects what the command wrote to $CLAIMSET_RESULTS.
func (w *Sweep) addOwnResults(s *runner.Session, dir string, c Cell) error {
	file := filepath.Join(dir, results.FileName)
	if len(c) == 0 {
		file = filepath.Join(dir, ownResults)
		if err := lab.Rename(s.ResultsPath(), file); err != nil {
			return err
		}
	}
	data, err := datafile.Load(file)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	numbers, err := datafile.Entries(data)
	if err == nil {
		Log{s.Stderr}.Warn(w.results.AddFile(results.FileName, numbers, c.Conditions())...)
	}
	return err
}
