package harness

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"claimset/git-claimset/lab"
	"claimset/git-claimset/rules"
)

const (
	maxFile       = 1 << 20 // the size of the largest file that is edited
	maxLinks      = 8
	byteOrderMark = "\ufeff"
)

// A Project is a folder in which agents work. Edits gather in memory until Save,
// so that a file which cannot be edited leaves all of them as they were.
type Project struct {
	top   string
	edits []*edit
}

// An edit is one file, as it is and as it will be.
type edit struct {
	name       string // from the top, as the harness knows it
	path       string // with links followed
	bom        string
	old, new   string
	executable bool
}

// An Outcome is what becomes of a file.
type Outcome string

// The outcomes.
const (
	Created Outcome = "created"
	Updated Outcome = "updated"
	Current Outcome = "current"
	Removed Outcome = "removed"
)

// A Change is the outcome for one file.
type Change struct {
	Path    string  `json:"path"`
	Outcome Outcome `json:"outcome"`
}

// Open returns the project whose top is dir.
func Open(dir string) (*Project, error) {
	switch info, err := os.Stat(dir); {
	case errors.Is(err, fs.ErrNotExist) || err == nil && !info.IsDir():
		return nil, rules.Refuse(rules.Layout, "there is no folder %s", dir)
	case err != nil:
		return nil, err
	}
	top, err := filepath.Abs(dir)
	if err == nil {
		top, err = filepath.EvalSymlinks(top)
	}
	return &Project{top: top}, err
}

func (p *Project) has(name string) bool {
	_, err := os.Stat(filepath.Join(p.top, name))
	return err == nil
}

// resolveLinks resolves the symbolic links in a path whose end need not exist yet.
// It follows at most links dangling ones.
func resolveLinks(path string, links int) (string, error) {
	target, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return target, err
	}
	dir, err := resolveLinks(filepath.Dir(path), links)
	if err != nil {
		return "", err
	}
	link, err := os.Readlink(path)
	switch {
	case err != nil: // it is simply missing
		return filepath.Join(dir, filepath.Base(path)), nil
	case !filepath.IsAbs(link):
		link = filepath.Join(dir, link)
	}
	if links == 0 {
		return "", errors.New("its links go round in a circle")
	}
	return resolveLinks(link, links-1)
}

// locate returns the name that a file has in this project, and where it really is.
func (p *Project) locate(name string) (found, path string, err error) {
	if name == opencodeConfig && !p.has(name) && p.has(name+"c") {
		name += "c" // opencode.jsonc
	}
	if path, err = resolveLinks(filepath.Join(p.top, name), maxLinks); errors.Is(err, syscall.ENOTDIR) {
		return name, "", errors.New("one of the folders in its path is a file; move that away, or into a folder of the same name")
	} else if err != nil {
		return name, "", err
	}
	rel, err := filepath.Rel(p.top, path)
	if err != nil || !filepath.IsLocal(rel) || strings.HasPrefix(filepath.ToSlash(rel), ".git/") {
		return name, "", errors.New("it links to " + path + ", which is not among the project's files")
	}
	return name, path, nil
}

// file returns the edit of a file. Names that link to one file share an edit.
func (p *Project) file(name string) (*edit, error) {
	name, path, err := p.locate(name)
	if err != nil {
		return nil, cannotEdit(name, err)
	}
	if i := slices.IndexFunc(p.edits, func(e *edit) bool { return e.path == path }); i >= 0 {
		return p.edits[i], nil
	}
	text, err := readText(path)
	if err != nil {
		return nil, cannotEdit(name, err)
	}
	e := &edit{name: name, path: path, old: strings.TrimPrefix(text, byteOrderMark)}
	e.bom, e.new = strings.TrimSuffix(text, e.old), e.old
	p.edits = append(p.edits, e)
	return e, nil
}

func cannotEdit(name string, reason error) error {
	return rules.Refuse(rules.Layout, "cannot edit %s, so no file was changed: %v", name, reason)
}

func readText(path string) (string, error) {
	f, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxFile+1))
	switch {
	case len(data) > maxFile:
		return "", errors.New("it is larger than 1 MB")
	case slices.Contains(data, 0):
		return "", errors.New("it is UTF-16 or no text at all; save it as UTF-8")
	}
	return string(data), err
}

// apply edits the file of each part with step, which is part.add or part.remove.
func (p *Project) apply(step func(part, string) (string, error), parts ...part) error {
	for _, part := range parts {
		e, err := p.file(part.file())
		if err != nil {
			return err
		}
		if e.new, err = step(part, e.new); err != nil {
			return cannotEdit(e.name, err)
		}
		if own, ok := part.(ownFile); ok && e.new == own.text {
			e.bom, e.executable = "", own.executable
		}
	}
	return nil
}

func (e *edit) outcome() Outcome {
	switch {
	case e.new == e.old:
		return Current
	case e.old == "":
		return Created
	case e.new == "":
		return Removed
	}
	return Updated
}

// Changes says what Save will do, leaving out files that neither exist nor will.
func (p *Project) Changes() []Change {
	changes := []Change{}
	for _, e := range p.edits {
		if e.old != "" || e.new != "" {
			changes = append(changes, Change{e.name, e.outcome()})
		}
	}
	return changes
}

// Save writes the edits. AGENTS.md, which says what is set up, is read first and
// so is written last: after a failure, the same command finishes the work.
func (p *Project) Save() error {
	for _, e := range slices.Backward(p.edits) {
		var err error
		switch e.outcome() {
		case Created, Updated:
			err = e.write()
		case Removed:
			err = p.delete(e.path)
		}
		if err == nil && e.executable && e.new != "" { // even if current: a checkout can lose the bit
			err = os.Chmod(e.path, 0o755)
		}
		if err != nil {
			return rules.Refuse(rules.Layout, "cannot write %s: %v", e.name, err).Try("put that right, and run the same command again")
		}
	}
	return nil
}

// write keeps the file's permissions, since settings may hold credentials.
func (e *edit) write() error {
	before, statErr := os.Stat(e.path)
	if err := lab.Replace(e.path, []byte(e.bom+e.new)); err != nil || statErr != nil {
		return err
	}
	return os.Chmod(e.path, before.Mode().Perm())
}

// delete removes a file, and the folders that this leaves empty.
func (p *Project) delete(path string) error {
	err := os.Remove(path)
	for dir := filepath.Dir(path); dir != p.top && os.Remove(dir) == nil; {
		dir = filepath.Dir(dir)
	}
	return err
}
