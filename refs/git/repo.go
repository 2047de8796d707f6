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

	"claimset/refs/internal/pack"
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
	inherited bool // git's environment variables are kept, which a hook needs
	env       []string
	settings  func() map[string]string
	objects   reader
	batch     *catFile
	deflater  *zlib.Writer
	grown     *pack.Growth // the last large file that was appended to, until it is pushed
	searched  search       // the last call of Messages
}

// ErrNoRepository is returned for a folder that is in no repository.
var ErrNoRepository = errors.New("not in a git repository")

var errOldGit = errors.New("this git is too old: git claimset needs git 2.31 or later")

// Open returns the repository that holds dir, ignoring GIT_DIR and the like.
// It also lists the refs that match patterns, which saves a call of Refs.
func Open(dir string, patterns ...string) (*Repo, error) {
	return open(dir, &Repo{env: CleanEnv(os.Environ())}, patterns...)
}

// OpenBare is Open for a folder that the user has named as a bare repository. It
// works with safe.bareRepository=explicit, under which git does not find one itself.
func OpenBare(dir string) (*Repo, error) {
	r, err := Open(dir)
	if failedWith(err, "safe.bareRepository") {
		return open(dir, &Repo{env: append(CleanEnv(os.Environ()), "GIT_DIR=.")})
	}
	return r, err
}

// OpenInherited returns the repository that git is running a hook for. It keeps
// git's variables, which name the staged index and the quarantined objects.
func OpenInherited(dir string) (*Repo, error) {
	return open(dir, &Repo{env: os.Environ(), inherited: true})
}

func open(dir string, r *Repo, patterns ...string) (*Repo, error) {
	// Nearly every command needs the configuration, so it is read in parallel.
	list := r.commandWithHooks("config", "--list", "-z")
	list.Dir = dir
	var configErr error
	r.settings = sync.OnceValue(func() (settings map[string]string) {
		settings, configErr = readConfig(list)
		return settings
	})
	go r.settings()

	args := []string{"rev-parse", "--symbolic"}
	for _, pattern := range patterns {
		args = append(args, "--glob="+pattern)
	}
	cmd := r.commandWithHooks(append(args, "--path-format=absolute", "--git-dir", "--git-common-dir", "--show-object-format",
		"--is-shallow-repository", "--is-inside-work-tree", "--show-toplevel")...)
	cmd.Dir = dir
	out, err := cmd.Text()
	lines := append(strings.Split(out, "\n"), "")
	if slices.Contains(lines, "--path-format=absolute") { // rev-parse prints an option that it does not know
		return nil, errOldGit
	}
	for ; strings.HasPrefix(lines[0], "refs/"); lines = lines[1:] {
		// To git, a * here stands for any number of levels.
		if slices.ContainsFunc(patterns, func(pattern string) bool { ok, _ := path.Match(pattern, lines[0]); return ok }) {
			r.Listed = append(r.Listed, lines[0])
		}
	}
	switch {
	case failedWith(err, "not a git repository"):
		return nil, ErrNoRepository
	case len(lines) < 6 || err != nil && lines[4] != "false": // a bare repository has no top
		return nil, err
	}
	if r.settings(); configErr != nil {
		return nil, configErr
	}
	r.GitDir, r.CommonDir, r.Top = filepath.FromSlash(lines[0]), filepath.FromSlash(lines[1]), filepath.FromSlash(lines[5])
	r.sha256, r.Shallow = lines[2] == "sha256", lines[3] == "true"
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

// Close releases the processes and memory used for reading.
func (r *Repo) Close() {
	if r.objects != nil {
		r.objects.Close()
	}
	if r.batch != nil {
		r.batch.Close()
	}
	r.objects, r.batch, r.searched = nil, nil, search{}
}
