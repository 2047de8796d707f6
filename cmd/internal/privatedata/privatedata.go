// Package privatedata remembers which data is private, and tells whether a run reads it.
//
// The mark is kept in the study's record, for other clones, and in the clone, for
// its other studies. Nothing shows which files a command opens, so the test errs on
// the side of privacy: it is enough that the command or its script names the file.
package privatedata

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/memo"
	"claimset/git-claimset/record"
	"claimset/refs"
)

// listPath returns the file that lists the clone's private data, or "" outside git.
func listPath(p *refs.Place) string {
	if p.Code == nil {
		return ""
	}
	return filepath.Join(p.Code.CommonDir, "claimset-private-data.json")
}

func inClone(p *refs.Place) (marked []event.File, err error) {
	data, err := os.ReadFile(listPath(p))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err == nil {
		err = canon.Read(data, &marked)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot tell which data is private: %s: %w", listPath(p), err)
	}
	return marked, nil
}

// Remember marks data as private for every study of this clone.
func Remember(p *refs.Place, data event.File) error {
	marked, err := inClone(p)
	if err != nil || listPath(p) == "" || slices.Contains(marked, data) {
		return err
	}
	return lab.Replace(listPath(p), canon.Marshal(append(marked, data)).Indented(1))
}

// ReadBy returns the path of private data that a run declares or names, or "".
func ReadBy(p *refs.Place, view *record.Record, run *event.Run) (string, error) {
	marked, err := inClone(p)
	marked = append(marked, view.PrivateData()...)
	if err != nil || len(marked) == 0 {
		return "", err
	}
	texts := slices.Concat(run.Command, scripts(run.Command), []string{string(canon.Marshal(run.Parameters))})
	for _, private := range marked {
		declares := func(data event.File) bool {
			a, b := path.Clean(data.Path), path.Clean(private.Path)
			return data.Hash == private.Hash || record.Under(a, b) || record.Under(b, a)
		}
		name := regexp.MustCompile(`(^|[^\w.-])` + regexp.QuoteMeta(path.Base(filepath.ToSlash(private.Path))) + `($|[^\w-])`)
		if slices.ContainsFunc(run.Data, declares) || slices.ContainsFunc(texts, name.MatchString) {
			return private.Path, nil
		}
	}
	return "", nil
}

// maxScript is the size of the largest file that is searched for a name.
const maxScript = 1 << 20

var shellWord = memo.Regexp(`[^\s'"=;&|<>()]+`)

// scripts returns the contents of the small files that a command names, also within
// the text of sh -c.
func scripts(command []string) (texts []string) {
	for _, argument := range command {
		for _, word := range append(shellWord().FindAllString(argument, -1), argument) {
			if info, err := os.Stat(word); err != nil || !info.Mode().IsRegular() || info.Size() > maxScript {
				continue
			}
			if data, err := os.ReadFile(word); err == nil { // the command could not read it either
				texts = append(texts, string(data))
			}
		}
	}
	return texts
}

// IsCommitted reports whether the code's current commit has this file or folder.
func IsCommitted(p *refs.Place, data event.File) bool {
	if p.Code == nil || p.Study == nil {
		return false
	}
	file := data.Path
	if !filepath.IsAbs(file) {
		file = filepath.Join(p.Code.Top, file)
	}
	inCode, inside := refs.Within(p.Code.Top, file)
	head, err := p.Code.Resolve("HEAD")
	if !inside || err != nil || head == "" {
		return false
	}
	entry, err := p.Code.EntryAt(head, filepath.ToSlash(inCode))
	return err == nil && entry.ID != ""
}

// InCode returns the path of private data that the code's current commit has, or "".
func InCode(p *refs.Place, view *record.Record) (string, error) {
	marked, err := inClone(p)
	for _, data := range append(marked, view.PrivateData()...) {
		if IsCommitted(p, data) {
			return data.Path, err
		}
	}
	return "", err
}

// Mark records data as private, unless the record says so already.
func Mark(tx *lab.Tx, by event.ID, data []event.File) error {
	for _, file := range data {
		if slices.Contains(tx.ViewOf(by).PrivateData(), file) {
			continue
		}
		if _, err := tx.Append(lab.Draft{By: by, Body: record.MarkPrivate(file)}); err != nil {
			return err
		}
	}
	return nil
}
