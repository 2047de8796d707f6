package git

import (
	"os"
	"path/filepath"
	"strings"
	"time"
)

// fsyncConfig makes what git writes survive a power cut.
const fsyncConfig = "core.fsync=loose-object,reference"

// Refs maps the full name of each ref under the prefixes to its object. A * in a
// prefix matches one level.
func (r *Repo) Refs(prefixes ...string) (map[string]OID, error) {
	lines, err := r.command(append([]string{"for-each-ref", "--format=%(objectname) %(refname)"}, prefixes...)...).Lines()
	refs := make(map[string]OID, len(lines))
	for _, line := range lines {
		id, name, _ := strings.Cut(line, " ")
		refs[name] = OID(id)
	}
	return refs, err
}

// MoveRef updates a ref only if it still points to from. An empty from requires
// that the ref does not exist.
func (r *Repo) MoveRef(ref string, from, to OID) error {
	return r.updateRef(ref, string(to), string(from))
}

// SetRef points a ref to a commit, whatever its old value.
func (r *Repo) SetRef(ref string, to OID) error { return r.updateRef(ref, string(to)) }

// DeleteRef removes a ref.
func (r *Repo) DeleteRef(ref string) error { return r.command("update-ref", "-d", ref).Run() }

// Tag makes an annotated tag, signed if the user signs tags.
func (r *Repo) Tag(name string, commit OID, message string) error {
	return r.command("tag", "--annotate", "--cleanup=whitespace", "--file=-", name, string(commit)).Input(message).Run()
}

// ValidRef reports whether git allows a ref of this full name.
func (r *Repo) ValidRef(ref string) bool { return r.command("check-ref-format", ref).Run() == nil }

func (r *Repo) updateRef(ref string, values ...string) error {
	r.waitForRefLock(ref)
	cmd := r.command(append([]string{"update-ref", "-m", "claimset", ref}, values...)...).WithConfig(fsyncConfig)
	detach(cmd.Cmd)
	return cmd.Run()
}

func (r *Repo) waitForRefLock(ref string) {
	waitForLock(filepath.Join(r.CommonDir, filepath.FromSlash(ref)+".lock"))
}

// waitForLock waits until one of git's lock files is gone. Git locks this tool's
// refs and indexes only for a moment, so an old lock was left by a crash and is
// removed.
func waitForLock(lock string) {
	const staleAfter = 5 * time.Second
	for {
		info, err := os.Stat(lock)
		if err != nil {
			return
		}
		if time.Since(info.ModTime()).Abs() > staleAfter {
			_ = os.Remove(lock) // if this fails, git reports the lock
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
		ref, _ = r.command("symbolic-ref", "--quiet", "HEAD").Text() // fails if detached
	}
	return ref
}

// Reflog returns the commits that a ref has pointed to, newest first.
func (r *Repo) Reflog(ref string) ([]OID, error) {
	return r.command("rev-list", "--walk-reflogs", ref, "--").oids()
}
