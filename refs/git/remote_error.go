package git

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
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
	// Words is the error output of git and the host, without progress lines.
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

// progressOrHint matches progress and advice, which say nothing of the cause.
var progressOrHint = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(remote: )?(\w+ (objects|deltas|connectivity):|Delta compression|Total \d|hint:|To |error: failed to push|Please make sure|and the repository exists|fatal: Could not read from remote)`)
})

func remoteError(remote, stderr string, err error) *RemoteError {
	var words []string
	for _, line := range strings.FieldsFunc(stderr, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if line = strings.TrimSpace(line); line != "" && line != "remote:" && !progressOrHint().MatchString(line) {
			words = append(words, line)
		}
	}
	failure := &RemoteError{Remote: remote, Words: strings.Join(words, "\n")}
	switch {
	case errors.Is(err, errTimeout):
		failure.Cause = TimedOut
	case containsAny(stderr, "Authentication failed", "Permission denied", "could not read Username", "could not read Password",
		"Host key verification failed", "returned error: 401", "returned error: 403"):
		failure.Cause = Credentials
	}
	return failure
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
