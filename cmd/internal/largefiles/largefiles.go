// Package largefiles stores in Git LFS the outputs that are too large for git, and
// fetches them again.
//
// Such an output is listed in lab/kept-out.jsonl like any other that git does not
// hold. Its pointer is committed separately, after the upload, so a failed upload
// cannot hold up a push and a pointer always means that the file is stored.
package largefiles

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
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
