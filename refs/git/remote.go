package git

import (
	"slices"
	"strings"
)

// OwnPush is the environment variable that tells a hook that this tool is pushing.
const OwnPush = "CLAIMSET_PUSHING"

// Push moves one ref of a remote forward to a commit, and sends nothing else.
func (r *Repo) Push(remote string, commit OID, ref string) error {
	cmd := r.command("push", "--porcelain", "--progress", "--no-follow-tags", "--no-recurse-submodules", "--", remote, string(commit)+":"+ref)
	cmd.WithHooks().WithConfig("remote." + remote + ".mirror=false")
	cmd.Env = append(CleanEnv(cmd.Env), OwnPush+"=1") // the project's hooks expect to find the repository themselves
	stdout, stderr, err := r.runWithTimeout(cmd)
	if err == nil {
		return nil
	}
	failure := remoteError(remote, stderr, err)
	_, rejection, rejected := strings.Cut(stdout, ":"+ref+"\t[")
	rejection, _, _ = strings.Cut(rejection, "\n")
	switch {
	case rejected && (strings.HasPrefix(rejection, "rejected") || containsAny(rejection+stderr, "but expected", "incorrect old value", "reference already exists", "File exists")):
		failure.Cause = Diverged
	case rejected:
		failure.Cause, failure.Words = Declined, strings.TrimSpace(failure.Words+" ["+rejection)
	case failure.Cause == Offline && !strings.Contains(stderr, "fatal:"):
		failure.Cause = Declined
	}
	return failure
}

// fetchOnly is git fetch without tags, pruning, submodules, FETCH_HEAD or gc.
var fetchOnly = []string{"fetch", "--progress", "--no-tags", "--no-prune", "--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-gc", "--refmap="}

// Fetch updates the refs that the refspecs name, and no others. A refspec that
// the remote has no ref for gives ErrMissing.
func (r *Repo) Fetch(remote string, refspecs ...string) error {
	_, stderr, err := r.runWithTimeout(r.command(slices.Concat(fetchOnly, []string{"--", remote}, refspecs)...))
	switch {
	case err == nil:
		return nil
	case strings.Contains(stderr, "couldn't find remote ref"):
		return ErrMissing
	}
	return remoteError(remote, stderr, err)
}

// Prefetch gets in one request the objects that a partial clone lacks, which git
// would otherwise ask for one by one as they are read.
func (r *Repo) Prefetch(ids []OID) {
	for _, remote := range r.Remotes() {
		if len(ids) < 2 || !r.Enabled("remote."+remote+".promisor") {
			continue
		}
		cmd := r.command(slices.Concat(fetchOnly, []string{"--filter=blob:none", "--stdin", "--", remote})...)
		cmd.WithConfig("fetch.negotiationAlgorithm=noop").Input(onePerLine(ids))
		_, _, _ = r.runWithTimeout(cmd) // reading reports what is still missing
	}
}

// Unshallow fetches the history that a shallow clone lacks.
func (r *Repo) Unshallow(remote string) error {
	_, stderr, err := r.runWithTimeout(r.command(slices.Concat(fetchOnly, []string{"--unshallow", "--", remote, "HEAD"})...))
	if err != nil {
		return remoteError(remote, stderr, err)
	}
	// Readers remember where the history was cut.
	r.Close()
	r.Shallow = false
	return nil
}
