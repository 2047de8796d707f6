package collect

import (
	"fmt"
	"slices"

	"claimset/git-claimset/canon"
)

// Extras name the files, besides results files, that a command writes outside its
// run's folder and that the run keeps.
type Extras struct {
	// Series are files of curves. X is their column of steps, or "" if it has a usual name.
	Series []string
	X      string
	// Outputs are files, folders or patterns to copy.
	Outputs []string
	// Config is a file or pattern that holds the configuration which the command used.
	Config string
}

// Names returns every file name and pattern.
func (x Extras) Names() []string {
	return slices.DeleteFunc(slices.Concat(x.Series, x.Outputs, []string{x.Config}), func(name string) bool { return name == "" })
}

// WatchedExtras are the extras of one command, as they were before it started.
type WatchedExtras struct {
	dir     string
	x       string
	options Options
	series  []Watched
	outputs []snapshot
	config  *snapshot
	stop    func()
}

// Watch notes the state of the extras, whose names pass through fill. Call it before
// the command starts, and call Stop when it has ended. Dir is the folder of the
// run or cell.
func (x Extras) Watch(dir string, fill func(string) string, o Options) *WatchedExtras {
	e := &WatchedExtras{dir: dir, x: x.X, options: o}
	for _, name := range x.Series {
		e.series = append(e.series, Watch(fill(name)))
	}
	for _, name := range x.Outputs {
		e.outputs = append(e.outputs, takeSnapshot(fill(name)))
	}
	if x.Config != "" {
		e.config = new(takeSnapshot(fill(x.Config)))
	}
	e.stop = e.mirrorSeries()
	return e
}

// Stop ends the copying of curves. Call it when the command has ended.
func (e *WatchedExtras) Stop() { e.stop() }

// Keep copies the outputs and the configuration into the run's folder, and returns
// the configuration's values. A missing file gives only a warning.
func (e *WatchedExtras) Keep(succeeded bool, log Logger) (config canon.Object) {
	for _, output := range e.outputs {
		if err := keepOutputs(output, e.dir); err != nil {
			log.Warn(fmt.Sprintf("--output %q: %v", output.pattern, err))
		}
	}
	if e.config == nil {
		return nil
	}
	config, err := keepConfig(*e.config, e.dir, succeeded, log)
	if err != nil {
		log.Warn(fmt.Sprintf("--config-from %q gives no parameters: %v", e.config.pattern, err))
	}
	return config
}
