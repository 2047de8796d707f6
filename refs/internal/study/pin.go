package study

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"claimset/git-claimset/lab"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/secret"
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
	case commits == 0:
		return 0, true
	}
	if reason, err := s.whyHostsWouldDecline(commit, remote); err != nil {
		return refuse("%v", err)
	} else if reason != "" {
		return refuse("%s", reason)
	}
	return commits, true
}

// whyHostsWouldDecline looks through the code that pinning a commit would publish.
// It returns "" if it foresees no refusal.
func (s *Study) whyHostsWouldDecline(commit git.OID, remote string) (string, error) {
	if size, err := s.Code.DiskUsage(commit, remote); err != nil {
		return "", err
	} else if size > checkout.MaxPushSize(s.Code, s.Lab) {
		return "its unpushed history is larger than claimset.maxPushSize; push the code first", nil
	}
	known, err := s.Code.Refs(layout.Remotes+remote+"/", layout.Ref(s.Name))
	if err != nil {
		return "", err
	}
	unpublished, err := s.Code.Added(commit, slices.Collect(maps.Values(known))...)
	if err != nil {
		return "", err
	}
	if declined := s.Marked(DeclinedCode); slices.Contains(unpublished, declined) {
		return fmt.Sprintf("%s has declined the commit %s in its history", remote, declined.Short()), nil
	}
	if s.Lab.AllowSecrets {
		return "", nil
	}
	for _, id := range unpublished {
		if file, kind, err := s.secretIn(id); err != nil {
			return "", err
		} else if kind != "" {
			return fmt.Sprintf("%s in the unpushed commit %s holds what looks like %s; take it out of the history, or add --allow-secrets", file, id.Short(), kind), nil
		}
	}
	return "", nil
}

// maxScanned keeps the search for credentials away from data files.
const maxScanned = 4 << 20

// secretIn returns a file that a commit adds or changes and that holds a credential.
func (s *Study) secretIn(id git.OID) (file, kind string, err error) {
	c, err := s.Code.Commit(id)
	if err != nil {
		return "", "", err
	}
	differences, err := s.Code.Diff(c.Parent(), id)
	if err != nil {
		return "", "", err
	}
	differences = slices.DeleteFunc(differences, func(d git.Difference) bool { return !d.New.Mode.IsRegular() })
	blobs := make([]git.OID, len(differences))
	for i, d := range differences {
		blobs[i] = d.New.ID
	}
	sizes, err := s.Code.Sizes(blobs)
	if err != nil {
		return "", "", err
	}
	for _, d := range differences {
		if sizes[d.New.ID] > maxScanned {
			continue
		}
		data, err := s.Code.Blob(d.New.ID)
		if kind := secret.Find(string(data)); kind != "" || err != nil {
			return d.Path, kind, err
		}
	}
	return "", "", nil
}
