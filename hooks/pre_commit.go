package hooks

import (
	"cmp"
	"slices"
	"strings"

	"claimset/git-claimset/rules"
	"claimset/refs"
	"claimset/refs/git"
)

// checkCommit checks the commit that git is about to make.
func (c Call) checkCommit() error {
	all, err := c.Repo.Refs("refs/heads", "refs/remotes")
	if err != nil {
		return err
	}
	studies, _ := refs.SortRefs(all)
	if len(studies) == 0 {
		return nil
	}
	staged, err := c.Repo.Staged()
	if err != nil {
		return err
	}
	branch := c.Repo.Branch()
	var found []*rules.Violation
	if study, ok := refs.StudyOf(branch); ok {
		found, err = c.checkStudy(study, staged.Parent(), staged.ID)
	} else if branch == "" && onStudy(studies, staged.Parent()) {
		return nil // no branch moves, and pre-push checks what comes of it
	} else {
		found, err = refs.Separation(c.Repo, studies, refs.CodeRange{Ref: cmp.Or(branch, "HEAD"), Tip: staged.ID, Known: []git.OID{staged.Parent()}})
	}
	for _, v := range found {
		// The commit does not exist yet, so its hash would mean nothing to the user.
		v.Message = strings.ReplaceAll(v.Message, "commit "+staged.ID.Short(), "staged commit")
		v.Hint = unstageHint(v, staged)
	}
	return cmp.Or(err, rules.Err(found))
}

// onStudy reports whether a commit is the tip of a study.
func onStudy(studies []refs.StudyTip, commit git.OID) bool {
	return slices.ContainsFunc(studies, func(s refs.StudyTip) bool { return s.Commit == commit })
}

func unstageHint(v *rules.Violation, staged *git.Commit) string {
	switch {
	case len(staged.Parents) > 1:
		return "git merge --abort; a study is never merged with anything, and git claimset sync joins two clones' work"
	case v.Rule == rules.L20:
		return "unstage the record with git restore --staged, or drop a whole squash or cherry-pick with git reset --merge"
	}
	return "only git claimset writes under lab/: unstage it with git restore --staged lab; git claimset doctor --fix restores the files"
}
