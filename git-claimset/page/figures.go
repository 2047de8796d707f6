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

// ImageType returns the media type of a file that is shown as a figure, or else "".
func ImageType(name string) string {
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

// figures returns the figures among a run's outputs.
func (p *page) figures(run event.ID, outputs []event.File) list[figure] {
	var images []event.File
	for _, output := range outputs {
		if p.Files != nil && ImageType(output.Path) != "" {
			images = append(images, output)
		}
	}
	return take(images, p.budget.details(), func(image event.File) figure {
		data, absent := p.readFigure(record.RunDir(run)+"/"+image.Path, image.Hash)
		switch {
		case absent != "":
			return figure{Name: image.Path, Absent: absent}
		case p.site != nil:
			return figure{Name: image.Path, Data: template.URL(p.site.OutputAddress(run, image.Path))}
		}
		return figure{Name: image.Path, Data: template.URL("data:" + ImageType(image.Path) + ";base64," + base64.StdEncoding.EncodeToString(data))}
	})
}

// readFigure returns a file's content if it has the recorded hash and may be shown.
// Otherwise it returns the reason.
func (p *page) readFigure(file string, hash canon.Hash) (data []byte, absent string) {
	if why := p.outputs.whyHidden(hash); why != "" {
		return nil, why
	}
	info, err := fs.Stat(p.outputs, file)
	if err != nil {
		return nil, "it is not in this copy of the record"
	} else if !p.spend(info.Size()) {
		return nil, "the page has no room for it"
	}
	if data, err = fs.ReadFile(p.outputs, file); err != nil {
		return nil, "it cannot be read"
	}
	if canon.Sum(data) != hash {
		return nil, "it was withheld or altered"
	}
	return data, ""
}

// spend takes room for a figure or a chart, and reports whether there was enough.
func (p *page) spend(bytes int64) bool {
	if bytes > p.figureBytes {
		return false
	}
	p.figureBytes -= bytes
	return true
}
