// Package sweep runs a command once for each cell of a grid, inside one run.
//
// A cell writes only to its own folders. What it gives is added to the run in the
// order of the grid, so the record is the same whether the cells ran one by one,
// side by side, across interruptions or on a cluster.
package sweep

import (
	"fmt"

	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/collect"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/runner"
)

// A Sweep is a command to run for each cell of a grid.
type Sweep struct {
	Grid    Grid
	Command []string
	// Files are those that the command writes its results to.
	Files   []string
	Reading collect.Options
	Extras  collect.Extras
	// Compared names the axes whose arms are compared.
	Compared []string
	// Analyse may add results of its own once every cell has run. If it is nil,
	// the sweep is a plain run whose results file stays as the command wrote it.
	Analyse func(*collect.Results, Log)

	// Jobs is how many cells run at once; 0 is 1.
	Jobs int
	// Resumable saves each cell's state, and pauses the run if it is interrupted.
	Resumable bool
}

// giveUpAfter is how many cells must fail from the start, without a result, for
// the rest to be skipped.
const giveUpAfter = 3

// Run runs the cells that have not finished yet, and writes the run's results file.
func (w *Sweep) Run(s *runner.Session) runner.Ending {
	t, err := w.loadTally(s)
	if err == nil {
		err = w.runCells(s, t)
	}
	if err != nil {
		return w.fail(s, err)
	}
	return w.finish(s, t)
}

// Collect is like Run, but starts no cell. Other processes have run them with RunDetached.
func (w *Sweep) Collect(s *runner.Session) runner.Ending {
	t, err := w.loadTally(s)
	if err != nil {
		return w.fail(s, err)
	}
	return w.finish(s, t)
}

// fail ends the work for a reason that is not the command's, such as a full disk.
func (w *Sweep) fail(s *runner.Session, err error) runner.Ending {
	s.Pause()
	return s.Fail(err)
}

// runCells keeps up to Jobs cells running, and adds each to the tally.
func (w *Sweep) runCells(s *runner.Session, t *tally) (err error) {
	type report struct {
		n      int
		result *cellResult
		err    error
	}
	reports, jobs := make(chan report), max(w.Jobs, 1)
	pace := NewPace(t.finished, w.Grid.Size(), jobs > 1)
	for next, running := 0, 0; ; running-- {
		for ; next < w.Grid.Size() && running < jobs && err == nil && !s.Stopped() && !t.hopeless(); next++ {
			if t.cells[next] != nil {
				continue
			}
			if jobs == 1 {
				t.announce(next, s.Stderr)
			}
			running++
			go func(n int) {
				result, err := w.runInSession(s, n, jobs == 1)
				reports <- report{n, result, err}
			}(next)
		}
		if running == 0 {
			return err
		}
		r := <-reports
		if s.Inspect(); r.result != nil {
			r.err = t.add(r.n, r.result)
		}
		if err == nil {
			err = r.err
		}
		if text := pace.Report(t.finished); text != "" && !s.Stopped() {
			s.Say(lab.Info, "%s", text)
		}
	}
}

// runInSession runs one cell in a session of its own. A run without a grid uses s itself.
func (w *Sweep) runInSession(s *runner.Session, n int, foreground bool) (*cellResult, error) {
	if len(w.Grid) == 0 {
		return w.runCell(s, s.WorkDir, n, func() {})
	}
	cell, err := s.Cell(w.CellDir(s.Dir, n), foreground)
	if err != nil {
		return nil, err
	}
	result, err := w.runCell(cell, s.WorkDir, n, cell.Close)
	if result != nil {
		result.foreground = foreground
	}
	return result, err
}

// finish adds what is left to the run, and analyses a sweep that is complete.
func (w *Sweep) finish(s *runner.Session, t *tally) runner.Ending {
	log, size := Log{s.Stderr}, w.Grid.Size()
	if err := w.recordRestarts(s); err != nil {
		return w.fail(s, err)
	}
	if err := t.flush(true); err != nil {
		return w.fail(s, err)
	}
	if !s.Paused() { // the remaining cells may have other values
		t.recordConfig(log)
	}
	switch {
	case t.finished < size && t.hopeless():
		log.Print(fmt.Sprintf("the first %d cells all failed, so the other %d were not run", giveUpAfter, size-t.finished))
	// Analysing an interrupted sweep would reward stopping at a good moment.
	case t.finished == size && !t.interrupted && w.Analyse != nil && len(t.results.Observations) > 0:
		w.Analyse(&t.results, log)
		if err := t.writeResults(); err != nil {
			return w.fail(s, err)
		}
	}
	if len(w.Grid) > 0 && len(t.failures) > 0 {
		log.Print(prose.Abridge(t.failures)...)
		t.end.Status = event.Failed
	}
	return t.end
}
