package sweep

import (
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/datafile"
)

// runDirName is the placeholder for the folder of a run or cell.
const runDirName = "run_dir"

// WithRunDir returns the cell with dir as the value of {run_dir}, unless an axis has that name.
func (c Cell) WithRunDir(dir string) Cell {
	return append(slices.Clip(c), canon.Map[string]{{Key: runDirName, Value: dir}}...)
}

// UsesRunDir reports whether {run_dir} is meant as a placeholder: a results file
// is in it, or an argument is a path that begins with it. Elsewhere the same text
// may belong to a script, as in python -c 'print(f"{run_dir}")'.
func UsesRunDir(command, files []string) bool {
	return slices.ContainsFunc(slices.Concat(command, files), func(word string) bool {
		_, value, _ := strings.Cut(word, "=")
		return inRunDir(word) || inRunDir(value)
	})
}

func inRunDir(path string) bool { return strings.HasPrefix(path, "{"+runDirName+"}") }

// SharedFiles returns each results file that lies outside the run's folder, without
// any #PART, and one file that several cells would write, or "".
func (w *Sweep) SharedFiles() (files []string, repeated string) {
	firstCell := map[string]int{}
	for n := range w.Grid.Size() {
		for i, name := range w.Grid.Cell(n).Command(w.allFiles()) {
			file, _ := datafile.SplitName(name)
			switch first, seen := firstCell[file]; {
			case inRunDir(file):
			case !seen:
				if firstCell[file] = n; i < len(w.Files)+len(w.Extras.Series) {
					files = append(files, file)
				}
			case first != n:
				repeated = file
			}
		}
	}
	return files, repeated
}

// allFiles returns the names of the files that give results, and then of those that are only kept.
func (w *Sweep) allFiles() []string { return slices.Concat(w.Files, w.Extras.Names()) }
