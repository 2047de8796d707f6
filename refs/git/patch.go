package git

import "os"

// Patch returns the changes to tracked files since the commit that is checked
// out, in a form that Apply takes whatever the user has set for reading diffs.
func (r *Repo) Patch(pathspecs ...string) (string, error) {
	args := []string{"diff-index", "--patch", "--binary", "--full-index", "--no-ext-diff", "--no-textconv", "--ignore-submodules", "HEAD", "--"}
	return r.Command(append(args, pathspecs...)...).Output()
}

// Apply makes the changes of a patch in the checkout.
func (r *Repo) Apply(patch string) error {
	return r.Command("apply", "--whitespace=nowarn", "-").Input(patch).Run()
}

// Scratch checks a commit out in a temporary folder, which remove takes away.
func (r *Repo) Scratch(commit OID) (scratch *Repo, remove func(), err error) {
	dir, err := os.MkdirTemp("", "claimset-checkout-")
	if err != nil {
		return nil, nil, err
	}
	worktree := func(args ...string) error {
		cmd := r.Command(append([]string{"worktree"}, args...)...)
		cmd.Env = CleanEnv(cmd.Env)
		return cmd.Run()
	}
	remove = func() { _, _ = worktree("remove", "--force", dir), os.RemoveAll(dir) } // what stays is only litter
	if err = worktree("add", "--detach", dir, string(commit)); err == nil {
		scratch, err = Open(dir)
	}
	if err != nil {
		remove()
	}
	return scratch, remove, err
}
