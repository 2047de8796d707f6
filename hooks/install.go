package hooks

import (
	"fmt"
	"path/filepath"
	"strings"

	"claimset/refs/git"
)

// A Set is hooks that are installed together.
type Set []Name

// The hooks of a clone, and of the bare repository that it pushes to.
var (
	Local  = Set{PreCommit, PreMergeCommit, PrePush}
	Server = Set{PreReceive}
)

// A State says whether git runs a check.
type State string

// The states of a hook.
const (
	Active  State = "active"
	Missing State = "not installed" // and [Set.Install] would install it
	Manual  State = "not active"    // and only the user can add it
)

// A Status describes one of a repository's hooks.
type Status struct {
	Hook  Name   `json:"hook"`
	State State  `json:"state"`
	Path  string `json:"path"`
	// Note says what else runs, or why the hook cannot be installed.
	Note string `json:"note,omitempty"`
	// Remedy says what would make the hook active.
	Remedy string `json:"remedy,omitempty"`
}

// shimsIn returns the set's shims in a folder of hooks.
func (set Set) shimsIn(dir string) []Shim {
	shims := make([]Shim, len(set))
	for i, hook := range set {
		path := filepath.Join(dir, string(hook))
		if exists(filepath.Join(path+".d", "gitea")) { // Gitea keeps rewriting the hook, but runs this folder
			path = filepath.Join(path+".d", "claimset")
		}
		shims[i] = Shim{hook, path}
	}
	return shims
}

// Statuses describes the hooks as git would run them in a repository.
func (set Set) Statuses(repo *git.Repo) ([]Status, error) {
	dir, err := repo.HooksDir()
	if err != nil {
		return nil, err
	}
	var statuses []Status
	for _, shim := range set.shimsIn(dir) {
		statuses = append(statuses, statusOf(repo, dir, shim))
	}
	return statuses, nil
}

// Install installs each hook where that is safe, and describes all.
func (set Set) Install(repo *git.Repo) ([]Status, error) {
	dir, err := repo.HooksDir()
	if err != nil {
		return nil, err
	}
	for _, shim := range set.shimsIn(dir) {
		if managerOf(repo, dir, shim) == nil {
			if err := shim.Install(); err != nil {
				return nil, err
			}
		}
	}
	return set.Statuses(repo)
}

// Uninstall removes the shims, and describes what is left.
func (set Set) Uninstall(repo *git.Repo) ([]Status, error) {
	for _, shim := range set.shimsIn(ownDir(repo)) {
		if err := shim.Uninstall(); err != nil {
			return nil, err
		}
	}
	return set.Statuses(repo)
}

func ownDir(repo *git.Repo) string { return filepath.Join(repo.CommonDir, "hooks") }

// hasRelativeHooks reports whether git looks for hooks within each checkout.
func hasRelativeHooks(repo *git.Repo) bool {
	path := repo.Config("core.hookspath")
	return path != "" && !filepath.IsAbs(path) && !strings.HasPrefix(path, "~")
}

func statusOf(repo *git.Repo, dir string, shim Shim) Status {
	s := Status{Hook: shim.Hook, Path: shim.Path, State: Active}
	m := managerOf(repo, dir, shim)
	switch {
	case shim.Installed() && executable(shim.Path):
		if executable(shim.Earlier()) {
			s.Note = "also runs " + filepath.Base(shim.Earlier())
		}
	case m == nil && shim.Hook == PreReceive:
		s.State, s.Remedy = Missing, "git claimset hooks install --server"
	case m == nil:
		s.State, s.Remedy = Missing, "git claimset hooks install"
	case m.calls(shim.Hook) && executable(shim.Path):
		s.Note = "called from " + m.file
	case m.calls(shim.Hook):
		s.State, s.Note, s.Remedy = Manual, m.reason, fmt.Sprintf("%s calls the check, but %s is missing or not executable", m.file, shim.Path)
	default:
		s.State, s.Note, s.Remedy = Manual, m.reason, fmt.Sprintf("add to %s:\n%s", m.file, m.snippet)
	}
	if s.State == Active && shim.Hook != PreReceive && hasRelativeHooks(repo) {
		s.Note = strings.TrimPrefix(s.Note+"; not in a study's checkout, since core.hooksPath is relative", "; ")
	}
	if s.State == Active && repo.HooksDisabled() {
		s.Note = strings.TrimPrefix(s.Note+"; not in this shell, where core.hooksPath is empty", "; ")
	}
	return s
}
