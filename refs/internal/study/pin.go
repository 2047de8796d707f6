package study

import (
	"cmp"

	"claimset/git-claimset/lab"
	"claimset/git-claimset/prose"
	"claimset/refs/git"
	"claimset/refs/internal/checkout"
	"claimset/refs/internal/layout"
)

// Pinnable reports whether a run's commit can have this code commit as a parent.
// Pushing the study would then publish that code, so it warns about unpublished
// commits.
func (s *Study) Pinnable(commit string) bool {
	if commit == "" {
		return false
	}
	commits, ok := s.CanPin(git.OID(commit), cmp.Or(s.Remote(), layout.DefaultRemote)) // it may be pushed one day
	if commits > 0 && s.Anchors() {
		s.Lab.Say(lab.Warning, "this run publishes %s to %s with the study; --no-pin leaves the code out", prose.Count(commits, "unpushed code commit"), s.Remote())
	}
	return ok
}

// CanPin reports whether a code commit can be pushed with the study, and how
// many commits that would publish.
func (s *Study) CanPin(commit git.OID, remote string) (unpublished int, ok bool) {
	refuse := func(why string, args ...any) (int, bool) {
		s.Lab.Say(lab.Warning, "the code commit is recorded, but not kept with the study: "+why, args...)
		return 0, false
	}
	commits, oversized, err := s.Code.Unpublished(commit, remote, checkout.MaxFileSize(s.Code, s.Lab))
	if err != nil {
		return refuse("%v", err)
	}
	cut, err := s.Code.CutShort(commit, remote)
	switch {
	case err != nil:
		return refuse("%v", err)
	case cut:
		return refuse("this clone is shallow, and %s may lack the history before it", remote)
	case oversized != "":
		return refuse("its history holds %s, which is larger than claimset.maxFileSize and could make the study impossible to push", oversized)
	}
	return commits, true
}
