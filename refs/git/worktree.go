package git

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// Main returns the repository as seen from its main worktree, or r itself if the
// repository is bare.
func (r *Repo) Main() *Repo {
	if r.GitDir == r.CommonDir {
		return r
	}
	top := filepath.Dir(r.CommonDir)
	if filepath.Base(r.CommonDir) != ".git" { // a submodule says where its checkout is
		top, _ = r.command("config", "--file", filepath.Join(r.CommonDir, "config"), "core.worktree").Text()
		if top == "" {
			return r
		}
		top = absolute(r.CommonDir, top)
	}
	return r.Linked(top, r.CommonDir)
}

// WorktreeAt returns the linked worktree of r at top, or nil. A folder that was
// moved or copied there does not count until AddWorktree links it again.
func (r *Repo) WorktreeAt(top string) *Repo {
	gitDir, isLink := linkedGitDir(top)
	if w := r.worktree(filepath.Base(gitDir)); isLink && SameFile(w.GitDir, gitDir) && SameFile(w.Top, top) {
		return w
	}
	return nil
}

// WorktreeOf returns the checkout that git has registered for a branch, which
// may be gone from the disk, or nil.
func (r *Repo) WorktreeOf(ref string) *Repo {
	if main := r.Main(); main.Top != "" && main.Branch() == ref {
		return main
	}
	entries, _ := os.ReadDir(filepath.Join(r.CommonDir, "worktrees"))
	for _, entry := range entries {
		if w := r.worktree(entry.Name()); w.Branch() == ref {
			return w
		}
	}
	return nil
}

func (r *Repo) worktree(name string) *Repo {
	gitDir := filepath.Join(r.CommonDir, "worktrees", name)
	link, _ := os.ReadFile(filepath.Join(gitDir, "gitdir"))
	return r.Linked(filepath.Dir(absolute(gitDir, strings.TrimSpace(string(link)))), gitDir)
}

// AddWorktree registers a checkout of a branch at top, and writes no file of
// it. The checkout is locked, so that git does not remove or prune it. If the
// branch had one that was moved or deleted, its git directory is used again.
func (r *Repo) AddWorktree(top, branch, reason string) (*Repo, error) {
	w := r.WorktreeOf("refs/heads/" + branch)
	if w == nil {
		// Git wants an empty folder, and top may hold private files.
		temp, err := os.MkdirTemp(r.CommonDir, "claimset-")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(temp)
		empty := filepath.Join(temp, filepath.Base(top))
		if err := r.worktreeCommand("add", "--no-checkout", "--lock", empty, branch).Run(); err != nil {
			return nil, err
		}
		if w = r.WorktreeAt(empty); w == nil {
			return nil, errors.New("git worktree add made no checkout")
		}
	}
	// Git worktree repair would also relink the original of a copied repository.
	link := filepath.Join(top, ".git")
	return r.Linked(top, w.GitDir), errors.Join(
		os.MkdirAll(top, 0o777),
		os.WriteFile(filepath.Join(w.GitDir, "locked"), []byte(reason+"\n"), 0o666),
		os.WriteFile(filepath.Join(w.GitDir, "gitdir"), []byte(filepath.ToSlash(link)+"\n"), 0o666),
		os.WriteFile(link, []byte("gitdir: "+filepath.ToSlash(w.GitDir)+"\n"), 0o666))
}

// worktreeCommand prepares git worktree without GIT_DIR and the like, which confuse it.
func (r *Repo) worktreeCommand(args ...string) *command {
	cmd := r.command(append([]string{"worktree"}, args...)...)
	cmd.Env = CleanEnv(cmd.Env)
	return cmd
}

// IsOwnRepository reports whether dir is the top of a clone or a submodule, as
// opposed to a plain folder or a linked checkout.
func IsOwnRepository(dir string) bool {
	gitDir := filepath.Join(dir, ".git")
	if linked, isLink := linkedGitDir(dir); isLink {
		gitDir = linked
	}
	_, err := os.Stat(filepath.Join(gitDir, "objects"))
	return err == nil
}

// linkedGitDir returns the folder that the file .git in top leads to.
func linkedGitDir(top string) (gitDir string, isLink bool) {
	link, _ := os.ReadFile(filepath.Join(top, ".git"))
	gitDir, isLink = strings.CutPrefix(strings.TrimSpace(string(link)), "gitdir: ")
	return absolute(top, gitDir), isLink
}

func absolute(base, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}

// SameFile reports whether two paths lead to one file or folder.
func SameFile(a, b string) bool {
	x, errA := os.Stat(a)
	y, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(x, y)
}

// Scratch checks a commit out in a temporary worktree, with the line endings that
// were committed unless .gitattributes says otherwise. Call remove to delete it.
func (r *Repo) Scratch(commit OID) (scratch *Repo, remove func(), err error) {
	dir, err := os.MkdirTemp("", "claimset-checkout-")
	if err != nil {
		return nil, nil, err
	}
	remove = func() { _, _ = r.worktreeCommand("remove", "--force", dir).Run(), os.RemoveAll(dir) } // a leftover temporary folder does no harm
	if err = r.worktreeCommand("add", "--detach", dir, string(commit)).withoutAutoCRLF().Run(); err == nil {
		scratch, err = Open(dir)
	}
	if err != nil {
		remove()
	}
	return scratch, remove, err
}
