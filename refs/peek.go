package refs

import (
	"cmp"
	"os"
	"path/filepath"

	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/refs/internal/checkout"
)

// StudyNames lists the studies without reading them.
func StudyNames(w Where) ([]string, error) {
	code, err := checkout.Open(w.Dir)
	if err != nil {
		return nil, err
	}
	defer code.Close()
	return w.names(code)
}

// Peek reads the logs of the lab that w identifies, if it is on disk. It is meant
// for shell completion: it writes nothing, waits for no lock and does not use the
// network.
func Peek(w Where) (*record.Logs, error) {
	dir := w.Lab
	if dir == "" {
		code, err := checkout.Open(w.Dir)
		if err != nil {
			return nil, err
		}
		defer code.Close()
		home, name := w.home(code), w.Study
		if code != nil {
			name = cmp.Or(name, code.FromStudy)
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
