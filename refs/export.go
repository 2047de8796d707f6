package refs

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/export"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/verify"
)

// nearest returns path, or its closest ancestor that exists. Symbolic links can be
// resolved only in a path that exists.
func nearest(path string) string {
	for {
		if _, err := os.Stat(path); err == nil || filepath.Dir(path) == path {
			return path
		}
		path = filepath.Dir(path)
	}
}

// Export drafts a claimset from a verified lab. It fills in the options that come
// from git and from the lab's folder.
func (p *Place) Export(verified *verify.Report, o export.Options) (*export.Export, error) {
	config, err := lab.ReadConfig(p.FS())
	if err != nil {
		return nil, err
	}
	log, err := fs.ReadFile(p.FS(), record.MainLogPath)
	if err != nil {
		return nil, err
	}
	if o.Attempts, err = p.Keeper.Attempts(); err != nil {
		return nil, err
	}
	o.LogHash, o.Desk, o.Code, o.LabPath = canon.Sum(log), config.Desk(), p.Code, filepath.Base(p.Dir)
	if p.Code != nil && config.Record == nil {
		if path, inCode := Within(p.Code.Top, p.Dir); inCode {
			o.LabPath = path
		}
	}
	x, err := export.Build(verified, o)
	if err == nil && !bytes.HasSuffix(bytes.TrimSpace(log), bytes.TrimSpace([]byte(verified.Record.Head().Line))) {
		return nil, rules.Refuse(export.Rule, "the record grew while it was being exported").Try("run the command again")
	}
	return x, err
}

// SaveExport writes a draft and its files into dir, by default the study's folder,
// and returns their paths with the draft first. In a study's checkout it also
// commits and pushes them. It replaces existing files only if force is set.
func (p *Place) SaveExport(x *export.Export, dir string, force bool) ([]string, error) {
	dir = cmp.Or(dir, filepath.Dir(p.Dir))
	var paths []string
	var changed canon.Map[[]byte]
	for i, file := range append(canon.Map[[]byte]{{Key: x.File, Value: x.Draft.Bytes()}}, x.Files...) {
		path := filepath.Join(dir, filepath.FromSlash(file.Key))
		paths = append(paths, path)
		if _, inside := Within(p.Dir, nearest(path)); inside {
			return nil, rules.Refuse(export.Rule, "%s is inside the lab, which holds only the record", path).Try("name another file with -o")
		}
		old, err := os.ReadFile(path)
		same := err == nil && bytes.Equal(old, file.Value)
		switch {
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			return nil, err
		case err == nil && !force && (i == 0 || !same):
			return nil, rules.Refuse(export.Rule, "%s exists, and may hold your work", path).
				Try("--check compares a claimset with the record, -o writes elsewhere, and --force replaces it")
		case !same:
			changed.Set(path, file.Value)
		}
	}
	if p.DryRun {
		return paths, nil
	}
	if p.Study != nil {
		if _, inStudy := Within(p.Study.Dir, nearest(dir)); inStudy {
			return paths, p.commitPapers(changed)
		}
	}
	for _, file := range changed {
		if err := lab.Replace(file.Key, file.Value); err != nil {
			return nil, err
		}
	}
	return paths, nil
}

// commitPapers writes files of the study's folder as one change. Edits that it
// would replace are committed first, so that the branch's history keeps them.
func (p *Place) commitPapers(files canon.Map[[]byte]) error {
	if err := p.Study.CommitPapers(); err != nil {
		return err
	}
	_, err := p.Write(func(tx *lab.Tx) error {
		for _, file := range files {
			known := nearest(file.Key)
			above, _ := Within(p.Study.Dir, known)
			below, err := filepath.Rel(known, file.Key)
			if err != nil {
				return err
			}
			tx.Put("../"+above+"/"+filepath.ToSlash(below), file.Value)
		}
		return nil
	})
	return err
}
