package collect

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/datafile"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/fsutil"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/secret"
)

// These folders of a run or cell hold the copies of its outputs and its configuration.
const outputsDir, configDir = "outputs", "config"

// maxConfig is the most bytes of parameters that a configuration may give, since
// they become part of the run's line in the log.
const maxConfig = 100_000

var errNotWritten = errors.New("the command did not write it")

// keepOutputs copies the files that the command wrote. One that was there before
// and has not changed is not the command's output.
func keepOutputs(s snapshot, dir string) error {
	files, unchanged, err := s.written()
	switch {
	case len(files) > 0 || err != nil:
	case unchanged > 0:
		err = errors.New("it was there before, and the command did not write it")
	default:
		err = errNotWritten
	}
	for _, file := range files {
		err = errors.Join(err, copyFile(file, unusedPath(dir, outputsDir, file)))
	}
	return err
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	copied, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	if err = errors.Join(err, copied.Close()); err != nil {
		return errors.Join(err, os.Remove(to)) // a part of the file would pass for the whole
	}
	return nil
}

// keepConfig reads and copies the one file that the command wrote. A file that is
// named without a pattern counts even if it is unchanged, unless the command failed:
// it may then be left over from an earlier run.
func keepConfig(s snapshot, dir string, succeeded bool, log Logger) (canon.Object, error) {
	files, _, err := s.written()
	switch _, isNamed := s.files[s.pattern]; {
	case err != nil:
		return nil, err
	case len(files) == 0 && isNamed && succeeded:
		files = []string{s.pattern}
	case len(files) == 0:
		return nil, errNotWritten
	case len(files) > 1:
		return nil, fmt.Errorf("the command wrote several files that match: %s", event.Join(prose.Abridge(files), ", "))
	}
	data, err := datafile.Load(files[0])
	if err != nil {
		return nil, err
	}
	if err := fsutil.Replace(unusedPath(dir, configDir, filepath.Base(files[0])), data); err != nil {
		return nil, err
	}
	values, err := datafile.Keys(files[0], data)
	if err != nil {
		return nil, err
	}
	if len(canon.Marshal(values)) > maxConfig {
		return nil, fmt.Errorf("its values take more than the limit of %d kB", maxConfig/1000)
	}
	for i, e := range values {
		if !e.Value.Finite() { // the record's JSON has no infinity
			values[i].Value = canon.Text(e.Value.String())
		}
	}
	return slices.DeleteFunc(values, func(e canon.Entry[canon.Value]) bool {
		found := cmp.Or(secret.FindInFile(string(canon.Marshal(canon.Object{e}))), secret.Find("--"+e.Key+"="+e.Value.String()))
		if found != "" {
			log.Warn(fmt.Sprintf("the configuration's %q is not recorded: it holds what looks like %s", secret.Mask(e.Key), found))
		}
		return found != ""
	}), nil
}
