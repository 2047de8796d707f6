package page

import (
	"cmp"
	"errors"
	"io/fs"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// outputs is the part of a lab's folder that may be shown: the regular files that its
// runs list as outputs, but for those that are private or are kept out of git.
type outputs struct {
	record *record.Record
	files  fs.FS                 // nil if no file may be read
	hidden map[canon.Hash]string // why the file with each hash must not be shown
	// hideAll is set if it is unknown which files must not be shown.
	hideAll string
}

func (p *page) newOutputs() *outputs {
	o := &outputs{record: p.Record, files: p.Files, hidden: map[canon.Hash]string{}}
	for _, e := range p.Record.All(event.TypeSource) {
		if source := event.As[event.Source](e); source != nil && p.private(e) {
			for _, file := range source.Files {
				o.hidden[file.Hash] = "it is a copy of a private source"
			}
		}
	}
	if o.files == nil {
		o.hideAll = "the files were not checked"
		return o
	}
	keptOut, err := readKeptOut(o.files)
	if err != nil {
		o.hideAll = "the list of files that are kept out of git cannot be read"
	}
	for _, file := range keptOut {
		o.hidden[file.Hash] = cmp.Or(o.hidden[file.Hash], "it is kept out of git")
	}
	return o
}

// readKeptOut reads the list of files that are kept out of git. Most labs have none.
func readKeptOut(files fs.FS) ([]record.KeptOut, error) {
	text, err := fs.ReadFile(files, record.KeptOutPath)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return record.ParseLines[record.KeptOut](string(text))
}

// whyHidden returns the reason why a file must not be shown, or "".
func (o *outputs) whyHidden(hash canon.Hash) string {
	return cmp.Or(o.hidden[hash], o.hideAll)
}

// Open implements fs.FS. The reader must still check the content against its hash.
func (o *outputs) Open(name string) (fs.File, error) {
	_, rest, _ := strings.Cut(name, "/")
	id, path, _ := strings.Cut(rest, "/")
	run := event.As[event.Run](o.record.Get(event.ID(id)))
	if run == nil || name != record.RunDir(event.ID(id))+"/"+path || run.Output(path) == nil {
		return nil, fs.ErrNotExist
	}
	if why := o.whyHidden(run.Output(path).Hash); why != "" {
		return nil, errors.New(why)
	}
	if info, err := fs.Lstat(o.files, name); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, fs.ErrNotExist
	}
	return o.files.Open(name)
}
