package checkout

import (
	"cmp"
	"errors"
	"os/exec"
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/refs/git"
	"claimset/refs/internal/layout"
)

// A Checkout is the project's code, as the user has it checked out. Outside git
// it is nil, on which State, ChangedFiles and RecordFolder may still be called.
type Checkout struct {
	*git.Repo
	RecordDir string // the lab's path in the checkout, unless it is under claimset/
	// FromStudy is the study in whose checkout the command was started.
	FromStudy string
}

// Open returns the code checkout that dir is in or, from inside a study,
// the one that the study is attached to. It returns nil outside git.
func Open(dir string) (*Checkout, error) {
	repo, err := git.Open(dir, layout.StudyBranches...)
	if errors.Is(err, git.ErrNoRepository) || errors.Is(err, exec.ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if study, inStudy := layout.StudyOf(repo.Branch()); inStudy && repo.Top != "" {
		return &Checkout{Repo: repo.Main(), FromStudy: study}, nil
	}
	return &Checkout{Repo: repo}, nil
}

// State returns the commit that is checked out and the files that differ from
// it, leaving out the record (§5.9).
func (c *Checkout) State() (code event.Code, dirty []string, err error) {
	if c == nil || c.Top == "" {
		return code, nil, nil
	}
	if _, isStudy := layout.StudyOf(c.Branch()); isStudy {
		return code, nil, nil // a clone of the study alone has no code
	}
	head, err := c.Resolve("HEAD")
	if err != nil {
		return code, nil, err
	}
	changed, err := c.Status()
	for _, file := range changed {
		if !strings.HasPrefix(file.Path, layout.Folder+"/") && !strings.HasPrefix(file.Path, c.RecordFolder()+"/") {
			dirty = append(dirty, file.Path)
		}
	}
	return event.Code{CodeVersion: string(head), Dirty: new(len(dirty) > 0)}, dirty, err
}

// ChangedFiles implements record.Code.
func (c *Checkout) ChangedFiles(from, to string) ([]string, error) {
	if c == nil || !git.OID(from).Valid() || !git.OID(to).Valid() {
		return nil, git.ErrMissing
	}
	differences, err := c.Diff(git.OID(from), git.OID(to))
	files := make([]string, len(differences))
	for i, d := range differences {
		files[i] = d.Path
	}
	return files, err
}

// Tracks reports whether the commit that is checked out has a plain file at path.
func (c *Checkout) Tracks(path string) bool {
	if c == nil || c.Top == "" {
		return false
	}
	head, _ := c.Resolve("HEAD") // an unreadable file counts as untracked
	entry, _ := c.EntryAt(head, path)
	return entry.Mode.IsRegular()
}

// RecordFolder implements record.Code.
func (c *Checkout) RecordFolder() string {
	if c == nil {
		return ""
	}
	return cmp.Or(c.RecordDir, layout.Folder)
}

// Close releases the repository.
func (c *Checkout) Close() {
	if c != nil {
		c.Repo.Close()
	}
}

// RemotesDefaultFirst returns the clone's remotes, the usual one first.
func RemotesDefaultFirst(c *Checkout) []string {
	remotes := c.Remotes()
	if i := slices.Index(remotes, layout.DefaultRemote); i > 0 {
		remotes[0], remotes[i] = remotes[i], remotes[0]
	}
	return remotes
}

// fetchStudies fetches every study branch of a remote; "" is the usual one.
func fetchStudies(c *Checkout, remote string) error {
	if remote == "" {
		if c == nil || len(RemotesDefaultFirst(c)) == 0 {
			return git.ErrMissing
		}
		remote = RemotesDefaultFirst(c)[0]
	}
	return c.Fetch(remote, "+"+layout.Ref("*")+":"+layout.TrackingRef(remote, "*"))
}

// TryFetchStudies fetches every study branch of a remote, by default the usual
// one. A failure is only a warning, because studies also work offline.
func TryFetchStudies(c *Checkout, remote string, tell func(lab.Notice)) {
	if err := fetchStudies(c, remote); err != nil && !errors.Is(err, git.ErrMissing) && tell != nil {
		tell(lab.Notice{Level: lab.Warning, Text: "the remote's studies could not be fetched: " + err.Error()})
	}
}

// Uncommitted returns the changes to the code's tracked files, as a patch.
func (c *Checkout) Uncommitted() (string, error) {
	return c.Patch(":(exclude,top)"+layout.Folder, ":(exclude,top,literal)"+c.RecordFolder())
}
