package git

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A reader reads objects. What is absent is ErrMissing.
type reader interface {
	// Resolve returns the commit that a revision names.
	Resolve(revision string) (OID, error)
	Commit(id OID) (*Commit, error)
	// Tree returns a tree's entries in git's order.
	Tree(id OID) ([]Entry, error)
	Blob(id OID) ([]byte, error)
	// Diff compares two trees, either of which may be "".
	Diff(from, to OID) ([]Difference, error)
	// ReadAhead says that these commits and trees will soon be asked for. It ignores
	// errors, which reading them then reports.
	ReadAhead(names []string)
	Close()
}

func (r *Repo) reader() reader {
	if r.objects == nil {
		r.objects = newReader(r)
	}
	return r.objects
}

// Resolve returns the commit that a revision names, or "" if it names none.
func (r *Repo) Resolve(revision string) (OID, error) {
	id, err := r.reader().Resolve(revision)
	if errors.Is(err, ErrMissing) {
		return "", nil
	}
	return id, err
}

// Commit reads a commit.
func (r *Repo) Commit(id OID) (*Commit, error) { return r.reader().Commit(id) }

// Tree reads the entries of a tree.
func (r *Repo) Tree(id OID) ([]Entry, error) { return r.reader().Tree(id) }

// Blob reads a file's content.
func (r *Repo) Blob(id OID) ([]byte, error) {
	if id == "" {
		return nil, nil
	}
	return r.reader().Blob(id)
}

// TreeOf returns the tree of a commit; no commit has the empty tree.
func (r *Repo) TreeOf(commit OID) (OID, error) {
	if commit == "" {
		return "", nil
	}
	c, err := r.Commit(commit)
	if err != nil {
		return "", err
	}
	return c.Tree, nil
}

// Diff compares the files of two commits, either of which may be "".
func (r *Repo) Diff(from, to OID) ([]Difference, error) {
	older, err := r.TreeOf(from)
	if err != nil {
		return nil, err
	}
	newer, err := r.TreeOf(to)
	if err != nil {
		return nil, err
	}
	return r.reader().Diff(older, newer)
}

// readAheadCommits is how many commits of a long history are asked for at once. Waiting
// for git to answer each question takes longer than the answer does.
const readAheadCommits = 32

// Changes returns what each of a line of commits changed, beginning from the commit
// parent, which may be "". Most changes are expected in the folder dir.
func (r *Repo) Changes(parent OID, commits []*Commit, dir string) ([][]Difference, error) {
	all := make([][]Difference, 0, len(commits))
	for part := range slices.Chunk(commits, readAheadCommits) {
		var trees []string
		for _, c := range part {
			trees = append(trees, string(c.Tree), string(c.Tree)+":"+dir)
		}
		r.reader().ReadAhead(trees)
		for _, c := range part {
			differences, err := r.Diff(parent, c.ID)
			if err != nil {
				return nil, err
			}
			all, parent = append(all, differences), c.ID
		}
	}
	return all, nil
}

// Entry returns what a tree holds at a path; it is the zero Entry if nothing.
func (r *Repo) Entry(tree OID, path string) (Entry, error) {
	entry := Entry{Name: ".", Mode: Dir, ID: tree}
	if path == "." {
		return entry, nil
	}
	for name := range strings.SplitSeq(path, "/") {
		if entry.Mode != Dir {
			return Entry{}, nil
		}
		entries, err := r.Tree(entry.ID)
		i := slices.IndexFunc(entries, func(e Entry) bool { return e.Name == name })
		if i < 0 {
			return Entry{}, err
		}
		entry = entries[i]
	}
	return entry, nil
}

// EntryAt is Entry for the tree of a commit.
func (r *Repo) EntryAt(commit OID, path string) (Entry, error) {
	tree, err := r.TreeOf(commit)
	if err != nil {
		return Entry{}, err
	}
	return r.Entry(tree, path)
}

// Sizes returns the size in bytes of each object.
func (r *Repo) Sizes(ids []OID) (map[OID]int64, error) {
	lines, err := r.command("cat-file", "--batch-check=%(objectname) %(objectsize)", "--buffer").Input(onePerLine(ids)).Lines()
	sizes := make(map[OID]int64, len(lines))
	for _, line := range lines {
		id, size, _ := strings.Cut(line, " ")
		n, err := strconv.ParseInt(size, 10, 64)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", id, ErrMissing)
		}
		sizes[OID(id)] = n
	}
	return sizes, err
}
