package refs

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/rules"
	"claimset/refs/git"
	"claimset/refs/internal/anchor"
	"claimset/refs/internal/checkout"
	"claimset/refs/internal/layout"
	"claimset/refs/internal/study"
)

// Where identifies the lab that a command works on (§3.2).
type Where struct {
	Dir   string // where the command was started
	Lab   string // the lab's folder, if it was named
	Study string // the study, if it was named
	Tell  func(lab.Notice)
	// DryRun makes Find leave an interrupted move or adoption as it is.
	DryRun bool

	readOnly bool // fetch nothing, and check nothing out
}

// find locates the lab that w identifies.
func (w Where) find() (*Place, error) {
	code, err := checkout.Open(w.Dir)
	if err != nil {
		return nil, err
	}
	var p *Place
	if w.Lab != "" {
		p, err = w.byFolder(code, w.Lab)
	} else {
		p, err = w.byName(code)
	}
	if err != nil {
		code.Close()
		return nil, err
	}
	return p, nil
}

func (w Where) byName(code *Checkout) (*Place, error) {
	name := w.Study
	if name == "" && code != nil {
		name = code.FromStudy
	}
	if name != "" {
		return w.study(code, name)
	}
	var err error
	var branches []string
	if code != nil {
		branches = code.Listed
	}
	names := w.namesWith(code, branches)
	if len(names) == 0 {
		if old := filepath.Join(w.Dir, LabDir); lab.Exists(old) {
			return w.byFolder(code, old)
		}
		if !w.readOnly { // a single-branch clone has fetched no study
			checkout.TryFetchStudies(code, "", w.Tell)
			names, err = w.names(code)
		}
	}
	if len(names) > 1 {
		names = w.withRecords(code, names, func(string) {})
	}
	switch {
	case err != nil:
		return nil, err
	case len(names) == 0:
		return nil, rules.Refuse(rules.Layout, "there is no study here").Try(`git claimset setup --study NAME --title "What it is about"`)
	case len(names) > 1:
		return nil, rules.Refuse(rules.Layout, "there are several studies: %s", event.Join(names, ", ")).Try("add --study NAME, or set CLAIMSET_STUDY")
	}
	return w.study(code, names[0])
}

// home returns the folder in which studies are checked out. Outside git, that is
// the nearest claimset/ at or above w.Dir that holds a lab.
func (w Where) home(code *Checkout) string {
	if code != nil {
		return filepath.Join(cmp.Or(code.Main().Top, code.GitDir), Folder)
	}
	start, _ := filepath.Abs(w.Dir) // without a working directory, nothing is found
	for dir := start; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if len(labsIn(filepath.Join(dir, Folder))) > 0 {
			return filepath.Join(dir, Folder)
		}
	}
	return filepath.Join(start, Folder)
}

func labsIn(home string) []string {
	var names []string
	entries, _ := os.ReadDir(home)
	for _, entry := range entries {
		if lab.Exists(filepath.Join(home, entry.Name(), LabDir)) {
			names = append(names, entry.Name())
		}
	}
	return names
}

// names lists the studies: those with a folder, and those with a branch here or
// on a remote as it was last fetched.
func (w Where) names(code *Checkout) ([]string, error) {
	if code == nil {
		return w.namesWith(nil, nil), nil
	}
	branches, err := code.Refs(layout.StudyBranches...)
	return w.namesWith(code, slices.Collect(maps.Keys(branches))), err
}

// namesWith lists the studies that have a folder or one of these branches.
func (w Where) namesWith(code *Checkout, branches []string) []string {
	names := labsIn(w.home(code))
	for _, ref := range branches {
		if name := path.Base(ref); event.ValidName(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// withRecords removes the names of branches that hold no lab record, and calls
// passedOver for each.
func (w Where) withRecords(code *Checkout, names []string, passedOver func(name string)) []string {
	home := w.home(code)
	return slices.DeleteFunc(names, func(name string) bool {
		if code == nil || lab.Exists(filepath.Join(home, name, LabDir)) {
			return false
		}
		s := study.New(code, name, filepath.Join(home, name), nil)
		if tip, _, err := s.FindFetched(); err != nil || s.HasRecord(tip) {
			return false
		}
		passedOver(name)
		return true
	})
}

func (w Where) study(code *Checkout, name string) (*Place, error) {
	if err := layout.CheckName(name); err != nil {
		return nil, err
	}
	dir := filepath.Join(w.home(code), name)
	if code != nil {
		s := study.New(code, name, dir, w.Tell)
		if found, err := w.attach(s); found || err != nil {
			return placeOf(s), err
		}
	}
	if !lab.Exists(filepath.Join(dir, LabDir)) {
		refusal := rules.Refuse(rules.Layout, "there is no study %s", name)
		if names, err := w.names(code); err != nil {
			return nil, err
		} else if len(names) > 0 {
			refusal.Message += ", only " + event.Join(names, ", ")
		}
		return nil, refusal.Try(`git claimset setup --study %s --title "What it is about"`, name)
	}
	return w.folder(code, filepath.Join(dir, LabDir))
}

// attach finds the study's checkout, and makes it unless w is read-only. It
// reports whether the study has a branch.
func (w Where) attach(s *study.Study) (bool, error) {
	if !w.readOnly {
		outcome, err := s.Attach()
		if outcome == Attached {
			s.Lab.Say(lab.Info, "attached the study %s at %s", s.Name, s.Dir)
		}
		return outcome != "", err
	}
	if s.Locate() && lab.Exists(s.Lab.Dir) {
		return true, nil
	}
	switch tip, _, err := s.FindFetched(); {
	case tip == "" || err != nil:
		return false, err
	case !s.HasRecord(tip):
		return false, study.NoRecordError(s.Name)
	}
	return true, fmt.Errorf("%s: %w", s.Name, ErrNotCheckedOut)
}

func (w Where) byFolder(code *Checkout, dir string) (*Place, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if inner := filepath.Join(dir, LabDir); !lab.Exists(dir) && lab.Exists(inner) {
		dir = inner // the study's folder was named
	}
	top := filepath.Dir(dir)
	if code != nil && filepath.Base(dir) == LabDir && git.SameFile(filepath.Dir(top), w.home(code)) {
		return w.study(code, filepath.Base(top))
	}
	if !lab.Exists(dir) {
		return nil, rules.Refuse(rules.Layout, "there is no lab at %s", dir).Try(`git claimset lab init --lab %s --title "What it is about"`, event.ShellWords(dir))
	}
	if owner, err := checkout.Open(dir); err == nil && owner != nil && owner.FromStudy != "" {
		if code == nil || !git.SameFile(code.CommonDir, owner.CommonDir) {
			code = owner
		}
		if p, err := w.study(code, owner.FromStudy); err != nil || git.SameFile(p.Dir, dir) {
			return p, err
		}
	}
	return w.folder(code, dir)
}

// folder opens a lab that is not in the checkout of a study branch.
func (w Where) folder(code *Checkout, dir string) (*Place, error) {
	p := &Place{Lab: lab.At(dir), Code: code}
	p.Tell = w.Tell
	if top := filepath.Dir(dir); filepath.Base(dir) == LabDir && filepath.Base(filepath.Dir(top)) == Folder {
		p.Name = filepath.Base(top)
	}
	path, inCode := "", false
	if code != nil {
		p.GitConfig = code.Config
		if path, inCode = Within(code.Top, dir); inCode && p.Name == "" {
			code.RecordDir = path
		}
	}
	config, err := lab.ReadConfig(p.FS())
	switch keeper := anchor.KeeperFor(p.Lab, config); {
	case config.Record != nil:
		p.WriteRefusal = rules.Refuse(rules.L20, "this record is kept on the branch %s, and %s is not the checkout of that branch", config.Record.Branch, dir).
			Try("write in a clone of its repository, where git claimset setup checks the branch out")
	case inCode && p.Name != "":
		p.WriteRefusal = rules.Refuse(rules.L20, "%s is not on a study branch, and inside a repository a study is written only there", path).
			Try("git claimset setup --study %s --adopt", p.Name)
	case keeper != nil:
		p.Keeper = keeper
	}
	return p, err
}

func (w Where) warn(text string) {
	if w.Tell != nil {
		w.Tell(lab.Notice{Level: lab.Warning, Text: text})
	}
}
