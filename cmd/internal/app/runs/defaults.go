package runs

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"claimset/cmd/internal/app"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/datafile"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/refs/git"
)

// DefaultsFile holds a project's options for run.
const DefaultsFile = ".claimset.toml"

// Defaults are the options in a project's DefaultsFile.
type Defaults struct {
	Path string
	// Options holds the values of each flag, by the flag's name.
	Options canon.Map[[]string]
}

// ReadDefaults reads the nearest DefaultsFile, from the working directory up to the
// top of the checkout. Without one, there are no options.
func ReadDefaults(s *app.Session) (d Defaults, err error) {
	place, err := s.Open()
	if err != nil {
		return d, err
	}
	dir, err := os.Getwd()
	if err != nil {
		return d, err
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return d, err
	}
	for {
		d.Path = filepath.Join(dir, DefaultsFile)
		data, err := datafile.Load(d.Path)
		if d.Path = app.ShortPath(d.Path); err == nil {
			d.Options, err = parseDefaults(data)
		}
		switch {
		case err == nil:
			return d, nil
		case !errors.Is(err, fs.ErrNotExist):
			return d, app.Usagef("%s cannot be read: %v", d.Path, err).Try("correct it, or give --no-defaults")
		case place.Code == nil || place.Code.Top == "" || git.SameFile(dir, place.Code.Top) || dir == filepath.Dir(dir):
			return Defaults{}, nil
		}
		dir = filepath.Dir(dir)
	}
}

func parseDefaults(data []byte) (options canon.Map[[]string], err error) {
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, nil
	}
	keys, err := datafile.Keys(DefaultsFile, data)
	for _, e := range keys {
		flag, name, isPair := strings.Cut(strings.TrimPrefix(e.Key, "run."), ".")
		flag = strings.ReplaceAll(strings.ToLower(flag), "_", "-")
		values := options.Get(flag)
		switch {
		case isPair && flag != "param":
			return nil, fmt.Errorf("%s is not an option of run", e.Key)
		case isPair: // as JSON, so that text stays text
			values = append(values, name+"="+string(e.Value))
		case e.Value.Kind() == canon.KindList:
			for item := range e.Value.Items() {
				values = append(values, item.String())
			}
		default:
			values = append(values, e.Value.String())
		}
		options.Set(flag, values)
	}
	return options, err
}

// FixesCommand reports whether id names a plan that has fixed its command.
func FixesCommand(s *app.Session, id event.ID) (bool, error) {
	if id == "" {
		return false, nil
	}
	_, view, err := s.Load()
	if err != nil {
		return false, err
	}
	t := view.Test(id)
	return t != nil && record.ExtrasOf(t.Plan).Command != "", nil
}
