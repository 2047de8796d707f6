package git

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// HooksDir returns the folder from which git runs this checkout's hooks.
func (r *Repo) HooksDir() (string, error) {
	if r.Config("core.hookspath") == "" {
		return filepath.Join(r.CommonDir, "hooks"), nil
	}
	dir, err := r.command("rev-parse", "--path-format=absolute", "--git-path", "hooks").WithHooks().Text()
	return filepath.FromSlash(dir), err
}

// Staged stores the commit that git is about to make, unsigned and under no ref,
// so that a commit hook can check it like any other commit. Its parents are HEAD
// and whatever is being merged.
func (r *Repo) Staged() (*Commit, error) {
	tree, err := r.command("write-tree").Text()
	if err != nil {
		return nil, err
	}
	text := "tree " + tree + "\n"
	for _, revision := range append([]string{"HEAD"}, r.merging()...) {
		if parent, err := r.Resolve(revision); err != nil {
			return nil, err
		} else if parent != "" {
			text += fmt.Sprintf("parent %s\n", parent)
		}
	}
	text += "author staged <> 0 +0000\ncommitter staged <> 0 +0000\n\nstaged\n"
	id, err := r.command("hash-object", "-t", "commit", "-w", "--stdin").Input(text).Text()
	if err != nil {
		return nil, err
	}
	return r.Commit(OID(id))
}

// merging returns the commits that are being merged. Git runs pre-merge-commit
// before it writes MERGE_HEAD, and names them only in the environment.
func (r *Repo) merging() []string {
	if heads, err := os.ReadFile(filepath.Join(r.GitDir, "MERGE_HEAD")); err == nil {
		return strings.Fields(string(heads))
	}
	var heads []string
	for _, entry := range r.env {
		name, _, _ := strings.Cut(entry, "=")
		if id, ok := strings.CutPrefix(name, "GITHEAD_"); ok && OID(id).Valid() {
			heads = append(heads, id)
		}
	}
	return heads
}
