package setup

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
	"claimset/refs/internal/anchor"
	"claimset/refs/internal/history"
	"claimset/refs/internal/layout"
	"claimset/refs/internal/study"
)

// planAdoption makes every check, and changes nothing.
func planAdoption(s *study.Study, old *lab.Lab, o SetupOptions, by func(*record.Record) (event.ID, error)) (*adoption, error) {
	a := &adoption{Move: event.Relocation{From: path.Join(codePath(s), layout.LabDir), To: layout.LabDir, Branch: s.Branch()}}
	if !layout.Exists(s.Dir) {
		return nil, rules.Refuse(rules.Layout, "there is no folder %s to adopt", codePath(s)).Try("bring the lab there first: git claimset move --lab DIR --study %s", s.Name)
	}
	if own := (event.Move{From: path.Join(codePath(s), "code"), To: path.Join(layout.CodeFolder, s.Name)}); layout.Exists(filepath.Join(s.Code.Top, own.From)) {
		if layout.Exists(filepath.Join(s.Code.Top, own.To)) {
			return nil, rules.Refuse(moveRule, "%s would move to %s, which exists already", own.From, own.To)
		}
		a.Move.Moved = []event.Move{own}
	}
	branch, err := newConfig(s, &o)
	if err != nil {
		return nil, err
	}
	if a.Config, err = lab.ReadConfig(old.FS()); err != nil {
		return nil, err
	}
	if kept := a.Config.Record; kept != nil { // its receipts name commits that a new branch would lack
		return nil, rules.Refuse(rules.L20, "%s is a copy of a record that is kept on the branch %s", codePath(s), kept.Branch).
			Try("fetch that branch from the repository that has it, then run git claimset setup")
	}
	if anchor.KeeperFor(old, a.Config) != nil {
		if a.Config.Anchor = nil; o.Desk { // old receipts still name their own branch
			return nil, rules.Refuse(rules.Anchor, "the study %s is anchored, and cannot go back to desk mode", s.Name).Try("leave out --desk")
		}
	}
	a.Config.Record = branch.Record
	if a.Code, err = s.Code.Resolve("HEAD"); err != nil {
		return nil, err
	}
	if lab.Exists(old.Dir) {
		err = checkAdoptable(s, old, a, by)
	} else {
		a.Init, err = new(InitEvent(o, s.Name)), CheckOptions(o, s.Name)
	}
	if err != nil {
		return nil, err
	}
	return a, checkCommitted(s, a)
}

// checkAdoptable refuses a record that does not verify, because a study branch
// cannot be rewritten to repair it.
func checkAdoptable(s *study.Study, old *lab.Lab, a *adoption, by func(*record.Record) (event.ID, error)) error {
	if err := checkIdle(old); err != nil {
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
	committed, err := history.TextsAt(s.Code.Repo, a.Code, a.Move.From)
	if err != nil {
		return err
	}
	if last := event.As[event.Relocation](r.Head()); len(committed) == 0 && last != nil && last.To == a.Move.From {
		a.Brought = last
	}
	if a.By, err = by(r); err != nil {
		return err
	}
	_, err = dryRun(old, pendingMove{a.By, a.Move}.record)
	return err
}

// checkCommitted refuses a folder with uncommitted changes. A lab that move has
// just brought here is exempt: committing it would put a record under claimset/ on
// a code branch, which the hooks refuse.
func checkCommitted(s *study.Study, a *adoption) error {
	if a.Code == "" {
		return rules.Refuse(rules.Layout, "the code has no commit yet, and a study is adopted from one")
	}
	changed, err := s.Code.Status(codePath(s))
	if len(changed) > 0 && a.Brought == nil {
		return rules.Refuse(rules.Layout, "%s must be committed before it is adopted, and %s is not", codePath(s), changed[0].Path).
			Try("git add %[1]s && git commit %[1]s", codePath(s))
	}
	return err
}

// mayKeepCode reports whether the code's history can become part of the study's.
func mayKeepCode(s *study.Study, a *adoption) bool {
	if held, err := layout.HoldsStudies(s.Code.Repo, a.Code); err != nil {
		s.Lab.Say(lab.Warning, "the code is not kept with the study: %v", err)
		return false
	} else if !held && a.Brought == nil {
		s.Lab.Say(lab.Warning, "the code is not kept with the study, since it ignores %s and does not hold it", codePath(s))
		return false
	}
	private := []string{path.Join(a.Move.From, record.PrivateDir)}
	if a.Brought != nil {
		private = append(private, path.Join(a.Brought.From, record.PrivateDir))
	}
	if leak, err := s.Code.LastTouching(a.Code, private...); leak != "" || err != nil {
		s.Lab.Say(lab.Warning, "the code is not kept with the study, since its history holds the lab's private files (%s)", cmp.Or[any](err, leak.Short()))
		return false
	}
	remote := a.Config.Record.Remote
	commits, ok := s.CanPin(a.Code, *cmp.Or(remote, new(layout.DefaultRemote)))
	if ok && commits > 0 && remote != nil {
		s.Lab.Say(lab.Warning, "the adoption publishes %s to %s with the study", prose.Count(commits, "unpushed code commit"), *remote)
	}
	return ok
}
