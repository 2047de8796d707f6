package page

import (
	"encoding/base64"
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

// An album reads figures until its room is used up.
type album struct {
	files  fs.FS
	room   int64
	each   int
	barred map[canon.Hash]string // why files with these hashes are not for readers
}

func (p *page) newAlbum() *album {
	a := &album{files: p.Files, room: p.room.figureBytes(), each: p.room.details(), barred: map[canon.Hash]string{}}
	for _, e := range p.Record.All(event.TypeSource) {
		if source := event.As[event.Source](e); source != nil && p.private(e) {
			for _, file := range source.Files {
				a.barred[file.Hash] = "it is a copy of a private source"
			}
		}
	}
	if a.files != nil {
		// Most labs have no such list, and verification reports a broken one.
		text, _ := fs.ReadFile(a.files, record.KeptOutPath)
		keptOut, _ := record.ParseLines[record.KeptOut](string(text))
		for _, file := range keptOut {
			a.barred[file.Hash] = "it is kept out of git"
		}
	}
	return a
}

// of returns the figures among a run's outputs.
func (a *album) of(run event.ID, outputs []event.File) list[figure] {
	var images []event.File
	for _, output := range outputs {
		if a.files != nil && imageType(output.Path) != "" {
			images = append(images, output)
		}
	}
	return take(images, a.each, func(image event.File) figure {
		data, absent := a.read(record.RunDir(run)+"/"+image.Path, image.Hash)
		f := figure{Name: image.Path, Absent: absent}
		if absent == "" {
			f.Data = template.URL("data:" + imageType(image.Path) + ";base64," + base64.StdEncoding.EncodeToString(data))
		}
		return f
	})
}

// read returns a file if it is the one that the run recorded, or else why not.
func (a *album) read(file string, hash canon.Hash) (data []byte, absent string) {
	info, err := fs.Lstat(a.files, file)
	switch {
	case a.barred[hash] != "":
		return nil, a.barred[hash]
	case err != nil || !info.Mode().IsRegular():
		return nil, "it is not in this copy of the record"
	case info.Size() > a.room:
		return nil, "the page has no room for it"
	}
	if data, err = fs.ReadFile(a.files, file); err != nil {
		return nil, "it cannot be read"
	}
	if canon.Sum(data) != hash {
		return nil, "it was withheld or altered"
	}
	a.room -= int64(len(data))
	return data, ""
}
