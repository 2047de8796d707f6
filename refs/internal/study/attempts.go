package study

import (
	"slices"

	"claimset/git-claimset/record"
	"claimset/refs/internal/history"
)

// Attempts implements lab.Keeper. It includes attempts that were fetched but not
// yet merged, and those in uncommitted changes.
func (s *Study) Attempts() ([]record.Attempt, error) {
	f, err := s.Fork()
	if err != nil {
		return nil, err
	}
	opened, closed, err := history.AttemptsUpTo(s.Code.Repo, f.Tip)
	if err != nil {
		return nil, err
	}
	note := func(opens *record.Attempt, closes string) {
		if opens != nil && !slices.ContainsFunc(opened, history.WithNonce(opens.Nonce)) {
			opened = append(opened, *opens)
		}
		closed = append(closed, closes)
	}
	for _, c := range f.Theirs {
		opens, _ := history.ParseTrailers(c.Message)
		note(opens, "") // the run that closed it is not in this clone's logs
	}
	waiting, err := s.Lab.Uncommitted()
	for _, c := range waiting {
		note(c.Opens, c.Closes)
	}
	return history.StillOpen(opened, closed), err
}
