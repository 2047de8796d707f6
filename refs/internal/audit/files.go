package audit

import (
	"maps"
	"path"
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/refs/git"
	"claimset/refs/internal/layout"
)

// checkTouchedFiles checks the files that were changed after their event was
// recorded. A file that was once committed cannot later be called withheld, kept
// out or a link. Only the record's first commit may contain withheld files.
func (a *auditor) checkTouchedFiles() error {
	if a.NoFiles {
		return nil
	}
	touched, held := map[string]git.OID{}, map[string]bool{}
	founding := a.firstWithRecord()
	for _, c := range a.Commits {
		for _, d := range c.Differences {
			id, _ := layout.OwnerOf(d.Path)
			// verify.Lab has checked a file that came with its event, unless it warned that it could not.
			excused := id != "" && c != founding && d.New.Mode.IsRegular() && slices.ContainsFunc(a.Warnings, concerns(id, rules.L13))
			if id != "" && (a.old != "" || d.Old.ID != "" || excused) {
				touched[d.Path] = c.ID
				held[d.Path] = held[d.Path] || d.Old.Mode.IsRegular() || excused
			}
		}
	}
	files, err := a.repo.FS(a.tip, ".")
	if err != nil {
		return err
	}
	for _, file := range slices.Sorted(maps.Keys(touched)) {
		id, name := layout.OwnerOf(file)
		log, e := findEvent(a.Logs, id)
		if e == nil || a.isNew(log, e) && !held[file] { // belongs to no event, or was checked with its event
			continue
		}
		rule, want := recordedHash(e, name)
		if rule == "" || slices.ContainsFunc(a.Errors, concerns(id, rule)) {
			continue
		}
		now, err := a.repo.Entry(a.last().Tree, file)
		if err != nil {
			return err
		}
		if want == "" && (now.ID == "" || lab.IsLitter(path.Base(name))) {
			continue
		}
		if now.Mode.IsRegular() {
			if hash, _, err := lab.HashFile(files, file); err != nil {
				return err
			} else if hash == want {
				continue
			}
		}
		a.failAt(touched[file], rules.Refuse(rule, "%s is not as %s recorded it", file, id).At(e).Try("put the folder back as it was recorded"))
	}
	return nil
}

func concerns(id event.ID, rule rules.Rule) func(*rules.Violation) bool {
	return func(v *rules.Violation) bool { return v.Event == id && v.Rule == rule }
}

// recordedHash returns the rule that guards an event's folder, and the hash that
// the event gives for one file of it.
func recordedHash(e *event.Event, name string) (rule rules.Rule, hash canon.Hash) {
	var files []event.File
	switch b := e.Body().(type) {
	case *event.Run:
		rule, files = rules.L13, b.Outputs
	case *event.Source:
		rule, files = rules.L24, b.Files
	}
	if i := slices.IndexFunc(files, func(f event.File) bool { return f.Path == name }); i >= 0 {
		hash = files[i].Hash
	}
	return rule, hash
}

// checkPrivate looks at every commit, since removing a file leaves it in history.
func (a *auditor) checkPrivate() error {
	for _, c := range a.Commits {
		for _, d := range c.Differences {
			file, ok := layout.InLab(d.Path)
			if !ok || !lab.IsPrivate(file) || d.New.ID == "" || file == record.PrivateDir+"/.gitignore" {
				continue
			}
			now, err := a.repo.Entry(a.last().Tree, d.Path)
			if err != nil {
				return err
			}
			v := inCommit(c.ID, rules.Refuse(rules.L24, "the commit %s holds the private file %s", c.ID.Short(), d.Path))
			switch {
			case a.Push:
				a.Fail(v.Try("take it out of that commit, since removing it in a later one leaves it in history"))
			case now.ID != "":
				a.Fail(v.Try("remove it from the branch with git rm --cached, and treat it as disclosed"))
			default:
				a.Warnings = append(a.Warnings, v)
			}
		}
	}
	return nil
}
