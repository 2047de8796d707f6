package largefiles

import (
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
	"claimset/git-claimset/secret"
	"claimset/git-claimset/source"
	"claimset/refs"
)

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
