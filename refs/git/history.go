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
		for id := tip; id != ""; {
			c, err := r.Commit(id)
			if r.Shallow && id != tip && errors.Is(err, ErrMissing) || !yield(c, err) || err != nil {
				return
			}
			id = c.Parent()
		}
	}
}

// Since returns the first-parent commits after base up to tip, oldest first,
// and whether base is on that line at all. If it is not, they are the whole line.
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

// Reaches reports whether ancestor is in the history of tip, by any parent.
func (r *Repo) Reaches(tip, ancestor OID) (bool, error) {
	err := r.Command("merge-base", "--is-ancestor", string(ancestor), string(tip)).Run()
	if exitedWith(err, 1) {
		return false, nil
	}
	return err == nil, err
}

// ForkPoint returns the last commit that the first-parent lines of a and b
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

// Messages returns the messages on a first-parent line that match a regular
// expression, oldest first.
func (r *Repo) Messages(tip OID, pattern string) ([]string, error) {
	return r.Command("rev-list", "--first-parent", "--reverse", "--no-commit-header", "--format=%B%x00", "--grep="+pattern, string(tip), "--").Fields()
}

// Unpublished returns how many commits of a history no ref of a remote is known
// to have, and the path of a file among them that is larger than limit, if any.
func (r *Repo) Unpublished(tip OID, remote string, limit int64) (commits int, oversized string, err error) {
	objects, err := r.Command("rev-list", "--objects", "--missing=allow-promisor", string(tip), "--not", "--remotes="+remote, "--").Output()
	if err != nil || objects == "" {
		return 0, "", err
	}
	lines, err := r.Command("cat-file", "--batch-check=%(objecttype) %(objectsize) %(rest)", "--buffer").Input(objects).Lines()
	for _, line := range lines {
		fields := append(strings.SplitN(line, " ", 3), "", "")
		if size, _ := strconv.ParseInt(fields[1], 10, 64); fields[0] == "blob" && size > limit {
			oversized = fields[2]
		} else if fields[0] == "commit" {
			commits++
		}
	}
	return commits, oversized, err
}

// CutShort reports whether pushing a history to a remote would need commits that
// this shallow clone lacks.
func (r *Repo) CutShort(tip OID, remote string) (bool, error) {
	if !r.Shallow {
		return false, nil
	}
	roots, err := r.Command("rev-list", "--max-parents=0", string(tip), "--not", "--remotes="+remote, "--").Lines()
	for _, root := range roots {
		if c, err := r.Commit(OID(root)); err != nil || len(c.Parents) > 0 {
			return true, err
		}
	}
	return false, err
}
