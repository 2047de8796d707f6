package git

import (
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Edits maps paths to their new entries. The zero Entry removes a path.
type Edits map[string]Entry

// EditTree stores the tree that results from edits.
func (r *Repo) EditTree(tree OID, edits Edits) (OID, error) {
	id, err := r.editTree(tree, edits, map[string]OID{})
	if err == nil && id == "" {
		return r.writeObject("tree", strings.NewReader(""), 0)
	}
	return id, err
}

// editTree stores equal folders, such as many of a sweep's cells, only once: written
// has the trees so far, by their content.
func (r *Repo) editTree(tree OID, edits Edits, written map[string]OID) (OID, error) {
	old, err := r.Tree(tree)
	if err != nil {
		return "", err
	}
	entries, below := map[string]Entry{}, map[string]Edits{}
	for _, e := range old {
		entries[e.Name] = e
	}
	for path, e := range edits {
		name, rest, isBelow := strings.Cut(path, "/")
		switch {
		case !safeName(name):
			return "", fmt.Errorf("git cannot hold a file or folder named %q", name)
		case !isBelow:
			entries[name] = Entry{name, e.Mode, e.ID}
		case below[name] == nil:
			below[name] = Edits{rest: e}
		default:
			below[name][rest] = e
		}
	}
	for name, edits := range below {
		e, from := entries[name], OID("")
		if e.Mode == Dir {
			from = e.ID
		}
		id, err := r.editTree(from, edits, written)
		if err != nil {
			return "", err
		}
		if id != "" || e.Mode == Dir {
			entries[name] = Entry{name, Dir, id}
		}
	}
	maps.DeleteFunc(entries, func(_ string, e Entry) bool { return e.ID == "" })
	sorted := slices.SortedFunc(maps.Values(entries), func(a, b Entry) int { return strings.Compare(a.sortKey(), b.sortKey()) })
	switch {
	case len(sorted) == 0:
		return "", nil
	case slices.Equal(sorted, old):
		return tree, nil
	}
	var data strings.Builder
	for _, e := range sorted {
		raw, _ := hex.DecodeString(string(e.ID))
		fmt.Fprintf(&data, "%o %s\x00%s", e.Mode, e.Name, raw)
	}
	content := data.String()
	if written[content] == "" {
		written[content], err = r.writeObject("tree", strings.NewReader(content), int64(len(content)))
	}
	return written[content], err
}

// SafePath reports whether a tree may hold each part of a path.
func SafePath(path string) bool {
	return !slices.ContainsFunc(strings.Split(path, "/"), func(name string) bool { return !safeName(name) })
}

// safeName reports whether a tree may hold an entry of this name.
func safeName(name string) bool {
	folded := strings.ToLower(strings.TrimRight(name, ". ")) // as some file systems read it
	return name != "" && name != "." && name != ".." && folded != ".git" && folded != "git~1"
}
