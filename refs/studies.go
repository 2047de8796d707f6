package refs

import (
	"path/filepath"

	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/refs/internal/checkout"
	"claimset/refs/internal/study"
)

// A Listed describes one study of the repository, whether or not it is checked
// out.
type Listed struct {
	Name, Dir string
	Attached  bool
	OnBranch  bool
	Desk      bool
	Unpushed  int
	// Behind counts the fetched commits that Record lacks, because of those unpushed.
	Behind int
	// Record is nil if it cannot be read, and Err says why.
	Record *record.Record
	Err    error
}

// FetchStudies fetches every study's branch from the usual remote. A failure is
// only a warning, because studies also work offline.
func FetchStudies(w Where) error {
	code, err := checkout.Open(w.Dir)
	if err != nil || code == nil {
		return err
	}
	defer code.Close()
	checkout.TryFetchStudies(code, "", w.Tell)
	return nil
}

// Studies lists the studies. It attaches none, and uses no network.
func Studies(w Where) ([]Listed, error) {
	code, err := checkout.Open(w.Dir)
	if err != nil {
		return nil, err
	}
	defer code.Close()
	names, err := w.names(code)
	listed := make([]Listed, len(names))
	for i, name := range names {
		l := Listed{Name: name, Dir: filepath.Join(w.home(code), name)}
		l.Err = l.read(code)
		listed[i] = l
	}
	return listed, err
}

func (l *Listed) read(code *Checkout) error {
	files := lab.At(filepath.Join(l.Dir, LabDir)).FS()
	l.Attached = lab.Exists(filepath.Join(l.Dir, LabDir))
	if code != nil {
		s := study.New(code, l.Name, l.Dir, nil)
		tip, _, err := s.FindFetched()
		if err != nil {
			return err
		}
		if tip != "" && !s.HasRecord(tip) {
			return study.NoRecordError(l.Name)
		}
		if l.OnBranch = tip != ""; l.OnBranch {
			l.Attached = s.Locate() && lab.Exists(s.Lab.Dir)
			if files, err = s.Files(tip); err != nil {
				return err
			}
		}
		if l.OnBranch && l.Attached && s.Anchors() {
			f, err := s.Fork()
			if err != nil {
				return err
			}
			l.Dir, l.Unpushed = s.Dir, len(f.Ours)
			if len(f.Ours) > 0 {
				l.Behind = len(f.Theirs)
			} else if len(f.Theirs) > 0 { // the next command fast-forwards to it
				if files, err = s.Files(f.Pushed); err != nil {
					return err
				}
			}
		}
	}
	config, err := lab.ReadConfig(files)
	if err != nil {
		return err
	}
	log, err := lab.ReadText(files, record.MainLogPath)
	if err != nil {
		return err
	}
	logs, err := lab.Texts{record.MainLogPath: log}.Usable()
	if l.Desk = config.Desk(); err == nil {
		logs.Rows = lab.RowsIn(files)
		l.Record = logs.View("")
	}
	return err
}
