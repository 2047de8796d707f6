package git

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

// UsesLFS reports whether Git LFS has stored files in this clone.
func (r *Repo) UsesLFS() bool {
	objects, _ := os.ReadDir(r.lfsObjects()) // most clones have no such folder
	return len(objects) > 0
}

// RunLFSPrePush does what the pre-push hook of Git LFS does, given the arguments
// and the input of that hook: it uploads the files that the pushed commits point to.
func (r *Repo) RunLFSPrePush(remote, url, updates string) error {
	cmd := r.commandWithHooks("lfs", "pre-push", remote, url).Input(updates)
	cmd.Stdout, cmd.Stderr = os.Stderr, os.Stderr
	err := cmd.Start()
	if err == nil {
		err = cmd.Wait()
	}
	if err != nil {
		return fmt.Errorf("the files that this push keeps in Git LFS were not uploaded: %w", err)
	}
	return nil
}

// unpushedLFSCode returns the commits that the first-parent history of tip merges
// in and the remote lacks, if this clone uses Git LFS. Their files must be uploaded
// now, because a later push of the code skips the commits that the remote has.
func (r *Repo) unpushedLFSCode(remote string, tip OID) ([]OID, error) {
	if !r.UsesLFS() {
		return nil, nil
	}
	unpushed, err := r.command("rev-list", string(tip), "--not", "--remotes="+remote, "--").oids()
	if err != nil {
		return nil, err
	}
	var code []OID
	for c, err := range r.FirstParents(tip) {
		if err != nil || !slices.Contains(unpushed, c.ID) {
			return code, err
		}
		for _, parent := range c.FurtherParents() {
			if slices.Contains(unpushed, parent) && !slices.Contains(code, parent) {
				code = append(code, parent)
			}
		}
	}
	return code, nil
}

// pushLFS uploads the Git LFS files of commits that are about to be pushed to ref.
func (r *Repo) pushLFS(remote, ref string, commits []OID) error {
	var updates strings.Builder
	for _, id := range commits {
		fmt.Fprintf(&updates, "%[1]s %[1]s %s %s\n", id, ref, strings.Repeat("0", len(id)))
	}
	cmd := r.commandWithHooks("lfs", "pre-push", remote, r.RemoteURL(remote)).Input(updates.String())
	if stdout, stderr, err := r.runWithoutTimeout(cmd); err != nil {
		words := "Git LFS could not upload the files of the pinned code:\n" + strings.TrimSpace(stdout+stderr)
		return &RemoteError{Remote: remote, Cause: Declined, Words: words}
	}
	return nil
}
