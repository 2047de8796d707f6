package hooks

import (
	"claimset/git-claimset/rules"
	"claimset/refs"
)

func (c Call) checkCommit() error {
	all, err := c.Repo.Refs("refs/heads", "refs/remotes")
	if err != nil {
		return err
	}
	studies, _ := refs.SortRefs(all)
	if len(studies) == 0 || !refs.IsCode(c.Repo.Branch()) {
		return nil
	}
	staged, err := c.Repo.Staged()
	if err != nil {
		return err
	}
	found, err := refs.Separation(c.Repo, studies, refs.CodeRange{Ref: c.Repo.Branch(), Tip: staged.ID, Known: staged.Parents[:min(1, len(staged.Parents))]})
	if err != nil {
		return err
	}
	return rules.Err(found)
}
