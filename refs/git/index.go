package git

import (
	"fmt"
	"path/filepath"
	"strings"
)

// Stage makes the index hold these entries, without reading the files.
func (r *Repo) Stage(edits Edits) error {
	var removed, added strings.Builder
	for path, e := range edits {
		if e.ID == "" {
			fmt.Fprintf(&removed, "0 %s\t%s\x00", strings.Repeat("0", 2*r.newHash().Size()), path)
		} else {
			fmt.Fprintf(&added, "%o %s\t%s\x00", e.Mode, e.ID, path)
		}
	}
	return r.changeIndex(r.command("update-index", "-z", "--index-info").Input(removed.String() + added.String()))
}

// Add stages files as they are on the disk, even if they are ignored.
func (r *Repo) Add(paths ...string) error {
	return r.command(append([]string{"add", "--force", "--"}, paths...)...).Run()
}

// Untrack takes a folder out of the index, and leaves it on the disk.
func (r *Repo) Untrack(dir string) error {
	return r.command("rm", "-r", "-q", "--cached", "--force", "--ignore-unmatch", "--", dir).Run()
}

// ResetIndex makes the index hold exactly the files of a commit.
func (r *Repo) ResetIndex(commit OID) error {
	return r.changeIndex(r.command("read-tree", "--no-sparse-checkout", string(commit)))
}

func (r *Repo) changeIndex(cmd *command) error {
	waitForLock(filepath.Join(r.GitDir, "index.lock"))
	detach(cmd.Cmd)
	return cmd.WithConfig("core.fsmonitor=false").Run()
}
