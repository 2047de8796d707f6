package datafile

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"

	"claimset/git-claimset/results"
)

// An element is an XML element that has been read to its end.
type element struct {
	name   string
	attrs  []xml.Attr
	text   string
	parent *element
}

func (e element) attr(name string) string {
	for _, a := range e.attrs {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// isText reports whether e is a piece of a string, and not a guide to its pronunciation.
func (e element) isText() bool { return e.name == "t" && e.parent.name != "rPh" }

// walk calls visit at the end of each element of an XML file in the workbook.
func (w *workbook) walk(file string, visit func(element) error) error {
	data, err := w.unzip(file)
	if err != nil {
		return err
	}
	open := make([]element, 1, maxDepth+1)
	for decoder, count := xml.NewDecoder(bytes.NewReader(data)), 0; ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("it is damaged: %s: %w", quote(file), err)
		}
		switch last := &open[len(open)-1]; token := token.(type) {
		case xml.StartElement:
			if len(open) > maxDepth {
				return errTooDeep
			} else if count++; count > maxCells {
				return errTooManyCells
			}
			open = append(open, element{name: token.Name.Local, attrs: token.Attr, parent: last})
		case xml.CharData:
			last.text = string(token)
		case xml.EndElement:
			if err := visit(*last); err != nil {
				return err
			}
			open = open[:len(open)-1]
		}
	}
}

// maxTag limits the memory that the XML decoder spends on one element's attributes.
const maxTag = 1 << 20

// unzip returns the content of a file in the workbook.
func (w *workbook) unzip(file string) ([]byte, error) {
	info, err := fs.Stat(w.archive, file)
	if err != nil {
		return nil, fmt.Errorf("it is not an Excel workbook: %w", err)
	}
	// archive/zip returns no more than the size that the archive states.
	w.unzipped += int64(min(uint64(info.Size()), math.MaxInt32))
	if err := w.reader.allowed.Check(w.unzipped, "it is decompressed"); err != nil {
		return nil, err
	}
	data, err := fs.ReadFile(w.archive, file)
	if err != nil {
		return nil, fmt.Errorf("it is damaged: %s: %w", quote(file), err)
	}
	// Parsing is slow, so first count what can be seen without it.
	if bytes.Count(data, []byte("<"))-bytes.Count(data, []byte("</")) > maxCells {
		return nil, errTooManyCells
	}
	if bytes.Count(data, []byte("</v>"))-bytes.Count(data, []byte(` t="s`))-bytes.Count(data, []byte(` t="b"`)) > results.MaxEntries {
		return nil, errTooManyNumbers
	}
	for tag := range bytes.SplitSeq(data, []byte("<")) {
		if len(tag) > maxTag {
			return nil, limitError{maxTag, "bytes in one cell"}
		}
	}
	return data, nil
}
