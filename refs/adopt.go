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
	"claimset/git-claimset/verify"
	"claimset/refs/git"
)

// Adopted is the outcome of moving a study from a code branch to its own.
const Adopted Outcome = "adopted"

// CodeFolder is where the code that only one study uses is kept (§3).
const CodeFolder = "claimset-code"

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

// planAdoption makes every check, and changes nothing.
func (s *Study) planAdoption(old *Place, o SetupOptions, by func(*Place, *record.Record) (event.ID, error)) (*adoption, error) {
	a := &adoption{Move: event.Relocation{From: path.Join(s.folder(), LabDir), To: LabDir, Branch: s.Branch()}}
	if !exists(s.Dir) {
		return nil, rules.Refuse(rules.Layout, "there is no folder %s to adopt", s.folder()).Try("bring the lab there first: git claimset move --lab DIR --study %s", s.Name)
	}
	if own := (event.Move{From: path.Join(s.folder(), "code"), To: path.Join(CodeFolder, s.Name)}); exists(filepath.Join(s.code.Top, own.From)) {
		if exists(filepath.Join(s.code.Top, own.To)) {
			return nil, rules.Refuse(moveRule, "%s would move to %s, which exists already", own.From, own.To)
		}
		a.Move.Moved = []event.Move{own}
	}
	branch, err := s.newConfig(&o)
	if err != nil {
		return nil, err
	}
	if a.Config, err = lab.ReadConfig(old.FS()); err != nil {
		return nil, err
	}
	if kept := a.Config.Record; kept != nil { // its receipts name commits that a new branch would lack
		return nil, rules.Refuse("L20", "%s is a copy of a record that is kept on the branch %s", s.folder(), kept.Branch).
			Try("fetch that branch from the repository that has it, then run git claimset setup")
	}
	if anchorKeeperOf(old.Lab, a.Config) != nil {
		if a.Config.Anchor = nil; o.Desk { // its receipts say where they are checked
			return nil, rules.Refuse(rules.Anchor, "the study %s is anchored, and cannot go back to desk mode", s.Name).Try("leave out --desk")
		}
	}
	a.Config.Record = branch.Record
	if a.Code, err = s.code.Resolve("HEAD"); err != nil {
		return nil, err
	}
	if lab.Exists(old.Dir) {
		err = s.checkAdoptable(old, a, by)
	} else {
		a.Init, err = new(o.init(s.Name)), o.check(s.Name)
	}
	if err != nil {
		return nil, err
	}
	return a, s.checkCommitted(a)
}

// checkAdoptable refuses a record that would be at fault on its branch for good.
func (s *Study) checkAdoptable(old *Place, a *adoption, by func(*Place, *record.Record) (event.ID, error)) error {
	if err := checkIdle(old.Lab); err != nil {
		return err
	}
	texts, err := old.Snapshot()
	if err != nil {
		return err
	}
	report, err := verify.Lab(old.FS(), verify.Options{Texts: texts})
	if err != nil {
		return err
	}
	r := report.Record
	if r.Study() == "" {
		a.Move.Study = s.Name
	} else {
		report.Fail(rules.Belongs(r, s.Name))
	}
	if !report.OK {
		first := report.Errors[0]
		return rules.Refuse(first.Rule, "a record is adopted only if it verifies: %s", first.Message).Try("git claimset verify --study %s", s.Name)
	}
	committed, err := textsIn(s.code.Repo, a.Code, a.Move.From)
	if err != nil {
		return err
	}
	if last := event.As[event.Relocation](r.Head()); len(committed) == 0 && last != nil && last.To == a.Move.From {
		a.Brought = last
	}
	if a.By, err = by(old, r); err != nil {
		return err
	}
	_, err = old.rehearse(pendingMove{a.By, a.Move}.record)
	return err
}

// checkCommitted refuses a folder that differs from the code's commit. One that
// move has just brought here is excused: committing it would put a record under
// claimset/ on a code branch, which the guards refuse.
func (s *Study) checkCommitted(a *adoption) error {
	if a.Code == "" {
		return rules.Refuse(rules.Layout, "the code has no commit yet, and a study is adopted from one")
	}
	changed, err := s.code.Status(s.folder())
	if len(changed) > 0 && a.Brought == nil {
		return rules.Refuse(rules.Layout, "%s must be committed before it is adopted, and %s is not", s.folder(), changed[0].Path).
			Try("git add %[1]s && git commit %[1]s", s.folder())
	}
	return err
}

// mayKeepCode reports whether the code's history can become part of the study's.
func (s *Study) mayKeepCode(a *adoption) bool {
	if held, _ := holdsStudies(s.code.Repo, a.Code); !held && a.Brought == nil {
		s.lab.Say(lab.Warning, "the code is not kept with the study, since it ignores %s and does not hold it", s.folder())
		return false
	}
	private := []string{path.Join(a.Move.From, record.PrivateDir)}
	if a.Brought != nil {
		private = append(private, path.Join(a.Brought.From, record.PrivateDir))
	}
	if leak, err := s.code.LastTouching(a.Code, private...); leak != "" || err != nil {
		s.lab.Say(lab.Warning, "the code is not kept with the study, since its history holds the lab's private files (%s)", cmp.Or[any](err, leak.Short()))
		return false
	}
	remote := a.Config.Record.Remote
	commits, ok := s.place().canPin(a.Code, *cmp.Or(remote, new(DefaultRemote)))
	if ok && commits > 0 && remote != nil {
		s.lab.Say(lab.Warning, "the adoption publishes %d unpushed code commit(s) to %s with the study", commits, *remote)
	}
	return ok
}

// holdsStudies reports whether a commit of the code has the folder of the studies.
func holdsStudies(repo *git.Repo, code git.OID) (bool, error) {
	folder, err := repo.EntryAt(code, Folder)
	return folder.Mode == git.Dir, err
}

// inherit copies what belongs to this clone alone to the study's State: the
// private files, and who writes by default.
func (s *Study) inherit(old *lab.Lab) error {
	for from, to := range map[string]string{old.State: s.lab.State, old.Path(record.PrivateDir): s.privateCopy(record.PrivateDir)} {
		if !exists(from) {
			continue
		}
		if err := eachFile(from, func(file string) error {
			data, err := os.ReadFile(filepath.Join(from, file))
			if err != nil {
				return err
			}
			return lab.ReplaceDurably(filepath.Join(to, file), string(data))
		}); err != nil {
			return err
		}
	}
	return nil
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
