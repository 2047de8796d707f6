package git

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"strings"
)

// CloneTemporary makes a bare clone of url in a temporary folder, which remove deletes.
//
// Near, which may be nil, is the user's repository. It lends the clone its objects
// and its own settings for reaching remotes, and is not changed.
func CloneTemporary(url string, near *Repo) (clone *Repo, remove func(), err error) {
	dir, err := os.MkdirTemp("", "claimset-audit-")
	if err != nil {
		return nil, nil, err
	}
	removeDir := func() { _ = os.RemoveAll(dir) } // it is in the system's temporary folder
	if err = cloneInto(dir, url, near); err == nil {
		clone, err = OpenBare(dir)
	}
	if err != nil {
		removeDir()
		return nil, nil, err
	}
	return clone, func() { clone.Close(); removeDir() }, nil
}

func cloneInto(dir, url string, near *Repo) error {
	outside := &Repo{env: CleanEnv(os.Environ()), settings: func() map[string]string { return nil }}
	args := []string{"clone", "--bare", "--progress", "--no-tags", "--template="}
	if near != nil && !near.Shallow && !near.isPartial() {
		args = append(args, "--reference-if-able", near.CommonDir)
	}
	cmd := outside.command(append(args, "--", url, dir)...)
	if near != nil {
		outside.settings, cmd.Dir = near.settings, cmp.Or(near.Top, near.GitDir)
		settings, err := near.networkSettings()
		if err != nil {
			return err
		}
		cmd.Env = append(cmd.Env, settings...)
	}
	if _, stderr, err := outside.runWithTimeout(cmd); err != nil {
		return remoteError("the remote", stderr, err)
	}
	return nil
}

func (r *Repo) isPartial() bool {
	for _, remote := range r.Remotes() {
		if r.Enabled("remote." + remote + ".promisor") {
			return true
		}
	}
	return false
}

// networkSettings returns the repository's own settings for reaching remotes as
// environment variables, since a command line could show a token to other users.
func (r *Repo) networkSettings() (env []string, err error) {
	settings, err := r.command("config", "--local", "--includes", "-z", "--get-regexp", `^(http|url|credential|ssh|protocol)\.|^core\.sshcommand$`).Fields()
	if exitedWith(err, 1) { // there are none
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	first, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT")) // keep those that the user has set
	for i, setting := range settings {
		key, value, _ := strings.Cut(setting, "\n")
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", first+i, key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", first+i, value))
	}
	return append(env, fmt.Sprintf("GIT_CONFIG_COUNT=%d", first+len(settings))), nil
}
