package git

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// HooksDir returns the folder from which git runs this checkout's hooks.
func (r *Repo) HooksDir() (string, error) {
	if r.Config("core.hookspath") == "" {
		return filepath.Join(r.CommonDir, "hooks"), nil
	}
	dir, err := r.commandWithHooks("rev-parse", "--path-format=absolute", "--git-path", "hooks").Text()
	return filepath.FromSlash(dir), err
}

// HooksDisabled reports whether core.hooksPath is set to the empty string, which
// makes git run no hook from a folder. Gemini CLI sets it so in its shell.
func (r *Repo) HooksDisabled() bool { return r.isBlank("core.hookspath") }

// falseVariable holds "false" for --config-env, which unlike -c allows = in a key.
const falseVariable = "CLAIMSET_FALSE"

// noHooks returns the options that turn off all hooks: those in a folder, and
// those that git 2.54 and later read from the configuration.
func (r *Repo) noHooks() []string {
	options := []string{"-c", "core.hooksPath=" + os.DevNull}
	if r.settings == nil {
		return options
	}
	for key := range r.settings() {
		if hook, ok := strings.CutSuffix(key, ".event"); ok && strings.HasPrefix(hook, "hook.") {
			options = append(options, "--config-env="+hook+".enabled="+falseVariable)
		}
	}
	return options
}

// Staged stores the commit that git is about to make, unsigned and under no ref,
// so that a commit hook can check it like any other commit. Its parents are HEAD
// and whatever is being merged.
func (r *Repo) Staged() (*Commit, error) {
	tree, err := r.command("write-tree").Text()
	if err != nil {
		return nil, err
	}
	text := "tree " + tree + "\n"
	for _, revision := range append([]string{"HEAD"}, r.merging()...) {
		if parent, err := r.Resolve(revision); err != nil {
			return nil, err
		} else if parent != "" {
			text += fmt.Sprintf("parent %s\n", parent)
		}
	}
	text += "author staged <> 0 +0000\ncommitter staged <> 0 +0000\n\nstaged\n"
	id, err := r.command("hash-object", "-t", "commit", "-w", "--stdin").Input(text).Text()
	if err != nil {
		return nil, err
	}
	return r.Commit(OID(id))
}

// merging returns the commits that are being merged. Git runs pre-merge-commit
// before it writes MERGE_HEAD, and names them only in the environment.
func (r *Repo) merging() []string {
	if heads, err := os.ReadFile(filepath.Join(r.GitDir, "MERGE_HEAD")); err == nil {
		return strings.Fields(string(heads))
	}
	var heads []string
	for _, entry := range r.env {
		name, _, _ := strings.Cut(entry, "=")
		if id, ok := strings.CutPrefix(name, "GITHEAD_"); ok && OID(id).Valid() {
			heads = append(heads, id)
		}
	}
	return heads
}
