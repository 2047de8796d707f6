package refs

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/refs/git"
)

// adoptionFile, in a study's State, holds an adoption. Until the branch exists
// nothing has changed; from then on, any command can complete it.
const adoptionFile = "adoption.json"

// An adoption is all that is decided before a study gets its branch (§3.4).
type adoption struct {
	By   event.ID         `json:"by,omitempty"`
	Move event.Relocation `json:"move"`
	// Init begins the lab of a folder that has none.
	Init   *event.Init `json:"init,omitempty"`
	Config lab.Config  `json:"config"`
	// Code is the commit that the study is taken from.
	Code git.OID `json:"code"`
	// Brought is the move that brought the lab here, if the code has yet to commit it.
	Brought *event.Relocation `json:"brought,omitempty"`
	// KeptOut are the outputs that cannot go on the branch.
	KeptOut []record.KeptOut `json:"kept_out,omitempty"`
}

// Adopt moves the study that w names from the code branch to a branch of its
// own. By returns who writes, given the lab as it is now and its record.
func Adopt(w Where, o SetupOptions, by func(*Place, *record.Record) (event.ID, error)) (Setup, error) {
	code, err := OpenCheckout(w.Dir)
	switch {
	case err != nil:
		return Setup{}, err
	case code == nil || code.Top == "":
		return Setup{}, rules.Refuse(rules.Layout, "a study is adopted in a git checkout of its code, and this is none")
	case w.Study == "":
		return Setup{}, rules.Refuse(rules.Layout, "name the study to adopt").Try("git claimset setup --study NAME --adopt")
	case checkName(w.Study) != nil:
		return Setup{}, checkName(w.Study)
	case !git.SameFile(code.Top, code.Main().Top):
		return Setup{}, rules.Refuse(rules.Layout, "a study is adopted in the repository's first checkout, where its branch is then checked out")
	}
	s := newStudy(code, w.Study, filepath.Join(w.home(code), w.Study), w.Tell)
	if !o.Desk && !o.DryRun {
		w.fetchStudies(code, o.Remote)
	}
	tip, _, err := s.findFetched()
	switch {
	case err != nil:
	case tip == "":
		err = s.beginAdoption(w, o, by)
	case !exists(s.lab.StatePath(adoptionFile)):
		if s.locate() {
			return Setup{s.place(), AttachedAlready}, nil
		}
		err = rules.Refuse(rules.Layout, "the study %s has its own branch already", s.Name).
			Try("pull the commit that takes it off the code branch, then run git claimset setup")
	}
	if err == nil && !o.DryRun {
		_, err = s.finishAdoption()
	}
	return Setup{s.place(), Adopted}, err
}

// folder returns the study's folder as a path of the code.
func (s *Study) folder() string { return path.Join(Folder, s.Name) }

func (s *Study) beginAdoption(w Where, o SetupOptions, by func(*Place, *record.Record) (event.ID, error)) error {
	old, err := w.folder(s.code, s.lab.Dir)
	if err != nil {
		return err
	}
	if old.Keeper = (lab.Folder{}); lab.Exists(old.Dir) && !o.DryRun {
		if err := old.finishMoving(); err != nil {
			return err
		}
	}
	a, err := s.planAdoption(old, o, by)
	if err != nil || o.DryRun {
		return err
	}
	tree, err := s.storeAdopted(a)
	if err != nil {
		return err
	}
	from := cmp.Or(strings.TrimPrefix(s.code.Branch(), heads), "HEAD")
	tip, err := s.code.WriteCommit(tree, nil, fmt.Sprintf("claimset: study %s, adopted from %s at %s", s.Name, from, a.Code.Short()))
	if err == nil && s.mayKeepCode(a) {
		tip, err = s.code.WriteCommit(tree, []git.OID{tip, a.Code}, fmt.Sprintf("claimset: code of %s up to %s", s.Name, a.Code.Short()))
	}
	if err != nil {
		return err
	}
	if err := errors.Join(s.inherit(old.Lab), s.lab.WriteState(adoptionFile, a), s.mark(trusted, tip)); err != nil {
		return err
	}
	return s.code.MoveRef(Ref(s.Name), "", tip)
}

// finishAdoption does what follows the making of the branch. Each step can be
// repeated. It returns nil if no adoption is under way.
func (s *Study) finishAdoption() (*lab.Change, error) {
	a, err := lab.ReadState[adoption](s.lab, adoptionFile)
	if err != nil || a.Code == "" {
		return nil, err
	}
	tip, err := s.Tip()
	if err != nil {
		return nil, err
	}
	if err := s.leaveCode(&a); err != nil {
		return nil, fmt.Errorf("the adoption of %s is unfinished, and the next command takes it up: %w", s.Name, err)
	}
	if remote := a.Config.Record.Remote; remote != nil {
		if err := s.track(*remote); err != nil {
			return nil, err
		}
	}
	s.locate()
	if err := errors.Join(os.RemoveAll(s.lab.Path(lab.LocalDir)), s.checkOut(tip)); err != nil {
		return nil, err
	}
	change, err := s.lab.Write(func(tx *lab.Tx) error {
		if !exists(s.lab.StatePath(adoptionFile)) { // another command was first
			return nil
		}
		tx.Subject, tx.Retires = "claimset: "+s.Name+" moved to its own branch", adoptionFile
		tx.Configure(a.Config)
		for _, file := range a.KeptOut {
			tx.AddText(record.KeptOutPath, record.FormatLines([]record.KeptOut{file}))
			tx.Unkept = append(tx.Unkept, file.Path)
		}
		switch {
		case a.Init == nil:
			tx.Put(".gitattributes", []byte(lab.Attributes))
			return pendingMove{a.By, a.Move}.record(tx)
		case tx.Main().Head() == nil:
			return tx.Begin(*a.Init)
		}
		return nil
	})
	if err == nil {
		s.lab.Say(lab.Info, "the code's side of the adoption is staged; commit it: git commit -m 'Move %s to its own branch'", s.Name)
	}
	return change, err
}
