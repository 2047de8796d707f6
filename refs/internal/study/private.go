package study

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/refs/internal/layout"
)

// PrivateCopy returns the path of a private file's backup, which survives deletion
// of the checkout.
func (s *Study) PrivateCopy(file string) string { return s.Lab.StatePath(filepath.FromSlash(file)) }

func (s *Study) restorePrivate() error {
	state := os.DirFS(s.Lab.State)
	err := fs.WalkDir(state, record.PrivateDir, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		path, err := s.Lab.PrivatePath(strings.TrimPrefix(file, record.PrivateDir+"/"))
		if _, absent := os.Lstat(path); err != nil || absent == nil {
			return err
		}
		data, err := fs.ReadFile(state, file)
		if err != nil {
			return err
		}
		return lab.Replace(path, data)
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// restoreCleaned restores the private files after git clean -x in the study's
// checkout. A missing lab/private/.gitignore shows that this happened.
func (s *Study) restoreCleaned() error {
	if _, err := os.Stat(s.Lab.Path(record.PrivateDir + "/.gitignore")); err == nil {
		return nil
	}
	if copies, err := layout.ReadDir(s.PrivateCopy(record.PrivateDir)); err != nil {
		return err
	} else if len(copies) > 0 {
		s.Lab.Say(lab.Info, "restoring lab/private from its copy in %s", s.Lab.State)
		_, err := s.Lab.PrivatePath("")
		return errors.Join(err, s.restorePrivate())
	}
	return nil
}
