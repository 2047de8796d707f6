package ci

import (
	"errors"
	"fmt"
	"slices"

	"claimset/git-claimset/rules"
	"claimset/refs"
	"claimset/refs/git"
)

// defaultBranchRef is where the remote's default branch is fetched to. No study can have this name.
const defaultBranchRef = fetchPrefix + "DEFAULT"

// checkCode looks for a study that a direct push has merged or copied into the code:
// into the base of the pull request, or else into the remote's default branch.
func checkCode(repo *git.Repo, tips []refs.StudyTip, accepted []git.OID, o Options) ([]*rules.Violation, error) {
	code := refs.CodeRange{Ref: "the base"}
	var err error
	if o.Base != "" {
		code.Tip, err = resolveOrFetch(repo, o.Remote, o.Base)
	} else {
		code.Ref = "the default branch"
		code.Tip, err = fetchDefaultBranch(repo, o.Remote)
	}
	// A host makes the first branch that it is sent the default, and that may be a study's.
	if err != nil || code.Tip == "" || slices.ContainsFunc(tips, func(tip refs.StudyTip) bool { return tip.Commit == code.Tip }) {
		return nil, err
	}
	for _, commit := range accepted {
		if inCode, err := repo.Reaches(code.Tip, commit); err != nil {
			return nil, err
		} else if inCode {
			code.Known = append(code.Known, commit)
		}
	}
	found, err := refs.Separation(repo, tips, code)
	for _, v := range found {
		v.Hint = fmt.Sprintf("take it out of that branch's history; or, once it has been looked into, ci --accept %s passes over the code up to there", code.Tip.Short())
	}
	return found, err
}

// fetchDefaultBranch returns the tip of the remote's default branch, or "" if it has none.
func fetchDefaultBranch(repo *git.Repo, remote string) (git.OID, error) {
	if err := repo.Fetch(remote, "+HEAD:"+defaultBranchRef); errors.Is(err, git.ErrMissing) {
		return "", nil
	} else if err != nil {
		return "", fmt.Errorf("the default branch could not be fetched: %w", err)
	}
	return repo.Resolve(defaultBranchRef)
}
