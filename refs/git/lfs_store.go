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

// withOwnLFSStore calls do with a temporary object store, so that the clone keeps
// no second copy of a large file, and with a function that runs git lfs on it.
func (r *Repo) withOwnLFSStore(remote string, do func(store string, lfs func(args ...string) *command) error) error {
	if err := r.CheckLFS(); err != nil {
		return err
	}
	store, err := os.MkdirTemp(r.CommonDir, "claimset-lfs-")
	if err != nil {
		return err
	}
	err = do(store, func(args ...string) *command {
		cmd := r.commandWithHooks(append([]string{"lfs"}, args...)...)
		cmd.Env = append(cmd.Env, "GIT_LFS_SKIP_SMUDGE=0", "GIT_LFS_SKIP_PUSH=0", "GIT_LFS_SKIP_DOWNLOAD_ERRORS=0")
		for _, setting := range []string{
			"lfs.storage=" + store, "core.hooksPath=" + store, // git-lfs installs its hooks unasked
			"lfs.fetchinclude=", "lfs.fetchexclude=", "lfs.skipdownloaderrors=false", "lfs.allowincompletepush=false",
			"remote.lfsdefault=" + remote, "branch." + strings.TrimPrefix(r.Branch(), "refs/heads/") + ".remote=" + remote,
		} {
			cmd.WithConfig(setting)
		}
		return cmd
	})
	return errors.Join(err, os.RemoveAll(store))
}

func (r *Repo) runLFS(remote string, cmd *command) error {
	if stdout, stderr, err := r.runWithoutTimeout(cmd); err != nil {
		return fmt.Errorf("git lfs failed with the remote %s: %s", remote, cmp.Or(strings.TrimSpace(stdout+stderr), err.Error()))
	}
	return nil
}

// UploadLFS uploads the file at the absolute path, whose hash the caller has checked.
func (r *Repo) UploadLFS(remote, path string, o LFSObject) error {
	return r.withOwnLFSStore(remote, func(store string, lfs func(...string) *command) error {
		object := filepath.Join(store, "objects", o.OID[:2], o.OID[2:4], o.OID)
		if err := os.MkdirAll(filepath.Dir(object), 0o777); err != nil {
			return err
		}
		// Unlike git lfs clean, a link needs no room on the disk.
		if err := os.Link(path, object); err != nil && os.Symlink(path, object) != nil {
			return err
		}
		return r.runLFS(remote, lfs("push", "--object-id", "--", remote, o.OID))
	})
}

// DownloadLFS writes an object's content to w.
func (r *Repo) DownloadLFS(remote string, o LFSObject, w io.Writer) error {
	return r.withOwnLFSStore(remote, func(_ string, lfs func(...string) *command) error {
		cmd := lfs("smudge", "--", o.OID).Input(o.Pointer())
		cmd.Stdout = w
		return r.runLFS(remote, cmd)
	})
}
