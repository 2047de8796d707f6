//go:build libgit2

package git

import (
	"bytes"
	"os"
	"regexp"
	"strings"
	"sync"

	git2go "github.com/libgit2/git2go/v34"
)

// Backend names the way that this build reads repositories.
const Backend = "libgit2"

// largeBlob is the size above which git reads a file. Each version of a log is
// a delta on the next, and libgit2 unpacks such a series several times slower.
const largeBlob = 256 << 10

// A libgit2 reads objects in this process, and falls back to git for whatever it
// cannot read. Only git can say that an object is missing: it may fetch it into a
// partial clone, or find it where libgit2 does not look. Libgit2 1.5 ignores
// replace refs and grafts, as we want.
type libgit2 struct {
	parser
	git       *catFile
	repo      *git2go.Repository
	store     *git2go.Odb
	canonical map[OID]bool // the results of isCanonical
}

// skipRehashing stops libgit2 from hashing each object that it reads, which
// git leaves to fetch and fsck.
var skipRehashing = sync.OnceValue(func() error { return git2go.EnableStrictHashVerification(false) })

func newReader(r *Repo) reader {
	// Libgit2 cannot open SHA-256, fails at the end of a shallow history, and
	// would apply a namespace to refs that git reads as they are.
	if r.sha256 || r.Shallow || os.Getenv("GIT_NAMESPACE") != "" || skipRehashing() != nil {
		return r.catFile()
	}
	path, flags := r.GitDir, git2go.RepositoryOpenNoSearch|git2go.RepositoryOpenBare
	if r.inherited { // only the environment says where a push is quarantined
		path, flags = ".", git2go.RepositoryOpenFromEnv
	}
	repo, err := git2go.OpenRepositoryExtended(path, flags, "")
	if err != nil { // reftable, or another extension of the repository's format
		return r.catFile()
	}
	store, err := repo.Odb()
	if err != nil || !SameFile(repo.Path(), r.GitDir) {
		repo.Free()
		return r.catFile()
	}
	l := &libgit2{git: r.catFile(), repo: repo, store: store, canonical: map[OID]bool{}}
	l.parser = newParser(l.object)
	return l
}

func (l *libgit2) Close() {
	l.store.Free()
	l.repo.Free()
}

// ReadAhead does nothing, since this reader waits for no other process.
func (*libgit2) ReadAhead([]string) {}

func (l *libgit2) object(name, kind string) (OID, []byte, error) {
	if data, ok := l.inProcess(OID(name), kind); ok {
		return OID(name), data, nil
	}
	return l.git.object(name, kind)
}

func (l *libgit2) inProcess(id OID, kind string) (data []byte, ok bool) {
	oid, err := git2go.NewOid(string(id))
	if err != nil || !id.Valid() {
		return nil, false
	}
	if kind == "blob" {
		if size, _, err := l.store.ReadHeader(oid); err != nil || size > largeBlob {
			return nil, false
		}
	}
	object, err := l.store.Read(oid)
	if err != nil {
		return nil, false
	}
	defer object.Free()
	return bytes.Clone(object.Data()), strings.EqualFold(object.Type().String(), kind)
}

// plainRevision matches the revisions that libgit2 is sure to read as git does.
var plainRevision = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(HEAD|[0-9a-f]{40}|refs/(heads|remotes|tags|notes|claimset)/[\w./-]+)$`)
})

func (l *libgit2) Resolve(revision string) (OID, error) {
	if plainRevision().MatchString(revision) {
		if commit, err := l.repo.RevparseSingle(revision + "^{commit}"); err == nil {
			defer commit.Free()
			return OID(commit.Id().String()), nil
		}
	}
	return l.git.Resolve(revision)
}
