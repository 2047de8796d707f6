package checks

import (
	"path/filepath"

	"claimset/ci"
	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/manuscripts"
	"claimset/git-claimset/rules"
	"claimset/refs/git"
)

// CI checks a pull request and the remote's studies, and any files of a manuscript.
func CI(s *app.Session, o ci.Options, manuscript []string) (*ci.Result, error) {
	repo, err := git.Open(".")
	if err != nil {
		return nil, err
	}
	defer repo.Close()
	result, err := ci.Check(repo, o)
	if err != nil || len(manuscript) == 0 {
		return result, err
	}
	report, err := manuscripts.Check(s, manuscript, "", nil)
	if err != nil {
		return nil, err
	}
	for _, p := range report.Problems {
		result.Manuscript = append(result.Manuscript, &rules.Violation{
			Rule: manuscripts.Rule, Message: p.Message, Hint: p.Hint, Log: filepath.ToSlash(p.File), Line: p.Line,
		})
	}
	result.OK = result.OK && report.OK
	return result, nil
}
