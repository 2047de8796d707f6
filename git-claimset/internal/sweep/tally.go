package sweep

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/collect"
	"claimset/git-claimset/internal/fsutil"
	"claimset/git-claimset/runner"
)

// A tally adds finished cells to their run, in the order of the grid.
type tally struct {
	sweep   *Sweep
	session *runner.Session

	cells    []*cellResult // nil until a cell has finished
	finished int
	next     int // the first cell that has not been added

	results     collect.Results
	end         runner.Ending // of the first cell that failed
	failures    []string
	oldRows     []string // sorted
	interrupted bool
}

// loadTally starts from the cells that finished before the run was resumed.
func (w *Sweep) loadTally(s *runner.Session) (*tally, error) {
	t := &tally{sweep: w, session: s, cells: make([]*cellResult, w.Grid.Size()), end: runner.Exited(0)}
	if !w.Resumable {
		return t, nil
	}
	for n := range t.cells {
		result, err := stateOf(s.WorkDir, n).result()
		if err != nil {
			return nil, err
		} else if result != nil {
			t.cells[n], result.earlier = result, true
			t.finished++
		}
	}
	if len(w.Grid) > 0 {
		if err := s.ClearOutput(); err != nil {
			return nil, err
		}
	}
	return t, t.flush(false)
}

func (t *tally) add(n int, result *cellResult) error {
	t.cells[n] = result
	t.finished++
	return t.flush(false)
}

// hopeless reports whether the first cells have all failed without a result.
func (t *tally) hopeless() bool {
	return len(t.cells) > giveUpAfter && !slices.ContainsFunc(t.cells[:giveUpAfter], func(r *cellResult) bool {
		return r == nil || r.Status == event.Success || r.interrupted || len(r.Observations) > 0
	})
}

// flush adds the finished cells up to the first unfinished one or, at the end,
// all of them. The results so far are then recorded even if the tool is killed.
func (t *tally) flush(all bool) error {
	before := len(t.results.Observations)
	for ; t.next < len(t.cells) && (all || t.cells[t.next] != nil); t.next++ {
		if t.cells[t.next] != nil {
			if err := t.addToRun(t.next); err != nil {
				return err
			}
		}
	}
	if len(t.results.Observations) > before || all && t.finished > 0 {
		return t.writeResults()
	}
	return nil
}

func (t *tally) writeResults() error {
	if t.sweep.Analyse == nil {
		return nil
	}
	return fsutil.Replace(t.session.ResultsPath(), t.results.JSON())
}

func (t *tally) announce(n int, stderr io.Writer) {
	if g := t.sweep.Grid; len(g) > 0 {
		Log{stderr}.Print(fmt.Sprintf("cell %d of %d: %s", n+1, g.Size(), g.Cell(n)))
	}
}

func (t *tally) addToRun(n int) error {
	w, s, result := t.sweep, t.session, t.cells[n]
	stdout, stderr := s.Stdout, s.Stderr
	if result.earlier {
		stdout, stderr = s.Unshown()
	}
	if len(w.Grid) > 0 && !result.foreground {
		t.announce(n, stderr)
		dir := w.CellDir(s.Dir, n)
		if err := errors.Join(copyOutput(stdout, dir, runner.StdoutFile), copyOutput(stderr, dir, runner.StderrFile)); err != nil {
			return err
		}
	}
	if _, err := io.WriteString(stderr, result.Messages); err != nil {
		return err
	}
	t.results.Add(result.Observations...)
	t.noteOldRows(result.OldRows)
	t.interrupted = t.interrupted || result.interrupted
	if result.Status != event.Success {
		how := "could not be started"
		if result.Code != nil {
			how = fmt.Sprintf("failed with exit code %d", *result.Code)
		}
		t.failures = append(t.failures, fmt.Sprintf("cell %d (%s) %s", n+1, w.Grid.Cell(n), how))
		if t.end.Status == event.Success {
			t.end = runner.Ending{Status: result.Status, Code: result.Code}
		}
	}
	return nil
}

// noteOldRows adds files to the run's facts, unless they are there already.
func (t *tally) noteOldRows(files []string) {
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(t.oldRows, files))))
	if len(all) > len(t.oldRows) {
		t.oldRows = all
		t.session.Amend(func(_ *event.Run, facts *event.RunFacts) { facts.OldRows = all })
	}
}

// copyOutput copies a cell's saved output, unless a later cell has deleted it.
func copyOutput(w io.Writer, dir, name string) error {
	f, err := os.Open(filepath.Join(dir, name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer f.Close()
	_, err = io.Copy(w, f)
	return err
}
