package refs

import (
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
const trailerPrefix = "Claimset-"

func message(c *lab.Change) string {
	var trailers strings.Builder
	add := func(key string, value any) { fmt.Fprintf(&trailers, "\n%s%s: %v", trailerPrefix, key, value) }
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
	if trailers.Len() == 0 {
		return c.Subject
	}
	return c.Subject + "\n" + trailers.String()
}

// parseTrailers returns the attempt that a commit message announces, if any, and
// the nonce of the one that it closes.
func parseTrailers(message string) (opens *record.Attempt, closes string) {
	_, body, _ := strings.Cut(message, "\n")
	trailers := map[string]string{}
	for line := range strings.Lines(body) {
		if rest, ok := strings.CutPrefix(line, trailerPrefix); ok {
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

func named(nonce string) func(record.Attempt) bool {
	return func(a record.Attempt) bool { return a.Nonce == nonce }
}

// attemptsUpTo returns every attempt that was announced, oldest first, and the
// nonces of those that were closed.
func attemptsUpTo(repo *git.Repo, tip git.OID) (opened []record.Attempt, closed []string, err error) {
	if tip == "" {
		return nil, nil, nil
	}
	messages, err := repo.Messages(tip, "^"+trailerPrefix)
	for _, message := range messages {
		opens, closes := parseTrailers(message)
		if opens != nil {
			opened = append(opened, *opens)
		}
		closed = append(closed, closes)
	}
	return opened, closed, err
}

func stillOpen(opened []record.Attempt, closed []string) []record.Attempt {
	return slices.DeleteFunc(opened, func(a record.Attempt) bool { return slices.Contains(closed, a.Nonce) })
}

// openAttempts returns the attempts that are open at a commit of a study.
func openAttempts(repo *git.Repo, commit git.OID) ([]record.Attempt, error) {
	opened, closed, err := attemptsUpTo(repo, commit)
	return stillOpen(opened, closed), err
}

// Attempts implements lab.Keeper. Those that only the remote is known to have
// count too, and so do changes that wait for their commit.
func (s *Study) Attempts() ([]record.Attempt, error) {
	f, err := s.Fork()
	if err != nil {
		return nil, err
	}
	opened, closed, err := attemptsUpTo(s.code.Repo, f.Tip)
	if err != nil {
		return nil, err
	}
	note := func(opens *record.Attempt, closes string) {
		if opens != nil && !slices.ContainsFunc(opened, named(opens.Nonce)) {
			opened = append(opened, *opens)
		}
		closed = append(closed, closes)
	}
	for _, c := range f.Theirs {
		opens, _ := parseTrailers(c.Message)
		note(opens, "") // the run that closed it is not in this clone's logs
	}
	waiting, err := s.lab.Uncommitted()
	for _, c := range waiting {
		note(c.Opens, c.Closes)
	}
	return stillOpen(opened, closed), err
}
