// Package largefiles stores in Git LFS the outputs that are too large for git, and
// fetches them again.
//
// Such an output is listed in lab/kept-out.jsonl like any other that git does not
// hold. Its pointer is committed separately, after the upload, so a failed upload
// cannot hold up a push and a pointer always means that the file is stored.
package largefiles

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/secret"
	"claimset/git-claimset/source"
	"claimset/refs"
	"claimset/refs/git"
)

const readme = `This study stores its large outputs in Git LFS. Each other file here is the
pointer to one, named by its SHA-256. git claimset get RUN fetches a run's files.
`

// Enabled reports whether the study stores large outputs in Git LFS.
func Enabled(p *refs.Place) bool { return has(p, record.LFSPath) }

func has(p *refs.Place, file string) bool {
	_, err := fs.Stat(p.FS(), file)
	return err == nil
}

// Enable makes the study store large outputs in Git LFS, in every clone.
func Enable(p *refs.Place) error {
	if _, err := remoteOf(p); err != nil || Enabled(p) {
		return err
	}
	if err := p.Code.CheckLFS(); err != nil {
		return err
	}
	_, err := p.Write(func(tx *lab.Tx) error {
		tx.Subject = "claimset lab: store large outputs in Git LFS"
		tx.Put(record.LFSPath, []byte(readme))
		return nil
	})
	return err
}

func remoteOf(p *refs.Place) (string, error) {
	if p.Study == nil || !p.Study.Anchors() {
		return "", rules.Refuse(rules.Layout, "Git LFS needs a study with a remote").Try("git claimset setup --study NAME --remote REMOTE")
	}
	return p.Study.Remote(), nil
}

// An Output is a file of a run that is kept out of git.
type Output struct {
	record.KeptOut
	Run event.ID
	// Name is its path within the run's folder.
	Name string
}

// List returns the outputs that are kept out of git, as far as the runs confirm them.
func List(p *refs.Place, logs *record.Logs) (outputs []Output, err error) {
	text, err := lab.ReadText(p.FS(), record.KeptOutPath)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	keptOut, err := record.ParseLines[record.KeptOut](text)
	runs := map[event.ID]*event.Event{}
	for _, log := range logs.All() {
		for _, e := range log.Events {
			if e.Type == event.TypeRun {
				runs[e.ID] = e
			}
		}
	}
	for _, k := range keptOut {
		id, name, _ := strings.Cut(strings.TrimPrefix(k.Path, record.RunsDir+"/"), "/")
		run := event.As[event.Run](runs[event.ID(id)])
		// Whoever wrote the record chose these texts, which become paths.
		if run == nil || k.Path != record.RunDir(event.ID(id))+"/"+name || !fs.ValidPath(k.Path) || !filepath.IsLocal(name) || !k.Hash.Valid() {
			continue
		}
		if output := run.Output(name); output != nil && output.Hash == k.Hash {
			outputs = append(outputs, Output{k, event.ID(id), name})
		}
	}
	return outputs, err
}

// Stored reports whether the output has been uploaded.
func (o Output) Stored(p *refs.Place) bool { return has(p, o.PointerPath()) }

// Here reports whether this checkout has the output.
func (o Output) Here(p *refs.Place) bool { return has(p, o.Path) }

func (o Output) object() git.LFSObject { return git.LFSObject{OID: o.Hash.Hex(), Size: o.Size} }

// Upload stores the large outputs of a run, or of all if run is "", that only this
// checkout has. It does nothing unless the study has turned that on. The files are
// recorded either way, so a failure is only a warning.
func Upload(p *refs.Place, run event.ID) {
	if p.DryRun || !Enabled(p) {
		return
	}
	if err := upload(p, run); err != nil {
		p.Say(lab.Alert, "large outputs are still in this checkout only: %v\ngit claimset sync tries again", err)
	}
}

func upload(p *refs.Place, run event.ID) error {
	logs, err := p.Load()
	if err != nil {
		return err
	}
	outputs, err := List(p, logs)
	if err != nil {
		return err
	}
	private, limit := source.PrivateHashes(p.FS(), logs.View("")), p.MaxFileSize()
	var stored []Output
	for _, o := range outputs {
		large := o.OverTotal || limit > 0 && o.Size > limit
		wanted := (run == "" || o.Run == run) && large && !slices.Contains(private, o.Hash) && o.Reason != record.ReadPrivateData
		if !wanted || !o.Here(p) || o.Stored(p) || slices.ContainsFunc(stored, func(s Output) bool { return s.Hash == o.Hash }) {
			continue
		}
		if why := o.whyNotShared(p); why != nil {
			p.Say(lab.Warning, "%q is not uploaded: %v", o.Path, why)
			continue
		}
		if err = o.upload(p); err != nil {
			break
		}
		stored = append(stored, o)
	}
	if len(stored) > 0 {
		err = errors.Join(err, commitPointers(p, stored))
	}
	return err
}

// whyNotShared checks what was not checked when the output was kept out for its size.
func (o Output) whyNotShared(p *refs.Place) error {
	if hash, _, err := lab.HashFile(p.FS(), o.Path); err != nil {
		return err
	} else if hash != o.Hash {
		return errors.New("it has changed since it was recorded")
	} else if p.AllowSecrets {
		return nil
	}
	f, err := os.Open(p.Path(o.Path))
	if err != nil {
		return err
	}
	defer f.Close()
	var content io.Reader = f
	if strings.HasSuffix(o.Path, event.Compressed) {
		if content, err = gzip.NewReader(f); err != nil {
			return err
		}
	}
	pieces := secret.Pieces(content)
	for pieces.Scan() {
		if found := secret.FindInFile(pieces.Text()); found != "" {
			return errors.New("it holds what looks like " + found)
		}
	}
	return pieces.Err()
}

func (o Output) upload(p *refs.Place) error {
	remote, err := remoteOf(p)
	if err != nil {
		return err
	}
	path, err := filepath.Abs(p.Path(o.Path))
	if err != nil {
		return err
	}
	p.Say(lab.Info, "uploading %q (%s) to Git LFS", o.Path, prose.Megabytes(o.Size))
	return p.Code.UploadLFS(remote, path, o.object())
}

func commitPointers(p *refs.Place, stored []Output) error {
	_, err := p.Write(func(tx *lab.Tx) error {
		tx.Subject = "claimset lab: store " + prose.Count(len(stored), "large output") + " in Git LFS"
		for _, o := range stored {
			tx.Put(o.PointerPath(), []byte(o.object().Pointer()))
		}
		return nil
	})
	return err
}

// Get fetches the output into its run's folder unless it is there, and checks its hash.
func (o Output) Get(p *refs.Place) error {
	if o.Here(p) {
		return o.check(p.Path(o.Path))
	}
	if !o.Stored(p) {
		return rules.Refuse(rules.L13, "%q is not in Git LFS, so only the checkout that made it has it (%s)", o.Path, o.Reason).
			Try("there, git claimset setup --study %s --lfs uploads the large outputs", p.Name)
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
			err = errors.Join(err, o.Get(p))
		}
	}
	return err
}
