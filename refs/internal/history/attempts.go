package history

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/refs/git"
)

// The specification has no event for an attempt that has begun, so one is
// announced in the trailers of a commit, and closed in those of its run's.
const TrailerPrefix = "Claimset-"

// nonceTrailer identifies a change. Without it, two clones that record the same
// thing in the same second would make the same commit, and each would take the
// other's push for its own. It lacks TrailerPrefix so that the search for attempts
// does not match every commit.
const nonceTrailer = "\nChange-Nonce: "

// Nonce returns the identity of the change in a commit, which a replay preserves.
// A commit that another tool made is identified by its own name.
func Nonce(c *git.Commit) string {
	_, rest, _ := strings.Cut(c.Message, nonceTrailer)
	nonce, _, _ := strings.Cut(rest, "\n")
	return cmp.Or(strings.TrimSpace(nonce), string(c.ID))
}

// CommitMessage returns the commit message for a change.
func CommitMessage(c *lab.Change, nonce string) string {
	var trailers strings.Builder
	add := func(key string, value any) { fmt.Fprintf(&trailers, "\n%s%s: %v", TrailerPrefix, key, value) }
	if a := c.Opens; a != nil {
		add("Attempt", a.Nonce)
		add("Plan", a.Plan)
		add("Actor", a.By)
		add("Command", canon.Marshal(a.Command))
		if a.CodeVersion != "" {
			add("Code", a.CodeVersion)
		}
		if a.Dirty != nil {
			add("Dirty", *a.Dirty)
		}
		add("Host", a.Host)
		add("At", a.At)
	}
	if c.Closes != "" {
		add("Closes", c.Closes)
	}
	return c.Subject + "\n" + trailers.String() + nonceTrailer + nonce
}

// ParseTrailers returns the attempt that a commit message announces, if any, and
// the nonce of the one that it closes.
func ParseTrailers(message string) (opens *record.Attempt, closes string) {
	_, body, _ := strings.Cut(message, "\n")
	trailers := map[string]string{}
	for line := range strings.Lines(body) {
		if rest, ok := strings.CutPrefix(line, TrailerPrefix); ok {
			key, value, _ := strings.Cut(rest, ":")
			trailers[key] = strings.TrimSpace(value)
		}
	}
	if nonce := trailers["Attempt"]; nonce != "" {
		opens = &record.Attempt{Nonce: nonce, Plan: event.ID(trailers["Plan"]), By: event.ID(trailers["Actor"]), Host: trailers["Host"], At: event.Time(trailers["At"])}
		opens.CodeVersion = trailers["Code"]
		if dirty, err := strconv.ParseBool(trailers["Dirty"]); err == nil {
			opens.Dirty = &dirty
		}
		if canon.Read([]byte(trailers["Command"]), &opens.Command) != nil || len(opens.Command) == 0 {
			opens.Command = []string{trailers["Command"]} // the attempt can still be closed
		}
	}
	return opens, trailers["Closes"]
}

// WithNonce returns a predicate that matches one attempt.
func WithNonce(nonce string) func(record.Attempt) bool {
	return func(a record.Attempt) bool { return a.Nonce == nonce }
}

// AttemptsUpTo returns every attempt that was announced, oldest first, and the
// nonces of those that were closed.
func AttemptsUpTo(repo *git.Repo, tip git.OID) (opened []record.Attempt, closed []string, err error) {
	if tip == "" {
		return nil, nil, nil
	}
	messages, err := repo.Messages(tip, "^"+TrailerPrefix)
	for _, message := range messages {
		opens, closes := ParseTrailers(message)
		if opens != nil {
			opened = append(opened, *opens)
		}
		closed = append(closed, closes)
	}
	return opened, closed, err
}

// StillOpen removes the closed attempts from opened.
func StillOpen(opened []record.Attempt, closed []string) []record.Attempt {
	return slices.DeleteFunc(opened, func(a record.Attempt) bool { return slices.Contains(closed, a.Nonce) })
}

// OpenAttempts returns the attempts that are open at a commit of a study.
func OpenAttempts(repo *git.Repo, commit git.OID) ([]record.Attempt, error) {
	opened, closed, err := AttemptsUpTo(repo, commit)
	return StillOpen(opened, closed), err
}
