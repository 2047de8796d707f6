package git

import "slices"

// Unshallow fetches the history that a shallow clone lacks.
func (r *Repo) Unshallow(remote string) error {
	_, stderr, err := r.mayPrompt(r.Command(slices.Concat(fetchOnly, []string{"--unshallow", "--", remote, "HEAD"})...))
	if err != nil {
		return remoteError(remote, stderr, err)
	}
	// Readers remember where the history was cut.
	r.Close()
	r.Shallow = false
	return nil
}
