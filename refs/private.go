package refs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
)

// privateCopy is where the private files have a copy that survives the checkout.
func (s *Study) privateCopy(file string) string { return s.lab.StatePath(filepath.FromSlash(file)) }

func (s *Study) restorePrivate() error {
	state := os.DirFS(s.lab.State)
	err := fs.WalkDir(state, record.PrivateDir, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		path, err := s.lab.PrivatePath(strings.TrimPrefix(file, record.PrivateDir+"/"))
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

// restoreCleaned brings the private files back after git clean -x in the
// study's checkout, which takes their .gitignore with them.
func (s *Study) restoreCleaned() error {
	if _, err := os.Stat(s.lab.Path(record.PrivateDir + "/.gitignore")); err == nil {
		return nil
	}
	if copies, _ := os.ReadDir(s.privateCopy(record.PrivateDir)); len(copies) > 0 {
		s.lab.Say(lab.Info, "restoring lab/private from its copy in %s", s.lab.State)
		_, err := s.lab.PrivatePath("")
		return errors.Join(err, s.restorePrivate())
	}
	return nil
}
