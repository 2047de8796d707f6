package page

import (
	"encoding/base64"
	"errors"
	"html/template"
	"io/fs"
	"path"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// A figure is an image that a run wrote. It is shown by an img element, in
// which an SVG file can neither run a script nor load anything.
type figure struct {
	Name string
	Data template.URL
	// Absent says why there is no Data.
	Absent string
}

func imageType(name string) string {
	switch extension := strings.ToLower(path.Ext(name)); extension {
	case ".png", ".gif", ".webp", ".jpeg":
		return "image/" + extension[1:]
	case ".jpg":
		return "image/jpeg"
	case ".svg":
		return "image/svg+xml"
	}
	return ""
}

// A figureLoader reads figures until its budget of bytes is used up.
type figureLoader struct {
	files    fs.FS
	budget   int64
	perRun   int
	excluded map[canon.Hash]string // why the file with each hash must not be shown
	// excludeAll is set if it is unknown which files must not be shown.
	excludeAll string
}

func (p *page) newFigureLoader() *figureLoader {
	l := &figureLoader{files: p.Files, budget: p.budget.figureBytes(), perRun: p.budget.details(), excluded: map[canon.Hash]string{}}
	for _, e := range p.Record.All(event.TypeSource) {
		if source := event.As[event.Source](e); source != nil && p.private(e) {
			for _, file := range source.Files {
				l.excluded[file.Hash] = "it is a copy of a private source"
			}
		}
	}
	if l.files == nil {
		return l
	}
	keptOut, err := readKeptOut(l.files)
	if err != nil {
		l.excludeAll = "the list of files that are kept out of git cannot be read"
	}
	for _, file := range keptOut {
		l.excluded[file.Hash] = "it is kept out of git"
	}
	return l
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

// of returns the figures among a run's outputs.
func (l *figureLoader) of(run event.ID, outputs []event.File) list[figure] {
	var images []event.File
	for _, output := range outputs {
		if l.files != nil && imageType(output.Path) != "" {
			images = append(images, output)
		}
	}
	return take(images, l.perRun, func(image event.File) figure {
		data, absent := l.read(record.RunDir(run)+"/"+image.Path, image.Hash)
		f := figure{Name: image.Path, Absent: absent}
		if absent == "" {
			f.Data = template.URL("data:" + imageType(image.Path) + ";base64," + base64.StdEncoding.EncodeToString(data))
		}
		return f
	})
}

// read returns a file's content if it has the recorded hash and may be shown.
// Otherwise it returns the reason.
func (l *figureLoader) read(file string, hash canon.Hash) (data []byte, absent string) {
	info, err := fs.Lstat(l.files, file)
	switch {
	case l.excluded[hash] != "":
		return nil, l.excluded[hash]
	case l.excludeAll != "":
		return nil, l.excludeAll
	case err != nil || !info.Mode().IsRegular():
		return nil, "it is not in this copy of the record"
	case info.Size() > l.budget:
		return nil, "the page has no room for it"
	}
	if data, err = fs.ReadFile(l.files, file); err != nil {
		return nil, "it cannot be read"
	}
	if canon.Sum(data) != hash {
		return nil, "it was withheld or altered"
	}
	l.budget -= int64(len(data))
	return data, ""
}
