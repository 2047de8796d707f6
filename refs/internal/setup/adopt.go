package setup

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/refs/git"
	"claimset/refs/internal/layout"
	"claimset/refs/internal/study"
)

// adoptionFile is the journal of an adoption, in the study's state folder. Nothing
// has changed until the branch exists. After that, any writing command can
// complete the adoption.
const adoptionFile = "adoption.json"

// An adoption is the plan for moving a study to its own branch (§3.4).
type adoption struct {
	By   event.ID         `json:"by,omitempty"`
	Move event.Relocation `json:"move"`
	// Init is the first event, if the folder has no lab yet.
	Init   *event.Init `json:"init,omitempty"`
	Config lab.Config  `json:"config"`
	// Code is the commit that the study is taken from.
	Code git.OID `json:"code"`
	// Brought is the move that brought the lab here, if the code has yet to commit it.
	Brought *event.Relocation `json:"brought,omitempty"`
	// KeptOut are the outputs that cannot go on the branch.
	KeptOut []record.KeptOut `json:"kept_out,omitempty"`
}

// Adopt gives s a branch of its own. The study's lab is old, a plain folder on
// the code branch, and by returns the actor who records the move.
func Adopt(s *study.Study, old *lab.Lab, o SetupOptions, by func(*record.Record) (event.ID, error)) (study.Outcome, error) {
	tip, _, err := s.FindFetched()
	switch {
	case err != nil:
	case tip == "":
		err = beginAdoption(s, old, o, by)
	case !layout.Exists(s.Lab.StatePath(adoptionFile)):
		if s.Locate() {
			return study.AttachedAlready, nil
		}
		err = rules.Refuse(rules.Layout, "the study %s has its own branch already", s.Name).
			Try("pull the commit that takes it off the code branch, then run git claimset setup")
	}
	if err == nil && !o.DryRun {
		_, err = finishAdoption(s)
	}
	return study.Adopted, err
}

// codePath returns the study's folder as a path of the code.
func codePath(s *study.Study) string { return path.Join(layout.Folder, s.Name) }

func beginAdoption(s *study.Study, old *lab.Lab, o SetupOptions, by func(*record.Record) (event.ID, error)) error {
	old.Keeper, old.WriteRefusal = lab.Folder{}, nil
	if lab.Exists(old.Dir) && !o.DryRun {
		if err := ResumeMove(old, s.Code); err != nil {
			return err
		}
	}
	a, err := planAdoption(s, old, o, by)
	if err != nil || o.DryRun {
		return err
	}
	tree, err := storeAdopted(s, a)
	if err != nil {
		return err
	}
	from := cmp.Or(strings.TrimPrefix(s.Code.Branch(), layout.Heads), "HEAD")
	tip, err := s.Code.WriteCommit(tree, nil, fmt.Sprintf("claimset: study %s, adopted from %s at %s", s.Name, from, a.Code.Short()))
	if err == nil && mayKeepCode(s, a) {
		tip, err = s.Code.WriteCommit(tree, []git.OID{tip, a.Code}, fmt.Sprintf("claimset: code of %s up to %s", s.Name, a.Code.Short()))
	}
	if err != nil {
		return err
	}
	if err := errors.Join(copyLocalState(s, old), s.Lab.WriteState(adoptionFile, a), s.SetMark(study.Trusted, tip)); err != nil {
		return err
	}
	return s.Code.MoveRef(layout.Ref(s.Name), "", tip)
}

// finishAdoption does the steps that follow the creation of the branch. Each can
// safely be repeated. It returns nil if no adoption is in progress.
func finishAdoption(s *study.Study) (*lab.Change, error) {
	a, err := lab.ReadState[adoption](s.Lab, adoptionFile)
	if err != nil || a.Code == "" {
		return nil, err
	}
	tip, err := s.Tip()
	if err != nil {
		return nil, err
	}
	if err := removeFromCode(s, &a); err != nil {
		return nil, fmt.Errorf("the adoption of %s is unfinished, and the next command takes it up: %w", s.Name, err)
	}
	if remote := a.Config.Record.Remote; remote != nil {
		if err := s.Track(*remote); err != nil {
			return nil, err
		}
	}
	s.Locate()
	if err := errors.Join(os.RemoveAll(s.Lab.Path(lab.LocalDir)), s.CheckOut(tip)); err != nil {
		return nil, err
	}
	change, err := s.Lab.Write(func(tx *lab.Tx) error {
		if !layout.Exists(s.Lab.StatePath(adoptionFile)) { // another command was first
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
		s.Lab.Say(lab.Info, "the code's side of the adoption is staged; commit it: git commit -m 'Move %s to its own branch'", s.Name)
	}
	return change, err
}
