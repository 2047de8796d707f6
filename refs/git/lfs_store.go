package git

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// An LFSObject is a file in Git LFS, by its SHA-256 in hexadecimal and its size.
type LFSObject struct {
	OID  string
	Size int64
}

// Pointer returns the text that stands for the object in git.
func (o LFSObject) Pointer() string {
	return fmt.Sprintf("version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize %d\n", o.OID, o.Size)
}

// ErrNoLFS is returned where the git-lfs program is missing.
var ErrNoLFS = errors.New("git-lfs is not installed")

// CheckLFS returns ErrNoLFS unless git can run git-lfs.
func (r *Repo) CheckLFS() error {
	if r.command("lfs", "version").Run() != nil {
		return ErrNoLFS
	}
	return nil
}

// lfsObjects returns the folder in which Git LFS keeps this clone's objects.
func (r *Repo) lfsObjects() string {
	return filepath.Join(absolute(r.CommonDir, cmp.Or(r.Config("lfs.storage"), "lfs")), "objects")
}

// transferLFS calls do with the path that an object has in the clone's store. It
// then removes the object unless it was there before, so that the clone keeps no
// second copy of a large file. (Naming another store with -c would also redirect
// a remote that is a folder.)
func (r *Repo) transferLFS(o LFSObject, do func(path string, present bool) error) error {
	if err := r.CheckLFS(); err != nil {
		return err
	}
	path := filepath.Join(r.lfsObjects(), o.OID[:2], o.OID[2:4], o.OID)
	if _, err := os.Stat(path); err == nil {
		return do(path, true)
	}
	err := errors.Join(do(path, false), os.RemoveAll(path))
	// Empty folders would make UsesLFS true. Removing one that is in use fails, as it should.
	_, _ = os.Remove(filepath.Dir(path)), os.Remove(filepath.Dir(filepath.Dir(path)))
	return err
}

// lfs prepares a git lfs command that uses this remote, whatever the user has set for checkouts.
func (r *Repo) lfs(remote string, args ...string) *command {
	cmd := r.commandWithHooks(append([]string{"lfs"}, args...)...)
	cmd.Env = append(cmd.Env, "GIT_LFS_SKIP_SMUDGE=0", "GIT_LFS_SKIP_PUSH=0", "GIT_LFS_SKIP_DOWNLOAD_ERRORS=0")
	for _, setting := range []string{
		"core.hooksPath=" + filepath.Join(r.CommonDir, "lfs", "unused-hooks"), // git-lfs installs its hooks unasked
		"lfs.fetchinclude=", "lfs.fetchexclude=", "lfs.skipdownloaderrors=false", "lfs.allowincompletepush=false",
		"remote.lfsdefault=" + remote, "branch." + strings.TrimPrefix(r.Branch(), "refs/heads/") + ".remote=" + remote,
	} {
		cmd.WithConfig(setting)
	}
	return cmd
}

func (r *Repo) runLFS(remote string, cmd *command) error {
	if stdout, stderr, err := r.runWithoutTimeout(cmd); err != nil {
		return fmt.Errorf("git lfs failed with the remote %s: %s", remote, cmp.Or(strings.TrimSpace(stdout+stderr), err.Error()))
	}
	return nil
}

// UploadLFS uploads a file whose hash the caller has checked.
func (r *Repo) UploadLFS(remote, file string, o LFSObject) error {
	return r.transferLFS(o, func(path string, present bool) error {
		// A link needs no room on the disk. Where there can be none, git lfs clean copies.
		if !present && (os.MkdirAll(filepath.Dir(path), 0o777) != nil || os.Link(file, path) != nil) {
			content, err := os.Open(file)
			if err != nil {
				return err
			}
			defer content.Close()
			clean := r.lfs(remote, "clean", "--", file)
			clean.Stdin = content
			if err := clean.Run(); err != nil {
				return err
			}
		}
		return r.runLFS(remote, r.lfs(remote, "push", "--object-id", "--", remote, o.OID))
	})
}

// DownloadLFS writes an object's content to w.
func (r *Repo) DownloadLFS(remote string, o LFSObject, w io.Writer) error {
	return r.transferLFS(o, func(string, bool) error {
		cmd := r.lfs(remote, "smudge", "--", o.OID).Input(o.Pointer())
		cmd.Stdout = w
		return r.runLFS(remote, cmd)
	})
}
