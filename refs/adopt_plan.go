package refs

import (
	"cmp"
	"path"
	"path/filepath"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/verify"
	"claimset/refs/git"
)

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
		s.lab.Say(lab.Warning, "the adoption publishes %s to %s with the study", prose.Count(commits, "unpushed code commit"), *remote)
	}
	return ok
}

// holdsStudies reports whether a commit of the code has the folder of the studies.
func holdsStudies(repo *git.Repo, code git.OID) (bool, error) {
	folder, err := repo.EntryAt(code, Folder)
	return folder.Mode == git.Dir, err
}
