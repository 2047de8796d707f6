package git

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A Cause says why a remote could not be pushed to or fetched from.
type Cause int

// The causes that can be told apart.
const (
	Offline     Cause = iota // the remote was not reached
	TimedOut                 // it stopped answering, perhaps after taking the push
	Credentials              // it did not let the user in
	Diverged                 // it has commits that the push lacks
	Declined                 // a rule of the host, or a hook, refused the push
)

// A RemoteError is a push or fetch that failed.
type RemoteError struct {
	Remote string
	Cause  Cause
	// Words are what git and the host said.
	Words string
}

func (e *RemoteError) Error() string {
	what := [...]string{
		Offline:     "cannot be reached",
		TimedOut:    "did not answer in time",
		Credentials: "did not accept your credentials",
		Diverged:    "has commits that this clone lacks",
		Declined:    "or a hook declined the push",
	}[e.Cause]
	return strings.TrimSuffix(fmt.Sprintf("%s %s: %s", e.Remote, what, e.Words), ": ")
}

// FailedFor reports whether err is a RemoteError with this cause.
func FailedFor(err error, cause Cause) bool {
	failure, ok := errors.AsType[*RemoteError](err)
	return ok && failure.Cause == cause
}

// OwnPush is set in the environment of the tool's pushes, for hooks to see.
const OwnPush = "CLAIMSET_PUSHING"

// Push moves one ref of a remote forward to a commit, and sends nothing else.
func (r *Repo) Push(remote string, commit OID, ref string) error {
	cmd := r.Command("push", "--porcelain", "--progress", "--no-follow-tags", "--no-recurse-submodules", "--", remote, string(commit)+":"+ref)
	cmd.WithHooks().WithConfig("remote." + remote + ".mirror=false")
	cmd.Env = append(CleanEnv(cmd.Env), OwnPush+"=1") // the project's hooks expect to find the repository themselves
	stdout, stderr, err := r.mayPrompt(cmd)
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

// fetchOnly is git fetch with none of its side effects.
var fetchOnly = []string{"fetch", "--progress", "--no-tags", "--no-prune", "--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-gc", "--refmap="}

// Fetch updates the refs that the refspecs name, and no others. A refspec that
// the remote has no ref for gives ErrMissing.
func (r *Repo) Fetch(remote string, refspecs ...string) error {
	_, stderr, err := r.mayPrompt(r.Command(slices.Concat(fetchOnly, []string{"--", remote}, refspecs)...))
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
		var wanted strings.Builder
		for _, id := range ids {
			wanted.WriteString(string(id) + "\n")
		}
		cmd := r.Command(slices.Concat(fetchOnly, []string{"--filter=blob:none", "--stdin", "--", remote})...)
		cmd.WithConfig("fetch.negotiationAlgorithm=noop").Input(wanted.String())
		_, _, _ = r.mayPrompt(cmd) // reading reports what is still missing
	}
}

// chatter matches progress and advice, which say nothing of the cause.
var chatter = regexp.MustCompile(`^(remote: )?(\w+ (objects|deltas|connectivity):|Delta compression|Total \d|hint:|To |error: failed to push|Please make sure|and the repository exists|fatal: Could not read from remote)`)

func remoteError(remote, stderr string, err error) *RemoteError {
	var words []string
	for _, line := range strings.FieldsFunc(stderr, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if line = strings.TrimSpace(line); line != "" && line != "remote:" && !chatter.MatchString(line) {
			words = append(words, line)
		}
	}
	failure := &RemoteError{Remote: remote, Words: strings.Join(words, "\n")}
	switch {
	case errors.Is(err, errSilent):
		failure.Cause = TimedOut
	case containsAny(stderr, "Authentication failed", "Permission denied", "could not read Username", "could not read Password",
		"Host key verification failed", "returned error: 401", "returned error: 403"):
		failure.Cause = Credentials
	}
	return failure
}

func containsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}
