package git

import "strings"

// A Status is a path that differs from the commit that is checked out.
type Status struct {
	Path      string
	Untracked bool
}

// Status lists what git status would, ignoring settings that hide files.
func (r *Repo) Status(pathspecs ...string) ([]Status, error) {
	args := []string{"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=none", "--"}
	lines, err := r.command(append(args, pathspecs...)...).Fields()
	changed := make([]Status, len(lines))
	for i, line := range lines {
		changed[i] = Status{Path: line[3:], Untracked: line[0] == '?'}
	}
	return changed, err
}

// Overlooked returns the files that git status does not look at, because they are marked
// assume-unchanged or skip-worktree, with the blob that the index has for each.
func (r *Repo) Overlooked() (map[string]OID, error) {
	lines, err := r.command("ls-files", "-z", "-v", "--stage").Fields()
	blobs := map[string]OID{}
	for _, line := range lines {
		if entry, path, _ := strings.Cut(line, "\t"); entry[0] != 'H' && entry[0] != 'M' {
			blobs[path] = OID(strings.Fields(entry)[2]) // after the tag and the mode
		}
	}
	return blobs, err
}

// BlobOf returns the ID that a file of the checkout would have if it were added.
func (r *Repo) BlobOf(path string) (OID, error) {
	id, err := r.command("hash-object", "--", path).Text()
	return OID(id), err
}

// Filtered returns what git would write for a blob, if it checked it out at path.
func (r *Repo) Filtered(path string, blob OID) (string, error) {
	return r.command("cat-file", "--filters", "--path="+path, string(blob)).Output()
}

// Ignored lists the ignored files below a folder; a whole folder is listed once.
func (r *Repo) Ignored(dir string) ([]string, error) {
	return r.command("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory", "--", dir).Fields()
}

// Patch returns the uncommitted changes to tracked files, in a form that Apply
// accepts whatever the user's diff settings are.
func (r *Repo) Patch(pathspecs ...string) (string, error) {
	args := []string{"diff-index", "--patch", "--binary", "--full-index", "--no-ext-diff", "--no-textconv", "--ignore-submodules", "HEAD", "--"}
	return r.command(append(args, pathspecs...)...).Output()
}

// Apply makes the changes of a patch in the checkout.
func (r *Repo) Apply(patch string) error {
	return r.command("apply", "--whitespace=nowarn", "-").withoutAutoCRLF().Input(patch).Run()
}
