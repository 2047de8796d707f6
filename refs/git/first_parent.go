package git

import (
	"errors"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// FirstParents yields a commit and then its first parents, back to the root or,
// in a shallow clone, as far as they were fetched.
func (r *Repo) FirstParents(tip OID) iter.Seq2[*Commit, error] {
	return func(yield func(*Commit, error) bool) {
		for id, n := tip, 1; id != ""; n++ {
			if n%readAheadCommits == 0 {
				r.reader().ReadAhead(ancestors(id, readAheadCommits))
			}
			c, err := r.Commit(id)
			if r.Shallow && id != tip && errors.Is(err, ErrMissing) || !yield(c, err) || err != nil {
				return
			}
			id = c.Parent()
		}
	}
}

// ancestors names the first n commits that FirstParents would yield.
func ancestors(tip OID, n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = string(tip) + "~" + strconv.Itoa(i)
	}
	return names
}

// Since returns the first-parent commits after base up to tip, oldest first, and
// whether base is a first-parent ancestor of tip. If it is not, Since returns the
// whole first-parent history.
func (r *Repo) Since(base, tip OID) (commits []*Commit, onLine bool, err error) {
	for c, err := range r.FirstParents(tip) {
		if err != nil {
			return nil, false, err
		}
		if onLine = c.ID == base; onLine {
			break
		}
		commits = append(commits, c)
	}
	slices.Reverse(commits)
	return commits, onLine, nil
}

// ForkPoint returns the last commit that the first-parent histories of a and b
// share, or "". It reads no further back than it must.
func (r *Repo) ForkPoint(a, b OID) (OID, error) {
	if a == "" || b == "" {
		return "", nil
	}
	seen := map[OID]bool{}
	for ; a != "" || b != ""; a, b = b, a {
		if a == "" {
			continue
		}
		if seen[a] {
			return a, nil
		}
		seen[a] = true
		switch c, err := r.Commit(a); {
		case err == nil:
			a = c.Parent()
		case r.Shallow && errors.Is(err, ErrMissing):
			a = ""
		default:
			return "", err
		}
	}
	return "", nil
}

// A search is a call of Messages, and what it found.
type search struct {
	tip     OID
	pattern string
	found   []string
}

// Messages returns the messages on a first-parent history that match a regular
// expression, oldest first.
func (r *Repo) Messages(tip OID, pattern string) ([]string, error) {
	// A command repeats the same search, and a commit's history cannot change.
	if tip != r.searched.tip || pattern != r.searched.pattern {
		records, err := r.command("rev-list", "--first-parent", "--reverse", "--format=%B%x00", "--grep="+pattern, string(tip), "--").Fields()
		if err != nil {
			return nil, err
		}
		r.searched = search{tip: tip, pattern: pattern}
		for _, record := range records {
			// Each begins with a line that names the commit; --no-commit-header needs git 2.33.
			if _, message, _ := strings.Cut(strings.TrimPrefix(record, "\n"), "\n"); message != "" {
				r.searched.found = append(r.searched.found, message)
			}
		}
	}
	return slices.Clone(r.searched.found), nil
}

// Line returns the names of the commits on a first-parent history, oldest first.
func (r *Repo) Line(tip OID) ([]OID, error) {
	return r.command("rev-list", "--first-parent", "--reverse", string(tip), "--").oids()
}
