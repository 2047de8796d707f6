// Package git is the only package that runs git or reads its objects. It knows
// nothing of lab records.
//
// Reading goes through one narrow interface, which libgit2 implements in builds
// with that tag and the user's git otherwise. Objects are written directly where
// git would write the same bytes. Signing, refs, the index and the network always
// go through the user's git, and so follow the user's configuration.
package git

import (
	"compress/zlib"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// A Repo is a repository, seen from one of its checkouts or as a bare one. It
// is not safe for concurrent use.
type Repo struct {
	// Top is the top of the checkout; it is empty in a bare repository.
	Top string
	// GitDir belongs to this checkout, CommonDir to all of them.
	GitDir, CommonDir string
	// Shallow is set if part of the history was never fetched.
	Shallow bool
	// Listed are the refs that matched the patterns given to Open, at that time.
	Listed []string

	sha256    bool
	inherited bool // git's variables are kept, as a hook needs
	env       []string
	settings  func() map[string]string
	objects   reader
	program   *catFile
	deflater  *zlib.Writer
}

// ErrNoRepository is returned for a folder that is in no repository.
var ErrNoRepository = errors.New("not in a git repository")

// Open returns the repository that holds dir, whatever git's variables say.
// It lists the refs that match patterns, which saves a process over asking Refs.
func Open(dir string, patterns ...string) (*Repo, error) {
	return open(dir, &Repo{env: CleanEnv(os.Environ())}, patterns...)
}

// OpenInherited returns the repository that git is running a hook for. It keeps
// git's variables, which name the staged index and the quarantined objects.
func OpenInherited(dir string) (*Repo, error) {
	return open(dir, &Repo{env: os.Environ(), inherited: true})
}

func open(dir string, r *Repo, patterns ...string) (*Repo, error) {
	// Nearly every command needs the configuration, so both are asked for at once.
	list := r.command("config", "--list", "-z").WithHooks()
	list.Dir = dir
	r.settings = sync.OnceValue(func() map[string]string { return readConfig(list) })
	go r.settings()

	args := []string{"rev-parse", "--symbolic"}
	for _, pattern := range patterns {
		args = append(args, "--glob="+pattern)
	}
	cmd := r.command(append(args, "--path-format=absolute", "--git-dir", "--git-common-dir", "--show-object-format",
		"--is-shallow-repository", "--is-inside-work-tree", "--show-toplevel")...)
	cmd.Dir = dir
	out, err := cmd.Text()
	facts := append(strings.Split(out, "\n"), "")
	for ; strings.HasPrefix(facts[0], "refs/"); facts = facts[1:] {
		// To git, a * here stands for any number of levels.
		if slices.ContainsFunc(patterns, func(pattern string) bool { ok, _ := path.Match(pattern, facts[0]); return ok }) {
			r.Listed = append(r.Listed, facts[0])
		}
	}
	switch {
	case err != nil && strings.Contains(err.Error(), "not a git repository"):
		return nil, ErrNoRepository
	case len(facts) < 6 || err != nil && facts[4] != "false": // a bare repository has no top
		return nil, err
	}
	r.GitDir, r.CommonDir, r.Top = filepath.FromSlash(facts[0]), filepath.FromSlash(facts[1]), filepath.FromSlash(facts[5])
	r.sha256, r.Shallow = facts[2] == "sha256", facts[3] == "true"
	return r, nil
}

// Linked returns the same repository as seen from another of its checkouts.
func (r *Repo) Linked(top, gitDir string) *Repo {
	return &Repo{Top: top, GitDir: gitDir, CommonDir: r.CommonDir, Shallow: r.Shallow, Listed: r.Listed, sha256: r.sha256, env: CleanEnv(r.env), settings: r.settings}
}

// CleanEnv returns env without the variables that tie git to one repository.
func CleanEnv(env []string) []string {
	local := []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX",
		"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH", "GIT_SHALLOW_FILE"}
	return slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(local, name)
	})
}

// Close ends the processes and frees the memory that reading took.
func (r *Repo) Close() {
	if r.objects != nil {
		r.objects.Close()
	}
	if r.program != nil {
		r.program.Close()
	}
	r.objects, r.program = nil, nil
}
