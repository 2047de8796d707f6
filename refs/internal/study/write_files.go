package study

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"claimset/git-claimset/lab"
	"claimset/refs/git"
	"claimset/refs/internal/checkout"
	"claimset/refs/internal/layout"
)

// WriteFiles makes the checkout hold the new side of each difference, byte for
// byte: git's own checkout would apply the user's filters and line endings.
func (s *Study) WriteFiles(differences []git.Difference) error {
	if err := os.MkdirAll(s.Dir, 0o777); err != nil {
		return err
	}
	root, err := os.OpenRoot(s.Dir) // the paths come from a remote
	if err != nil {
		return err
	}
	defer root.Close()
	for _, d := range differences {
		if !git.SafePath(d.Path) {
			return fmt.Errorf("%s holds the path %q, which cannot be checked out safely", s.Branch(), d.Path)
		}
		if d.New.ID == "" {
			if err := root.Remove(d.Path); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			for dir := path.Dir(d.Path); dir != "." && root.Remove(dir) == nil; { // if it is empty now
				dir = path.Dir(dir)
			}
		}
	}
	s.Code.Prefetch(newBlobs(differences))
	for _, d := range differences {
		if !hasNewBlob(d) {
			continue
		}
		if err := errors.Join(s.writeFile(root, d.Path, d.New), s.OverrideAttributes(d.Path)); err != nil {
			return err
		}
	}
	return nil
}

func hasNewBlob(d git.Difference) bool { return d.New.ID != "" && d.New.Mode != git.Gitlink }

func newBlobs(differences []git.Difference) (blobs []git.OID) {
	for _, d := range differences {
		if hasNewBlob(d) {
			blobs = append(blobs, d.New.ID)
		}
	}
	return blobs
}

func (s *Study) writeFile(root *os.Root, file string, entry git.Entry) error {
	data, err := s.Code.Blob(entry.ID)
	if err != nil {
		return err
	}
	if _, grows := layout.AppendOnly(file); grows { // git claimset protect allows only appending
		if held, err := root.ReadFile(file); err == nil && len(held) <= len(data) && string(held) == string(data[:len(held)]) {
			return lab.AppendTo(s.Path(file), string(data[len(held):]))
		}
	}
	if err := root.MkdirAll(path.Dir(file), 0o777); err != nil {
		return err
	}
	temp := path.Join(path.Dir(file), lab.TempPrefix+lab.Nonce())
	switch _, inRun := layout.RunFolder(file); {
	case entry.Mode == git.Symlink && inRun: // elsewhere a link could redirect a later write
		err = root.Symlink(string(data), temp)
	case entry.Mode == git.Executable:
		err = root.WriteFile(temp, data, 0o777)
	default:
		err = root.WriteFile(temp, data, 0o666)
	}
	if err == nil {
		err = root.Rename(temp, file)
	}
	if err != nil {
		_ = root.Remove(temp)
	}
	if _, grows := layout.AppendOnly(file); grows && errors.Is(err, fs.ErrPermission) {
		return fmt.Errorf("%w; if the file is append-only, run git claimset protect --undo, then git claimset sync, then protect it again", err)
	}
	return err
}

// OverrideAttributes stops a .gitattributes among a run's outputs from making git
// see the other outputs as modified.
func (s *Study) OverrideAttributes(file string) error {
	dir, inRun := layout.RunFolder(file)
	if !inRun || path.Base(file) != ".gitattributes" {
		return nil
	}
	_, err := checkout.AddLines(filepath.Join(s.Code.CommonDir, "info", "attributes"), checkout.IgnorePattern(dir)+"/** -text -filter -ident -working-tree-encoding")
	return err
}
