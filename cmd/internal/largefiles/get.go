package largefiles

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/refs"
)

// Get makes sure that this checkout has some outputs of one run. It returns those
// that it has checked, even if others fail.
func Get(p *refs.Place, logs *record.Logs, outputs []Output) (got []Output, err error) {
	var absent []Output
	for _, o := range outputs {
		if !o.Here(p) && !o.Stored(p) {
			absent = append(absent, o)
		} else if failure := o.get(p); failure != nil {
			err = errors.Join(err, failure)
		} else {
			got = append(got, o)
		}
	}
	return got, errors.Join(err, refuseAbsent(p, logs, absent))
}

// get fetches the output into its run's folder unless it is there, and checks its hash.
func (o Output) get(p *refs.Place) error {
	if o.Here(p) {
		return o.check(p.Path(o.Path))
	}
	remote, err := remoteOf(p)
	if err != nil {
		return err
	}
	p.Say(lab.Info, "fetching %q (%s) from Git LFS", o.Path, prose.Megabytes(o.Size))
	temp := p.StatePath(lab.CacheDir, "download-"+lab.Nonce())
	if err = o.download(p, remote, temp); err == nil {
		err = o.check(temp)
	}
	if err == nil {
		err = o.moveIntoPlace(p, temp)
	}
	return errors.Join(err, os.RemoveAll(temp))
}

func (o Output) download(p *refs.Place, remote, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	f, err := os.Create(to)
	if err != nil {
		return err
	}
	return errors.Join(p.Code.DownloadLFS(remote, o.object(), f), f.Close())
}

func (o Output) check(path string) error {
	hash, err := lab.HashPath(path)
	if err == nil && hash != o.Hash {
		return rules.Refuse(rules.L13, "%q does not have the hash that %s recorded", o.Path, o.Run)
	}
	return err
}

// moveIntoPlace does not follow a link that the study's branch may have on the way.
func (o Output) moveIntoPlace(p *refs.Place, temp string) error {
	root, err := os.OpenRoot(p.Dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(filepath.Dir(filepath.FromSlash(o.Path)), 0o777); err != nil {
		return fmt.Errorf("%q cannot be put in its run's folder: %w", o.Path, err)
	}
	if err := p.IgnoreInStudy(o.Path); err != nil {
		return err
	}
	return os.Rename(temp, p.Path(o.Path))
}

// GetByHash fetches the stored outputs that have one of these hashes and are not here.
func GetByHash(p *refs.Place, logs *record.Logs, hashes []canon.Hash) error {
	outputs, err := List(p, logs)
	for _, o := range outputs {
		if slices.Contains(hashes, o.Hash) && o.Stored(p) && !o.Here(p) {
			err = errors.Join(err, o.get(p))
		}
	}
	return err
}
