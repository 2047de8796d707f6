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

// A Keeper watches the extras of one command.
type Keeper struct {
	dir     string
	x       string
	options Options
	series  []Watched
	outputs []snapshot
	config  *snapshot
	// stop ends the copying of curves while the command runs.
	stop func()
}

// Watch notes the state of the extras, whose names pass through fill. Call it before
// the command starts, and the keeper's Stop when it has ended. Dir is the folder of
// the run or cell.
func (x Extras) Watch(dir string, fill func(string) string, o Options) *Keeper {
	k := &Keeper{dir: dir, x: x.X, options: o}
	for _, name := range x.Series {
		k.series = append(k.series, Watch(fill(name)))
	}
	for _, name := range x.Outputs {
		k.outputs = append(k.outputs, takeSnapshot(fill(name)))
	}
	if x.Config != "" {
		k.config = new(takeSnapshot(fill(x.Config)))
	}
	k.stop = k.mirrorSeries()
	return k
}

// Stop says that the command has ended.
func (k *Keeper) Stop() { k.stop() }

// Keep copies the outputs and the configuration into the run's folder, and returns
// the configuration's values. Whatever is missing costs only a warning.
func (k *Keeper) Keep(succeeded bool, log Logger) (config canon.Object) {
	for _, output := range k.outputs {
		if err := keepOutputs(output, k.dir); err != nil {
			log.Warn(fmt.Sprintf("--output %q: %v", output.pattern, err))
		}
	}
	if k.config == nil {
		return nil
	}
	config, err := keepConfig(*k.config, k.dir, succeeded, log)
	if err != nil {
		log.Warn(fmt.Sprintf("--config-from %q gives no parameters: %v", k.config.pattern, err))
	}
	return config
}
