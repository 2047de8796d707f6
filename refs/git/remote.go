package git

import (
	"slices"
	"strings"
)

// OwnPush is the environment variable that tells a hook that this tool is pushing.
const OwnPush = "CLAIMSET_PUSHING"

// Push moves one ref of a remote forward to a commit, and sends no other ref. It
// runs the project's pre-push hooks only if claimset.prePush is set, since some of
// them change the working files. Code that the commit's history merges in is
// pushed with its Git LFS files.
func (r *Repo) Push(remote string, commit OID, ref string) error {
	push := func(prepare func(...string) *command, options ...string) *command {
		cmd := prepare(slices.Concat([]string{"push", "--porcelain", "--progress", "--no-follow-tags", "--no-recurse-submodules"},
			options, []string{"--", remote, string(commit) + ":" + ref})...)
		cmd.Env = append(CleanEnv(cmd.Env), OwnPush+"=1") // hooks expect to find the repository themselves
		return cmd.WithConfig("remote." + remote + ".mirror=false")
	}
	result := func(stdout, stderr string, err error) error { return pushError(remote, ref, stdout, stderr, err) }

	lfsCode, err := r.unpushedLFSCode(remote, commit)
	if err != nil {
		return err
	}
	// Hooks and uploads get no timeout: the pre-commit framework loses the user's
	// edits if it is stopped. So first see that the remote answers.
	runsHooks := r.Enabled("claimset.prepush")
	if runsHooks || len(lfsCode) > 0 {
		err = result(r.runWithTimeout(push(r.command, "--dry-run")))
	}
	if err == nil && runsHooks {
		err = result(r.runWithoutTimeout(push(r.commandWithHooks, "--dry-run")))
	}
	if err == nil && len(lfsCode) > 0 {
		err = r.pushLFS(remote, ref, lfsCode)
	}
	if err != nil {
		return err
	}
	cmd := push(r.command)
	if r.grown != nil && r.lacksOnly(remote, ref, commit) {
		defer r.offerDelta(cmd)()
	}
	return result(r.runWithTimeout(cmd))
}

// lacksOnly reports whether a remote's branch was last seen at the parent of commit.
func (r *Repo) lacksOnly(remote, ref string, commit OID) bool {
	c, err := r.Commit(commit)
	if err != nil {
		return false
	}
	seen, _ := r.Resolve("refs/remotes/" + remote + "/" + strings.TrimPrefix(ref, "refs/heads/")) // "" if it cannot be read
	return seen != "" && seen == c.Parent()
}

// pushError finds the cause of a failed git push --porcelain in its output.
func pushError(remote, ref, stdout, stderr string, err error) error {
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
	for _, refspec := range refspecs {
		if _, ref, named := strings.Cut(refspec, ":"); named && !strings.Contains(ref, "*") {
			r.waitForRefLock(ref)
		}
	}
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
