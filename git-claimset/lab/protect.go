package lab

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
)

// attributeCommands set and lift the append-only attribute. Only an
// administrator may lift these, which is what makes them a protection (§4.5).
var attributeCommands = map[string]struct{ program, set, lift string }{
	"linux":   {"chattr", "+a", "-a"},
	"darwin":  {"chflags", "sappend", "nosappend"},
	"freebsd": {"chflags", "sappend", "nosappend"},
}

// Protect sets, or lifts, the operating system's append-only attribute on the
// logs that there are now, and returns their paths.
func (l *Lab) Protect(on bool) ([]string, error) {
	if l.ReadOnly {
		return nil, ErrReadOnly
	}
	attribute, known := attributeCommands[runtime.GOOS]
	if !known {
		return nil, rules.Refuse(rules.Layout, "%s has no append-only attribute for files", runtime.GOOS).Try("protect the study's branch on its remote instead")
	}
	texts, err := ReadTexts(l.FS())
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, file := range slices.Sorted(maps.Keys(texts)) {
		if _, isLog := record.LogName(file); isLog {
			paths = append(paths, l.Path(file))
		}
	}
	change := attribute.lift
	if on {
		change = attribute.set
	}
	cmd := exec.Command(attribute.program, append([]string{change}, paths...)...)
	if words, err := cmd.CombinedOutput(); err != nil {
		return nil, rules.Refuse(rules.Layout, "the append-only attribute could not be changed: %s", strings.TrimSpace(err.Error()+"\n"+string(words))).
			Try("it takes an administrator, and a file system that has the attribute: sudo %s", event.ShellWords(cmd.Args...))
	}
	return paths, nil
}

// Protected reports whether the main log can only be appended to.
func (l *Lab) Protected() bool {
	open := func(flags int) error {
		f, err := os.OpenFile(l.Path(record.MainLogPath), flags, 0)
		if err != nil {
			return err
		}
		return f.Close()
	}
	return errors.Is(open(os.O_WRONLY), fs.ErrPermission) && open(os.O_WRONLY|os.O_APPEND) == nil
}

// AvoidReplay fetches before a write to a protected log, because a later replay
// could not rewrite that log.
func (l *Lab) AvoidReplay() {
	if !l.DryRun && !l.ReadOnly && l.Protected() {
		l.Keeper.Refresh()
	}
}
