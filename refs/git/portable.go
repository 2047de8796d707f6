//go:build !libgit2

package git

// Backend names the way that this build reads repositories.
const Backend = "portable"

func newReader(r *Repo) reader { return r.catFile() }
