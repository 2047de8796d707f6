package study

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"sync"

	"claimset/git-claimset/lab"
	"claimset/refs/git"
	"claimset/refs/internal/checkout"
	"claimset/refs/internal/history"
	"claimset/refs/internal/layout"
)

// A Study is a study branch and its checkout. It is the lab.Keeper of its lab.
type Study struct {
	Name string
	Dir  string

	Code     *checkout.Checkout // for objects, refs and the network
	Worktree *git.Repo          // for the index
	Lab      *lab.Lab

	// The last commit that this process made, and its files, to avoid reading them back.
	lastCommit git.OID
	lastTexts  lab.Texts

	revisions func() []*history.Revision // readRevisions, called once
}

var _ lab.Keeper = (*Study)(nil)

// New returns the study with this name, whose checkout is expected at dir. It
// reads and writes nothing.
func New(code *checkout.Checkout, name, dir string, tell func(lab.Notice)) *Study {
	s := &Study{Name: name, Code: code}
	// State is in the common git directory, where it outlives the checkout.
	s.Lab = &lab.Lab{State: filepath.Join(code.CommonDir, layout.Folder, name), Keeper: s, Tell: tell, GitConfig: code.Config}
	s.revisions = sync.OnceValue(s.readRevisions)
	s.moveTo(dir)
	return s
}

func (s *Study) moveTo(dir string) { s.Dir, s.Lab.Dir = dir, filepath.Join(dir, layout.LabDir) }

// Path returns the path on disk of a file of the study.
func (s *Study) Path(file string) string { return filepath.Join(s.Dir, filepath.FromSlash(file)) }

// Branch returns the short name of the study's branch.
func (s *Study) Branch() string { return layout.BranchPrefix + s.Name }

// Remote returns this clone's name for the study's remote, or "" in desk mode. The
// branch's upstream overrides the name in the record, which may come from another
// clone.
func (s *Study) Remote() string {
	upstream := s.Code.Config("branch." + s.Branch() + ".remote")
	switch config, _ := lab.ReadConfig(s.Lab.FS()); { // verify reports a damaged file
	case config.Record == nil: // losing the file must not stop the pushes
		return upstream
	case config.Desk():
		return ""
	default:
		return cmp.Or(upstream, *config.Record.Remote)
	}
}

// Anchors implements lab.Keeper.
func (s *Study) Anchors() bool { return s.Remote() != "" }

// Tip returns the study's latest commit.
func (s *Study) Tip() (git.OID, error) { return s.Code.Resolve(layout.Ref(s.Name)) }

// Pushed returns the latest commit that the remote is known to have, or "".
func (s *Study) Pushed() (git.OID, error) {
	remote := s.Remote()
	if remote == "" {
		return "", nil
	}
	return s.Code.Resolve(layout.TrackingRef(remote, s.Name))
}

// A Fork compares the local branch with its remote-tracking branch.
type Fork struct {
	Tip, Pushed git.OID
	// Base is the last commit that both have; it is "" if they have none.
	Base git.OID
	// Ours and Theirs follow Base, oldest first.
	Ours, Theirs []*git.Commit
}

func (f Fork) onlyBehind() bool { return len(f.Theirs) > 0 && len(f.Ours) == 0 }

// Fork compares the branch with the remote's as it was last fetched. It does not
// use the network.
func (s *Study) Fork() (f Fork, err error) {
	if f.Tip, err = s.Tip(); err != nil {
		return f, err
	}
	if f.Pushed, err = s.Pushed(); err != nil {
		return f, err
	}
	if f.Tip == f.Pushed { // as it nearly always is, so no commit need be read
		f.Base = f.Tip
		return f, nil
	}
	if f.Base, err = s.Code.ForkPoint(f.Tip, f.Pushed); err != nil {
		return f, err
	}
	if f.Ours, _, err = s.Code.Since(f.Base, f.Tip); err != nil {
		return f, err
	}
	f.Theirs, _, err = s.Code.Since(f.Base, f.Pushed)
	return f, err
}

// Files returns the lab as a commit of the study holds it.
func (s *Study) Files(commit git.OID) (fs.FS, error) { return s.Code.FS(commit, layout.LabDir) }

// textsAt returns the append-only files in a commit.
func (s *Study) textsAt(commit git.OID) (lab.Texts, error) {
	if commit == s.lastCommit && commit != "" {
		return s.lastTexts, nil
	}
	return history.TextsAt(s.Code.Repo, commit, layout.LabDir)
}
