package git

import (
	"fmt"
	"strings"
)

// Added returns the commits that tip reaches and none of known does, parents
// first. Known objects that this repository lacks are passed over.
func (r *Repo) Added(tip OID, known ...OID) ([]OID, error) {
	var input strings.Builder
	fmt.Fprintln(&input, tip)
	for _, id := range known {
		if id != "" {
			fmt.Fprintf(&input, "^%s\n", id)
		}
	}
	return r.Command("rev-list", "--topo-order", "--reverse", "--ignore-missing", "--stdin").Input(input.String()).oids()
}

// Line returns the names of the commits on a first-parent line, oldest first.
func (r *Repo) Line(tip OID) ([]OID, error) {
	return r.Command("rev-list", "--first-parent", "--reverse", string(tip), "--").oids()
}

// Reflog returns the commits that a ref has named, newest first.
func (r *Repo) Reflog(ref string) ([]OID, error) {
	return r.Command("rev-list", "--walk-reflogs", ref, "--").oids()
}

// RefsReaching returns the names of the refs under each prefix that have a
// commit in their history.
func (r *Repo) RefsReaching(commit OID, prefixes ...string) ([]string, error) {
	return r.Command(append([]string{"for-each-ref", "--format=%(refname)", "--contains", string(commit)}, prefixes...)...).Lines()
}

func (c *Command) oids() ([]OID, error) {
	lines, err := c.Lines()
	ids := make([]OID, len(lines))
	for i, line := range lines {
		ids[i] = OID(line)
	}
	return ids, err
}
