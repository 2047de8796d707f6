package collect

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/datafile"
	"claimset/git-claimset/internal/fsutil"
	"claimset/git-claimset/internal/plot"
	"claimset/git-claimset/internal/series"
	"claimset/git-claimset/prose"
)

// mirrorEvery is how often a curve's file is copied while the command runs.
const mirrorEvery = 2 * time.Second

// mirrorSeries copies the files of curves as they grow, so that they can be watched
// and survive a kill. It returns the function that stops it.
func (e *WatchedExtras) mirrorSeries() (stop func()) {
	if len(e.series) == 0 {
		return func() {}
	}
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		copied := map[string]fs.FileInfo{}
		for {
			select {
			case <-stopping:
				return
			case <-time.After(mirrorEvery):
			}
			// Errors are passed over here: the file may not be there yet, and AddSeries reports any that last.
			for _, w := range e.series {
				w, err := w.resolve()
				file, _ := datafile.SplitName(w.Path)
				info, errStat := os.Stat(file)
				if err != nil || errStat != nil || copied[file] != nil && sameState(copied[file], info) {
					continue
				}
				if data, err := e.curveData(w); err == nil && e.saveSeries(w, series.WholeLines(w.Path, data)) == nil {
					copied[file] = info
				}
			}
		}
	}()
	return func() {
		close(stopping)
		<-stopped
	}
}

// curveData returns what the command wrote. With Appends that leaves out the rows
// that were there before, but not the header.
func (e *WatchedExtras) curveData(w Watched) ([]byte, error) {
	data, err := w.written()
	if err != nil || !e.options.Appends || w.oldLines(data) == 0 {
		return data, err
	}
	added := data[len(w.content):]
	if bytes.HasPrefix(bytes.TrimLeft(data, "\ufeff \r\n"), []byte("{")) { // JSON Lines has no header
		return added, nil
	}
	header, _, _ := bytes.Cut(data, []byte("\n"))
	return slices.Concat(header, []byte("\n"), added), nil
}

func (e *WatchedExtras) saveSeries(w Watched, data []byte) error {
	file, part := datafile.SplitName(w.Path)
	if !filepath.IsLocal(file) {
		file = filepath.Join(filepath.Base(filepath.Dir(file)), filepath.Base(file))
	}
	const longest = 80 // characters; the end says what format the file has
	whole := []rune(filepath.Clean(file))
	name := PortableName(string(whole[max(len(whole)-longest, 0):]))
	if part != "" {
		name += "#" + url.PathEscape(part)
	}
	return fsutil.Replace(filepath.Join(e.dir, series.Path(name, e.x)), data)
}

// AddSeries keeps each file of curves, and adds each curve's last value. It calls
// fail for a file that gives none.
func (e *WatchedExtras) AddSeries(r *Results, cell canon.Object, log Logger, fail func(source string, err error)) {
	for _, w := range e.series {
		if err := e.addSeries(r, w, cell, log); err != nil {
			fail(strconv.Quote(w.Path), err)
		}
	}
}

func (e *WatchedExtras) addSeries(r *Results, w Watched, cell canon.Object, log Logger) error {
	w, err := w.resolve()
	if err != nil {
		return err
	}
	data, err := e.curveData(w)
	if err != nil {
		return err
	}
	if err := e.saveSeries(w, data); err != nil {
		return err
	}
	curves, remarks, err := series.Read(w.Path, data, e.x, e.options.ForFile())
	if err != nil {
		return err
	}
	last := &datafile.Numbers{Remarks: prose.Abridge(remarks), Measures: e.options.Measures}
	restarts := false
	for _, c := range curves {
		restarts = restarts || !slices.IsSortedFunc(c.Points, func(a, b plot.Point) int { return cmp.Compare(a.X, b.X) })
		if c.Diverged { // its last finite value would make a run that diverged look good
			last.Remarks = append(last.Remarks, fmt.Sprintf("%s ends as NaN or an infinity, and so gives no result", c.Last.Label()))
		} else {
			last.Observations = append(last.Observations, c.Last)
		}
	}
	if restarts {
		last.Remarks = append(last.Remarks, fmt.Sprintf("its %s goes back, and the last row gives the result; if the command adds to an earlier run's file, give --appends, and if a column tells curves apart, --label", curves[0].X))
	}
	log.Warn(r.AddFile(w.Path, last, cell)...)
	return nil
}
