package refs

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/refs/git"
)

// Uncommitted returns the changes to the code's tracked files, as a patch.
func (c *Checkout) Uncommitted() (string, error) {
	return c.Patch(":(exclude,top)"+Folder, ":(exclude,top,literal)"+c.RecordFolder())
}

// A Scene is a temporary checkout, as it was when a run was made.
type Scene struct {
	// Dir is the folder that the run was started in.
	Dir string
	// Patch holds the changes that were not committed, if there were any.
	Patch  []byte
	Remove func()
}

// Recreate checks out a run's code, and finds its data.
func (p *Place) Recreate(id event.ID, run *event.Run) (*Scene, error) {
	commit := git.OID(run.CodeVersion)
	if p.Code == nil || !commit.Valid() {
		return nil, rules.Refuse(rules.Record, "reproducing %s needs its code commit, and the repository that holds it", id)
	}
	if found, err := p.Code.Resolve(string(commit)); found == "" {
		return nil, errors.Join(err, rules.Refuse(rules.Record, "this clone lacks the commit %s that %s ran, which was not kept with the study", commit.Short(), id).
			Try("fetch it from whoever made the run"))
	}
	code, remove, err := p.Code.Scratch(commit)
	if err != nil {
		return nil, err
	}
	scene := &Scene{Remove: remove}
	if err := p.furnish(scene, code, id, run); err != nil {
		remove()
		return nil, err
	}
	return scene, nil
}

func (p *Place) furnish(scene *Scene, code *git.Repo, id event.ID, run *event.Run) error {
	root, err := os.OpenRoot(code.Top) // the paths come from the record
	if err != nil {
		return err
	}
	defer root.Close()
	if patch := run.Output(event.PatchFile); patch != nil {
		scene.Patch, err = fs.ReadFile(p.FS(), record.RunDir(id)+"/"+patch.Path)
		if err != nil || canon.Sum(scene.Patch) != patch.Hash {
			return rules.Refuse("L13", "the uncommitted changes that %s ran with are not in this checkout as they were recorded", id).Try("git claimset verify")
		}
		if err := code.Apply(string(scene.Patch)); err != nil {
			return err
		}
	}
	if run.IsDirty() {
		p.Say(lab.Warning, "%s ran from a checkout with uncommitted changes; of files that git did not track, only its declared data can be brought back", id)
	}
	for _, file := range run.Data {
		if err := p.provide(root, file); err != nil {
			return err
		}
	}
	dir := path.Clean(run.Directory())
	scene.Dir = filepath.Join(code.Top, filepath.FromSlash(dir))
	return root.MkdirAll(dir, 0o777)
}

// provide makes sure that a data file is in the scene. One that the commit lacks
// is linked from the user's own checkout.
func (p *Place) provide(scene *os.Root, file event.File) error {
	holds := func(path string) bool {
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() {
			return false
		}
		hash, err := lab.HashPath(path)
		return err == nil && hash == file.Hash
	}
	name := filepath.FromSlash(file.Path)
	own, there := name, name
	if !filepath.IsAbs(name) {
		own, there = filepath.Join(p.Code.Top, name), filepath.Join(scene.Name(), name)
	}
	switch {
	case holds(there):
		return nil
	case !holds(own):
		return rules.Refuse(rules.Record, "the data file %s is missing, or is not the one that the run used", file.Path).
			Try("put the file with the hash %s at %s", file.Hash, own)
	case !filepath.IsLocal(name):
		return rules.Refuse(rules.Record, "the data file %s lies outside the project, where a temporary checkout cannot reach it", file.Path)
	}
	_ = scene.Remove(name) // the commit's other version, if it has one
	return errors.Join(scene.MkdirAll(filepath.Dir(name), 0o777), scene.Symlink(own, name))
}
