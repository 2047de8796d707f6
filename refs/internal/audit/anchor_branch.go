package audit

import (
	"bytes"
	"path"

	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/refs/git"
)

// AnchorBranch checks that an anchor branch, in moving from old to tip, only
// appends to its logs. They may lie at any path, and move with their lab (§3.4).
func AnchorBranch(repo *git.Repo, old, tip git.OID) ([]*rules.Violation, error) {
	commits, v, err := fastForward(repo, old, tip)
	if v != nil {
		return []*rules.Violation{v}, nil
	}
	var found []*rules.Violation
	for _, c := range commits {
		if len(c.Parents) > 1 {
			found = append(found, inCommit(c.ID, rules.Refuse(rules.L20, "nothing is merged into an anchor branch").Try("take the merge out")))
		}
		differences, err := repo.Diff(c.Parent(), c.ID)
		if err != nil {
			return nil, err
		}
		for _, d := range differences {
			if !d.Old.Mode.IsRegular() || !isLogAnywhere(d.Path) {
				continue
			}
			if kept, err := logPreserved(repo, d, differences); err != nil {
				return nil, err
			} else if !kept {
				found = append(found, inCommit(c.ID, rules.Refuse(rules.L1, "%s was changed or removed, and may only be added to", d.Path).Try("take that commit out")))
			}
		}
	}
	return found, err
}

func isLogAnywhere(file string) bool {
	dir, name := path.Split(file)
	return record.AppendOnly(name) || record.AppendOnly(path.Base(dir)+"/"+name)
}

// logPreserved reports whether a log's old bytes begin its new ones, at its own path
// or, if that is gone, in a file of the same name.
func logPreserved(repo *git.Repo, log git.Difference, all []git.Difference) (bool, error) {
	before, err := repo.Blob(log.Old.ID)
	if err != nil {
		return false, err
	}
	for _, d := range all {
		moved := log.New.ID == "" && path.Base(d.Path) == path.Base(log.Path) && isLogAnywhere(d.Path)
		if !d.New.Mode.IsRegular() || d.Path != log.Path && !moved {
			continue
		}
		if after, err := repo.Blob(d.New.ID); err != nil || bytes.HasPrefix(after, before) {
			return err == nil, err
		}
	}
	return false, nil
}
