package git

import (
	"fmt"
	"strconv"
	"strings"
)

// Added returns the commits that are reachable from tip and from none of known,
// parents first. Objects in known that this repository lacks are ignored.
func (r *Repo) Added(tip OID, known ...OID) ([]OID, error) {
	var input strings.Builder
	fmt.Fprintln(&input, tip)
	for _, id := range known {
		if id != "" {
			fmt.Fprintf(&input, "^%s\n", id)
		}
	}
	return r.command("rev-list", "--topo-order", "--reverse", "--ignore-missing", "--stdin").Input(input.String()).oids()
}

// RefsReaching returns the names of the refs under each prefix that have a
// commit in their history.
func (r *Repo) RefsReaching(commit OID, prefixes ...string) ([]string, error) {
	return r.command(append([]string{"for-each-ref", "--format=%(refname)", "--contains", string(commit)}, prefixes...)...).Lines()
}

// Reaches reports whether ancestor is in the history of tip, by any parent.
func (r *Repo) Reaches(tip, ancestor OID) (bool, error) {
	err := r.command("merge-base", "--is-ancestor", string(ancestor), string(tip)).Run()
	if exitedWith(err, 1) {
		return false, nil
	}
	return err == nil, err
}

// LastTouching returns the latest commit of a history that changed one of the
// paths, or "".
func (r *Repo) LastTouching(tip OID, paths ...string) (OID, error) {
	id, err := r.command(append([]string{"rev-list", "-1", "--full-history", string(tip), "--"}, paths...)...).Text()
	return OID(id), err
}

// Unpublished counts the commits reachable from tip that are on none of a remote's
// tracking refs. If they add a file larger than limit, it also returns its path.
func (r *Repo) Unpublished(tip OID, remote string, limit int64) (commits int, oversized string, err error) {
	objects, err := r.command("rev-list", "--objects", "--missing=allow-promisor", string(tip), "--not", "--remotes="+remote, "--").Output()
	if err != nil || objects == "" {
		return 0, "", err
	}
	lines, err := r.command("cat-file", "--batch-check=%(objecttype) %(objectsize) %(rest)", "--buffer").Input(objects).Lines()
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

// DiskUsage returns how many bytes the objects of a history take on disk, leaving
// out those that a remote is known to have. A push sends about as many.
func (r *Repo) DiskUsage(tip OID, remote string) (int64, error) {
	size, err := r.command("rev-list", "--disk-usage", "--objects", "--missing=allow-promisor", string(tip), "--not", "--remotes="+remote, "--").Text()
	if err != nil {
		return 0, err
	}
	return strconv.ParseInt(size, 10, 64)
}

// CutShort reports whether pushing a history to a remote would need commits that
// this shallow clone lacks.
func (r *Repo) CutShort(tip OID, remote string) (bool, error) {
	if !r.Shallow {
		return false, nil
	}
	roots, err := r.command("rev-list", "--max-parents=0", string(tip), "--not", "--remotes="+remote, "--").Lines()
	for _, root := range roots {
		if c, err := r.Commit(OID(root)); err != nil || len(c.Parents) > 0 {
			return true, err
		}
	}
	return false, err
}
