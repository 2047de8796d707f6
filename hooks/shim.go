package hooks

import (
	"bytes"
	_ "embed" // for the shim
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/rules"
)

//go:embed shim.sh
var shimText string

const (
	shimMark       = "# Written by git claimset hooks install"
	previousSuffix = ".before-claimset"
)

// A Shim is the script at Path, which runs this program's check for one hook.
type Shim struct {
	Hook Name
	Path string
}

// Earlier returns the path to which Install moves an existing hook.
func (s Shim) Earlier() string {
	return filepath.Join(filepath.Dir(s.Path), string(s.Hook)+previousSuffix)
}

// Installed reports whether the file at Path is a shim.
func (s Shim) Installed() bool {
	text, _ := os.ReadFile(s.Path) // what cannot be read is not ours
	return bytes.Contains(text, []byte(shimMark))
}

// Install writes the shim, and keeps any other hook at Path for it to run. It is
// safe to repeat.
func (s Shim) Install() error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	text := strings.NewReplacer("\r", "", "@HOOK@", string(s.Hook), "@PROGRAM@", event.ShellWords(filepath.ToSlash(program))).Replace(shimText)
	if exists(s.Path) && !s.Installed() {
		if exists(s.Earlier()) {
			return rules.Refuse(rules.Layout, "%s has replaced the hook of git claimset, and %s is still kept from before", s.Path, s.Earlier()).
				Try("make one hook of the two, delete the other, and install again")
		}
		if err := os.Rename(s.Path, s.Earlier()); err != nil {
			return err
		}
	}
	if err := lab.Replace(s.Path, []byte(text)); err != nil {
		return err
	}
	return os.Chmod(s.Path, 0o755)
}

// Uninstall removes the shim and puts back the hook that it displaced. It leaves
// any other file alone.
func (s Shim) Uninstall() error {
	switch {
	case !s.Installed():
		return nil
	case exists(s.Earlier()):
		return os.Rename(s.Earlier(), s.Path)
	}
	return os.Remove(s.Path)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

func executable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && (runtime.GOOS == "windows" || info.Mode()&0o111 != 0)
}
