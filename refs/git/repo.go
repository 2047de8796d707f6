// Package git is the only package that runs git or reads its objects. It knows
// nothing of lab records.
//
// Reading goes through one narrow interface, which libgit2 implements in builds
// with that tag and the user's git otherwise. Commits, refs and the network
// always go through the user's git, and so follow the user's configuration.
package git

import (
	"compress/zlib"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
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
func Open(dir string) (*Repo, error) { return open(dir, &Repo{env: CleanEnv(os.Environ())}) }

// OpenInherited returns the repository that git is running a hook for. It keeps
// git's variables, which name the staged index and the quarantined objects.
func OpenInherited(dir string) (*Repo, error) {
	return open(dir, &Repo{env: os.Environ(), inherited: true})
}

func open(dir string, r *Repo) (*Repo, error) {
	// Nearly every command needs the configuration, so both are asked for at once.
	list := r.Command("config", "--list", "-z").WithHooks()
	list.Dir = dir
	r.settings = sync.OnceValue(func() map[string]string { return readConfig(list) })
	go r.settings()

	cmd := r.Command("rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir", "--show-object-format",
		"--is-shallow-repository", "--is-inside-work-tree", "--show-toplevel")
	cmd.Dir = dir
	out, err := cmd.Text()
	facts := append(strings.Split(out, "\n"), "")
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
	return &Repo{Top: top, GitDir: gitDir, CommonDir: r.CommonDir, Shallow: r.Shallow, sha256: r.sha256, env: CleanEnv(r.env), settings: r.settings}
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

// Config returns the value of a key, or "". The key's section and name are in
// lower case.
func (r *Repo) Config(key string) string { return r.settings()[key] }

func readConfig(list *Command) map[string]string {
	settings := map[string]string{}
	entries, _ := list.Fields() // a broken file stops Open
	for _, entry := range entries {
		name, value, hasValue := strings.Cut(entry, "\n")
		if settings[name] = value; !hasValue {
			settings[name] = "true"
		}
	}
	return settings
}

// Enabled reports whether a boolean key is set to true.
func (r *Repo) Enabled(key string) bool {
	value := strings.ToLower(r.Config(key))
	return !slices.Contains([]string{"", "false", "no", "off", "0"}, value)
}

// Number returns the value of an integer key, which may end in k, m or g.
func (r *Repo) Number(key string, fallback int64) (int64, error) {
	if r.Config(key) == "" {
		return fallback, nil
	}
	text, err := r.Command("config", "--type=int", key).Text()
	if err != nil {
		return fallback, err
	}
	return strconv.ParseInt(text, 10, 64)
}

// SetConfig sets a key in the repository's own configuration.
func (r *Repo) SetConfig(key, value string) error {
	if r.Config(key) == value {
		return nil
	}
	r.settings()[key] = value
	return r.Command("config", "--local", "--", key, value).Run()
}

// Remotes returns the names of the remotes, in order.
func (r *Repo) Remotes() []string {
	var names []string
	for key := range r.settings() {
		if rest, isRemote := strings.CutPrefix(key, "remote."); isRemote && strings.HasSuffix(rest, ".url") {
			names = append(names, strings.TrimSuffix(rest, ".url"))
		}
	}
	slices.Sort(names)
	return names
}

// RemoteURL returns the address of a remote, or "" if there is no such remote.
func (r *Repo) RemoteURL(remote string) string { return r.Config(fmt.Sprintf("remote.%s.url", remote)) }
