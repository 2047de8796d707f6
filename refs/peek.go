package refs

import (
	"cmp"
	"os"
	"path/filepath"

	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
)

// StudyNames lists the studies, and reads none of them.
func StudyNames(w Where) ([]string, error) {
	code, err := OpenCheckout(w.Dir)
	if err != nil {
		return nil, err
	}
	defer code.Close()
	return w.names(code)
}

// Peek reads the lab that is meant, if it is on the disk. Unlike Find it
// attaches nothing, repairs nothing, waits for no lock and uses no network.
func Peek(w Where) (*record.Logs, error) {
	dir := w.Lab
	if dir == "" {
		code, err := OpenCheckout(w.Dir)
		if err != nil {
			return nil, err
		}
		defer code.Close()
		home, name := w.home(code), w.Study
		if code != nil {
			name = cmp.Or(name, code.fromStudy)
		}
		if names := labsIn(home); len(names) == 1 {
			name = cmp.Or(name, names[0])
		}
		if dir = w.Dir; name != "" {
			dir = filepath.Join(home, name)
		}
	}
	if inner := filepath.Join(dir, LabDir); lab.Exists(inner) {
		dir = inner
	}
	texts, err := lab.ReadTexts(os.DirFS(dir))
	if err != nil {
		return nil, err
	}
	return texts.Usable()
}
