package refs

import (
	"cmp"

	"claimset/git-claimset/lab"
	"claimset/git-claimset/prose"
	"claimset/refs/git"
)

// Pinnable reports whether a run's commit can have this code commit as a parent.
// Pushing the study then publishes it, so the user is told what that would send.
func (p *Place) Pinnable(commit string) bool {
	if p.Study == nil || commit == "" {
		return false
	}
	commits, ok := p.canPin(git.OID(commit), cmp.Or(p.Study.Remote(), DefaultRemote)) // it may be pushed one day
	if commits > 0 && p.Study.Anchors() {
		p.Say(lab.Warning, "this run publishes %s to %s with the study; --no-pin leaves the code out", prose.Count(commits, "unpushed code commit"), p.Study.Remote())
	}
	return ok
}

// canPin reports whether a code commit can be pushed with the study, and how
// many commits that would publish.
func (p *Place) canPin(commit git.OID, remote string) (unpublished int, ok bool) {
	refuse := func(why string, args ...any) (int, bool) {
		p.Say(lab.Warning, "the code commit is recorded, but not kept with the study: "+why, args...)
		return 0, false
	}
	commits, oversized, err := p.Code.Unpublished(commit, remote, p.MaxFileSize())
	if err != nil {
		return refuse("%v", err)
	}
	cut, err := p.Code.CutShort(commit, remote)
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
