package runner

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"claimset/git-claimset/internal/fsutil"
	"claimset/git-claimset/lab"
)

// A capture copies a stream to a file and to the user. If one of them fails, the
// other continues.
type capture struct {
	file *os.File
	err  error // the first from writing the file
	show io.Writer
}

func (s *Session) capture(name string, show io.Writer) (io.Writer, error) {
	file, err := os.OpenFile(filepath.Join(s.Dir, name), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return nil, err
	}
	c := &capture{file: file, show: show}
	s.captures = append(s.captures, c)
	return c, nil
}

func (c *capture) Write(p []byte) (int, error) {
	c.save(p)
	if c.show != nil {
		if _, err := c.show.Write(p); err != nil {
			c.show = nil
		}
	}
	return len(p), nil
}

func (c *capture) save(p []byte) {
	if c.err == nil {
		_, c.err = c.file.Write(p)
	}
}

// restore recreates the file if the command deleted it, for example by emptying
// its output folder. A file that replaced it is renamed to NAME.own.
func (c *capture) restore() error {
	path := c.file.Name()
	own, err := c.file.Stat()
	if found, _ := os.Lstat(path); err != nil || os.SameFile(own, found) {
		return err
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), fsutil.Rename(path, path+".own")); err != nil {
		return err
	}
	return writeNew(path, func(w io.Writer) error {
		_, err := io.Copy(w, io.NewSectionReader(c.file, 0, own.Size()))
		return err
	})
}

func (s *Session) closeOutput() {
	for _, c := range s.captures {
		if err := errors.Join(c.err, c.restore(), c.file.Close()); err != nil {
			s.runner.Lab.Say(lab.Warning, "%s may be incomplete: %v", filepath.Base(c.file.Name()), err)
		}
	}
}

// Unshown returns writers that add to the run's saved output without displaying it.
func (s *Session) Unshown() (stdout, stderr io.Writer) {
	return unshown{s.captures[0]}, unshown{s.captures[1]}
}

type unshown struct{ *capture }

func (u unshown) Write(p []byte) (int, error) {
	u.save(p)
	return len(p), nil
}

// ClearOutput empties the run's saved output, so that work that is resumed can
// write it again from its cells.
func (s *Session) ClearOutput() error {
	for _, c := range s.captures {
		if err := c.file.Truncate(0); err != nil {
			return err
		}
	}
	return nil
}
