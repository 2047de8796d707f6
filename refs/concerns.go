package refs

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/report"
	"claimset/git-claimset/rules"
	"claimset/refs/git"
	"claimset/refs/internal/history"
	"claimset/refs/internal/study"
)

// ConcernInput gathers what the concerns about r, a view of the lab's logs, are found
// from. It uses no network. What it cannot read, it warns of and leaves out.
func (p *Place) ConcernInput(logs *record.Logs, r *record.Record) report.ConcernInput {
	in := report.ConcernInput{Record: r, Logs: logs, Code: CodeOf(p.Code)}
	if len(r.All(event.TypePlan)) == 0 && len(r.All(event.TypeStatus)) == 0 && len(logs.Agents) == 0 {
		return in // there is nothing to be concerned about yet
	}
	var errAttempts, errOthers error
	in.Attempts, errAttempts = p.Keeper.Attempts()
	if p.Name != "" {
		in.Others, errOthers = studyLogs(p.Code, filepath.Dir(filepath.Dir(p.Dir)), p.Name)
	}
	if err := errors.Join(errAttempts, errOthers); err != nil {
		p.Say(lab.Warning, "some concerns may be missed: %v", err)
	}
	return in
}

// studyLogs reads the logs of the studies in a repository or a folder, but for one.
func studyLogs(code *Checkout, home, except string) (map[string]*record.Logs, error) {
	names := labsIn(home)
	if code != nil {
		for _, ref := range code.Listed {
			names = append(names, path.Base(ref))
		}
	}
	all := map[string]*record.Logs{}
	var errs []error
	for _, name := range names {
		if name == except || all[name] != nil {
			continue
		}
		files, err := studyFiles(code, home, name)
		var logs *record.Logs
		if err == nil && files != nil {
			logs, err = usableLogs(files)
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("the study %s cannot be read: %v", name, rules.All(err)[0].Message))
		} else if logs != nil {
			all[name] = logs
		}
	}
	return all, errors.Join(errs...)
}

// studyFiles returns a study's lab from its branch or else its folder. It returns nil
// for a branch that holds no record.
func studyFiles(code *Checkout, home, name string) (fs.FS, error) {
	dir := filepath.Join(home, name)
	if code != nil {
		s := study.New(code, name, dir, nil)
		if tip, _, err := s.FindFetched(); err != nil || tip != "" && !s.HasRecord(tip) {
			return nil, err
		} else if tip != "" {
			return s.Files(tip)
		}
	}
	if dir = filepath.Join(dir, LabDir); !lab.Exists(dir) {
		return nil, nil
	}
	return lab.At(dir).FS(), nil
}

func usableLogs(files fs.FS) (*record.Logs, error) {
	texts, err := lab.ReadTexts(files)
	if err != nil {
		return nil, err
	}
	logs, err := texts.Usable()
	if err != nil {
		return nil, err
	}
	logs.Rows = lab.RowsIn(files)
	return logs, nil
}

// OpenAttempts returns the attempts that a study's branch announces up to tip, and
// that no run has closed.
func OpenAttempts(repo *git.Repo, tip git.OID) ([]record.Attempt, error) {
	return history.OpenAttempts(repo, tip)
}

// CodeOf returns the commits of a checkout, which may be nil, for finding concerns.
func CodeOf(c *Checkout) record.Code { return commits{c} }

// commits adds to a checkout the lookup of scripts that concerns need.
type commits struct{ *Checkout }

// Lacks reports whether the commit is known, and has no file at that path. It cannot
// tell for a path that leads through a submodule or a link.
func (c commits) Lacks(commit, file string) bool {
	if c.Checkout == nil || !git.OID(commit).Valid() || record.Under(file, c.RecordFolder()) {
		return false
	}
	for dir := file; dir != "."; dir = path.Dir(dir) {
		if entry, err := c.EntryAt(git.OID(commit), dir); err != nil {
			return false
		} else if entry.ID != "" {
			return dir != file && entry.Mode == git.Dir
		}
	}
	return true
}

// Missing reports whether there is a repository, and the commit is not in it.
func (c commits) Missing(commit string) bool {
	if c.Checkout == nil || !git.OID(commit).Valid() {
		return false
	}
	_, err := c.Commit(git.OID(commit))
	return errors.Is(err, git.ErrMissing)
}

// LogsOf returns the main logs of the listed studies that can be read, except one.
func LogsOf(listed []Listed, except string) map[string]*record.Logs {
	all := map[string]*record.Logs{}
	for _, l := range listed {
		if l.Record != nil && l.Name != except {
			all[l.Name] = &record.Logs{Main: &record.Log{Events: l.Record.Events()}, Rows: l.Record.Rows}
		}
	}
	return all
}
