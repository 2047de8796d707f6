package refs

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"claimset/git-claimset/rules"
	"claimset/refs/git"
	"claimset/refs/internal/checkout"
	"claimset/refs/internal/layout"
)

// A Review is a temporary copy of a repository, in which its studies can be audited
// without changing anything.
type Review struct {
	Repo    *git.Repo
	Studies []ReviewedTip
	// Unreachable says why the remote could not be read, if it could not. The copy is
	// then of the user's own clone.
	Unreachable error
	Remove      func()
}

// A ReviewedTip is the commit of a study that a review should audit.
type ReviewedTip struct {
	StudyTip
	// Pushed is set if the remote has that commit.
	Pushed bool
	// Lost is set if the remote no longer has what the user's clone once fetched from it.
	Lost *rules.Violation
}

// Where a review keeps the study branches of the user's clone, and what that clone
// last saw of its remote's.
const (
	ownPrefix  = "refs/own/"
	seenPrefix = "refs/seen/"
)

// ReviewURL copies the repository at url.
func ReviewURL(url string) (*Review, error) {
	repo, remove, err := git.CloneTemporary(url, nil)
	if err != nil {
		return nil, err
	}
	r := &Review{Repo: repo, Remove: remove}
	return r.orRemoved(r.chooseTips(true))
}

// ReviewClone copies the remote of the clone that holds dir, and adds the studies and
// commits that only the clone has. It returns nil outside git.
func ReviewClone(dir string) (_ *Review, err error) {
	code, err := checkout.Open(dir)
	if err != nil || code == nil {
		return nil, err
	}
	defer code.Close()
	r, refspecs := new(Review), []string{"+" + layout.Ref("*") + ":" + ownPrefix + "*"}
	if remotes := checkout.RemotesDefaultFirst(code); len(remotes) > 0 {
		refspecs = append(refspecs, "+"+layout.TrackingRef(remotes[0], "*")+":"+seenPrefix+"*")
		r.Repo, r.Remove, r.Unreachable = git.CloneTemporary(code.RemoteURL(remotes[0]), code.Repo)
	}
	fromRemote := r.Repo != nil
	if !fromRemote {
		if r.Repo, r.Remove, err = git.CloneTemporary(code.CommonDir, nil); err != nil {
			return nil, errors.Join(r.Unreachable, err)
		}
	}
	if err = r.Repo.Fetch(code.CommonDir, refspecs...); err == nil {
		err = r.chooseTips(fromRemote)
	}
	return r.orRemoved(err)
}

func (r *Review) orRemoved(err error) (*Review, error) {
	if err != nil {
		r.Remove()
		return nil, err
	}
	return r, nil
}

// chooseTips fills r.Studies. FromRemote says that the copy's branches are the remote's.
func (r *Review) chooseTips(fromRemote bool) error {
	all, err := r.Repo.Refs(layout.Heads, ownPrefix, seenPrefix)
	if err != nil {
		return err
	}
	names := map[string]bool{}
	for ref := range all {
		for _, prefix := range []string{ownPrefix, seenPrefix} {
			if name, ok := strings.CutPrefix(ref, prefix); ok {
				ref = layout.Ref(name)
			}
		}
		if name, ok := layout.StudyOf(ref); ok {
			names[name] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		pushed, own, seen := all[layout.Ref(name)], all[ownPrefix+name], all[seenPrefix+name]
		tip := ReviewedTip{StudyTip: StudyTip{Study: name}}
		if !fromRemote {
			pushed = ""
		} else if kept, err := r.holds(pushed, seen); err != nil {
			return err
		} else if !kept {
			tip.Lost = rules.Refuse(rules.L1, "the remote no longer has the commit %s, which this clone fetched from it: the study was deleted or replaced there", seen.Short())
		}
		// The newest of the three is audited. If they have diverged, that is the remote's.
		for _, commit := range []git.OID{pushed, seen, own} {
			if ahead, err := r.holds(commit, tip.Commit); err != nil {
				return err
			} else if ahead {
				tip.Commit = commit
			}
		}
		tip.Pushed = tip.Commit == pushed
		r.Studies = append(r.Studies, tip)
	}
	return nil
}

// holds reports whether tip has the commit in its history. Either may be empty.
func (r *Review) holds(tip, commit git.OID) (bool, error) {
	if tip == "" || commit == "" || tip == commit {
		return commit == "" || tip == commit, nil
	}
	return r.Repo.Reaches(tip, commit)
}
