package git

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// durable makes what git writes survive a power cut.
const durable = "core.fsync=loose-object,reference"

// Refs returns the objects that the refs under each prefix name, by full name.
// A prefix may hold a * for one level.
func (r *Repo) Refs(prefixes ...string) (map[string]OID, error) {
	lines, err := r.Command(append([]string{"for-each-ref", "--format=%(objectname) %(refname)"}, prefixes...)...).Lines()
	refs := make(map[string]OID, len(lines))
	for _, line := range lines {
		id, name, _ := strings.Cut(line, " ")
		refs[name] = OID(id)
	}
	return refs, err
}

// MoveRef moves a ref only if it still names from; "" means that it is new.
func (r *Repo) MoveRef(ref string, from, to OID) error {
	return r.updateRef(ref, string(to), string(from))
}

// SetRef makes a ref name a commit, whatever it named before.
func (r *Repo) SetRef(ref string, to OID) error { return r.updateRef(ref, string(to)) }

func (r *Repo) updateRef(ref string, values ...string) error {
	outwait(filepath.Join(r.CommonDir, filepath.FromSlash(ref)+".lock"))
	cmd := r.Command(append([]string{"update-ref", "-m", "claimset", ref}, values...)...).WithConfig(durable)
	detach(cmd.Cmd)
	return cmd.Run()
}

// outwait waits for one of git's lock files to go. Git holds those of the
// tool's own refs and indexes for a moment, so one that stays was left by a crash.
func outwait(lock string) {
	const abandoned = 5 * time.Second
	for {
		info, err := os.Stat(lock)
		if err != nil {
			return
		}
		if time.Since(info.ModTime()).Abs() > abandoned {
			_ = os.Remove(lock) // if it stays, git names it
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// Branch returns the full name of the branch that is checked out, or "".
func (r *Repo) Branch() string {
	// Reading the file saves a process; with reftable it names no real branch.
	head, _ := os.ReadFile(filepath.Join(r.GitDir, "HEAD"))
	ref, onBranch := strings.CutPrefix(strings.TrimSpace(string(head)), "ref: ")
	if !onBranch {
		return ""
	}
	if ref == "refs/heads/.invalid" {
		ref, _ = r.Command("symbolic-ref", "--quiet", "HEAD").Text() // fails if detached
	}
	return ref
}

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
	return r.changeIndex(r.Command("update-index", "-z", "--index-info").Input(removed.String() + added.String()))
}

// ResetIndex makes the index hold exactly the files of a commit.
func (r *Repo) ResetIndex(commit OID) error {
	return r.changeIndex(r.Command("read-tree", "--no-sparse-checkout", string(commit)))
}

func (r *Repo) changeIndex(cmd *Command) error {
	outwait(filepath.Join(r.GitDir, "index.lock"))
	detach(cmd.Cmd)
	return cmd.WithConfig("core.fsmonitor=false").Run()
}
