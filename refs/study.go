package refs

import (
	"cmp"
	"io/fs"
	"path/filepath"

	"claimset/git-claimset/lab"
	"claimset/refs/git"
)

// A Study is a study branch with its checkout. It is the lab.Keeper of its lab.
type Study struct {
	Name string
	Dir  string

	code     *Checkout // for objects, refs and the network
	worktree *git.Repo // for the index
	lab      *lab.Lab

	// made is the commit that this process made last, whose texts it still has.
	made      git.OID
	madeTexts lab.Texts
	history   *History
}

var _ lab.Keeper = (*Study)(nil)

func newStudy(code *Checkout, name, dir string, tell func(lab.Notice)) *Study {
	s := &Study{Name: name, code: code}
	// State is in the common git directory, where it outlives the checkout.
	s.lab = &lab.Lab{State: filepath.Join(code.CommonDir, Folder, name), Keeper: s, Tell: tell}
	s.moveTo(dir)
	return s
}

func (s *Study) moveTo(dir string) { s.Dir, s.lab.Dir = dir, filepath.Join(dir, LabDir) }

// path returns the place on disk of a file of the study.
func (s *Study) path(file string) string { return filepath.Join(s.Dir, filepath.FromSlash(file)) }

func (s *Study) place() *Place { return &Place{Lab: s.lab, Name: s.Name, Code: s.code, Study: s} }

// Branch returns the short name of the study's branch.
func (s *Study) Branch() string { return BranchPrefix + s.Name }

// Remote returns this clone's name for the study's remote, or "" in desk mode.
// The branch's upstream overrides the name in the record, which is another clone's.
func (s *Study) Remote() string {
	upstream := s.code.Config("branch." + s.Branch() + ".remote")
	switch config, _ := lab.ReadConfig(s.lab.FS()); { // verify reports a damaged file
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
func (s *Study) Tip() (git.OID, error) { return s.code.Resolve(Ref(s.Name)) }

// Pushed returns the latest commit that the remote is known to have, or "".
func (s *Study) Pushed() (git.OID, error) {
	remote := s.Remote()
	if remote == "" {
		return "", nil
	}
	return s.code.Resolve(TrackingRef(remote, s.Name))
}

// A Fork is how the study here stands to the remote's, as it was last seen.
type Fork struct {
	Tip, Pushed git.OID
	// Base is the last commit that both have; it is "" if they have none.
	Base git.OID
	// Ours and Theirs follow Base, oldest first.
	Ours, Theirs []*git.Commit
}

// Fork compares the study with the remote's. It uses no network.
func (s *Study) Fork() (f Fork, err error) {
	if f.Tip, err = s.Tip(); err != nil {
		return f, err
	}
	if f.Pushed, err = s.Pushed(); err != nil {
		return f, err
	}
	if f.Base, err = s.code.ForkPoint(f.Tip, f.Pushed); err != nil {
		return f, err
	}
	if f.Ours, _, err = s.code.Since(f.Base, f.Tip); err != nil {
		return f, err
	}
	f.Theirs, _, err = s.code.Since(f.Base, f.Pushed)
	return f, err
}

// Files returns the lab as a commit of the study holds it.
func (s *Study) Files(commit git.OID) (fs.FS, error) { return s.code.FS(commit, LabDir) }

func (s *Study) textsAt(commit git.OID) (lab.Texts, error) {
	if commit == s.made && commit != "" {
		return s.madeTexts, nil
	}
	return textsIn(s.code.Repo, commit, LabDir)
}

// textsIn reads the append-only files of the lab that a commit has in dir.
func textsIn(repo *git.Repo, commit git.OID, dir string) (lab.Texts, error) {
	files, err := repo.FS(commit, dir)
	if err != nil {
		return nil, err
	}
	return lab.ReadTexts(files)
}
