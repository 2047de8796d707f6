package provenance

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"claimset/git-claimset/lab"
	"claimset/git-claimset/runner"
	"claimset/refs/git"
)

// Cells on a cluster run from a copy of the code, so that edits to the checkout
// while they queue cannot reach them. Everything else, such as ignored data and
// environments, is linked into the copy, so that relative paths work as usual.

const (
	copyDir  = "code"
	copyList = "code.json"
	// pythonCache holds compiled modules, which must come from the copy's own sources.
	pythonCache = "__pycache__"
	// parentsMirrored is how far above the checkout a path such as ../data still
	// works, unless a folder there has more than maxLinks entries.
	parentsMirrored = 2
	maxLinks        = 1000
)

// codeCopy is the content of copyList.
type codeCopy struct {
	Root  string            // the folder that the copy stands for
	Files map[string]string // the content of each copied file, by its path from Root
}

func (w *Watch) copyRoot() string {
	root := w.Top
	for range parentsMirrored {
		if entries, err := os.ReadDir(filepath.Dir(root)); err != nil || len(entries) > maxLinks {
			break
		}
		root = filepath.Dir(root)
	}
	return root
}

// CopyCode copies the code into the run's work folder. It returns the folder there
// that the run starts in, and the command with its paths into the checkout redirected.
func (w *Watch) CopyCode(s *runner.Session, command []string) (dir string, redirected []string, err error) {
	if w.Commit == "" {
		s.Say(lab.Warning, "the code is not in git, so the cells run whatever is in %s when they start", w.Dir)
		return w.Dir, command, nil
	}
	files, err := w.codeFiles()
	if err != nil {
		return "", nil, err
	}
	c, to := codeCopy{w.copyRoot(), map[string]string{}}, filepath.Join(s.WorkDir, copyDir)
	inCopy := func(path string) string { return filepath.Join(to, strings.TrimPrefix(path, c.Root)) }
	if err := errors.Join(os.RemoveAll(to), os.MkdirAll(inCopy(w.Dir), 0o777)); err != nil {
		return "", nil, err
	}
	for _, file := range files {
		from := w.abs(file)
		rel, err := filepath.Rel(c.Root, from)
		if err != nil || !filepath.IsLocal(rel) {
			continue
		}
		if copied, err := copyFile(from, inCopy(from)); err != nil {
			return "", nil, err
		} else if copied {
			c.Files[rel] = contentOf(inCopy(from))
		}
	}
	if err := linkRest(c.Root, to); err != nil {
		return "", nil, err
	}
	list, err := json.Marshal(c)
	if err == nil {
		err = lab.ReplaceDurably(filepath.Join(s.WorkDir, copyList), string(list))
	}
	w.inspectCode(s) // for an edit just before the copy was made
	for _, word := range command {
		// A results file stays where it is, since that is where it is read.
		if !slices.ContainsFunc(w.ResultFiles, func(file string) bool {
			return strings.Contains(word, filepath.Dir(file)+"/") && filepath.Ext(word) == filepath.Ext(file)
		}) {
			word = strings.ReplaceAll(word, w.Top+"/", inCopy(w.Top)+"/")
		}
		redirected = append(redirected, word)
	}
	return inCopy(w.Dir), redirected, err
}

// codeFiles returns the files of the run's commit, and the others that it watches.
func (w *Watch) codeFiles() ([]string, error) {
	tree, err := w.place.Code.FS(git.OID(w.Commit), "")
	if err != nil {
		return nil, err
	}
	files := slices.Collect(maps.Keys(w.Contents))
	err = fs.WalkDir(tree, ".", func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, file)
		}
		return err
	})
	return slices.DeleteFunc(files, w.isResultFile), err
}

// copyFile copies a regular file, unless it is too large to be code.
func copyFile(from, to string) (copied bool, err error) {
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) || err == nil && (!info.Mode().IsRegular() || info.Size() > maxHashed) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	data, err := os.ReadFile(from)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(to), 0o777)
	}
	if err == nil {
		err = os.WriteFile(to, data, info.Mode().Perm()|0o200)
	}
	return err == nil, err
}

// linkRest links whatever a folder has and its copy lacks, and so on for the
// subfolders that both have.
func linkRest(from, to string) error {
	entries, err := os.ReadDir(from)
	for _, entry := range entries {
		source, target := filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())
		switch copied, missing := os.Lstat(target); {
		case entry.Name() == ".git" || entry.Name() == pythonCache:
		case missing != nil:
			err = errors.Join(err, os.Symlink(source, target))
		case copied.IsDir():
			err = errors.Join(err, linkRest(source, target))
		}
	}
	return err
}

// inspectCopy notes edits to the copy of the code. Files that the cells made there
// are moved to the checkout, where a local run would have left them.
func (w *Watch) inspectCopy(s *runner.Session) {
	var c codeCopy
	list, err := os.ReadFile(filepath.Join(s.WorkDir, copyList))
	if errors.Is(err, fs.ErrNotExist) {
		return
	} else if err == nil {
		err = json.Unmarshal(list, &c)
	}
	var changed []string
	root := filepath.Join(s.WorkDir, copyDir)
	for file, content := range c.Files {
		if contentOf(filepath.Join(root, file)) != content {
			changed = append(changed, w.recorded(filepath.Join(c.Root, file)))
		}
	}
	w.noteCodeChanged(s, changed)
	if err == nil {
		err = w.moveNewFiles(s, root, c)
	}
	if err != nil {
		s.Say(lab.Warning, "files that the cells wrote beside the code may be lost: %v", err)
	}
}

func (w *Watch) moveNewFiles(s *runner.Session, root string, c codeCopy) error {
	aside := sync.OnceValues(func() (string, error) {
		dir, err := w.place.Aside("written-by-cells")
		if err == nil {
			s.Say(lab.Warning, "the cells wrote files whose names are taken in the checkout; they go to %s", dir)
		}
		return dir, err
	})
	return fs.WalkDir(os.DirFS(root), ".", func(file string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == pythonCache {
			return fs.SkipDir
		}
		from := filepath.Join(root, file)
		if content, copied := c.Files[filepath.FromSlash(file)]; err != nil || !entry.Type().IsRegular() || copied && contentOf(from) == content {
			return err
		}
		to := filepath.Join(c.Root, file)
		if exists(to) {
			dir, err := aside()
			if err != nil {
				return err
			}
			to = filepath.Join(dir, file)
		}
		return lab.Rename(from, to)
	})
}
