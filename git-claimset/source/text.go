// Package source handles outside material kept as data (§5.20): its files, its
// text, quotations from it, and the pseudonyms of its authors.
package source

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	xunicode "golang.org/x/text/encoding/unicode"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// Dir returns the folder within the lab where a new source's files belong.
func Dir(id event.ID, visibility string) string {
	if visibility == event.Private {
		return record.PrivateDir + "/" + record.SourcesDir + "/" + string(id)
	}
	return record.SourcesDir + "/" + string(id)
}

// Find returns the folder that holds a source's files, and whether it is
// there. Before v0.19 private sources were stored with the public ones.
func Find(lab fs.FS, e *event.Event) (dir string, present bool) {
	dir = Dir(e.ID, event.As[event.Source](e).Visibility)
	for _, candidate := range []string{dir, Dir(e.ID, event.Public)} {
		if _, err := fs.Stat(lab, candidate); err == nil {
			return candidate, true
		}
	}
	return dir, false
}

var (
	// ErrAbsent means that a source's files are not in this copy of the lab.
	ErrAbsent = errors.New("its files are not in this checkout")
	// ErrNoText means that a source, such as an image, has no text to quote.
	ErrNoText = errors.New("it was captured without --text")
)

var (
	plainFormats = []string{"text/plain", "text/markdown", "text/csv", "application/json"}
	htmlFormats  = []string{"text/html", "application/xhtml+xml"}
)

// Text returns the text that quotations of a source are checked against.
func Text(lab fs.FS, e *event.Event) (string, error) {
	s := event.As[event.Source](e)
	if s == nil {
		return "", ErrAbsent
	}
	dir, present := Find(lab, e)
	if !present {
		return "", ErrAbsent
	}
	file, err := textFile(s)
	if err != nil {
		return "", err
	}
	data, err := fs.ReadFile(lab, dir+"/"+file.Path)
	if err != nil {
		return "", err
	}
	return textOf(s, file, data)
}

// IsHTML reports whether a media type is that of a web page.
func IsHTML(format string) bool { return slices.Contains(htmlFormats, format) }

// HasText reports whether files of a media type can be quoted as they are.
func HasText(format string) bool { return IsHTML(format) || slices.Contains(plainFormats, format) }

// textFile returns the file that a source's text is read from.
func textFile(s *event.Source) (*event.File, error) {
	if file := s.File(event.RoleText); file != nil {
		return file, nil
	}
	if file := s.File(event.RoleOriginal); file != nil && HasText(s.Format) {
		return file, nil
	}
	return nil, fmt.Errorf("%w, and its format is %s", ErrNoText, s.Format)
}

func textOf(s *event.Source, file *event.File, data []byte) (string, error) {
	text, err := xunicode.UTF8.NewDecoder().String(string(data))
	if file.Role == event.RoleOriginal && IsHTML(s.Format) {
		return FromHTML(text), err
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), err
}

// Texts returns a rules.Env.Text function that reads from a lab's files and caches the
// results.
func Texts(lab fs.FS) func(*event.Event) (string, bool, error) {
	texts := map[event.ID]string{}
	return func(e *event.Event) (string, bool, error) {
		if text, ok := texts[e.ID]; ok {
			return text, true, nil
		}
		text, err := Text(lab, e)
		if errors.Is(err, ErrAbsent) {
			return "", false, nil
		} else if err == nil {
			texts[e.ID] = text
		}
		return text, true, err
	}
}

// isSpace is Python's str.isspace, which adds four separators to Unicode's.
func isSpace(r rune) bool { return unicode.IsSpace(r) || 0x1c <= r && r <= 0x1f }

// Collapse trims s and replaces each run of white space with one space.
func Collapse(s string) string { return strings.Join(strings.FieldsFunc(s, isSpace), " ") }

var (
	hiddenTags = strings.Fields("script style head noscript template svg")
	blockTags  = strings.Fields("p div br li tr h1 h2 h3 h4 h5 h6 blockquote pre article section header footer td th dd dt")
)

// FromHTML returns the visible text of a page, a line for each block.
func FromHTML(page string) string {
	var text, line strings.Builder
	endLine := func() {
		if collapsed := Collapse(line.String()); collapsed != "" {
			text.WriteString(collapsed + "\n")
		}
		line.Reset()
	}
	var hiding []string
	for tokens := html.NewTokenizer(strings.NewReader(page)); tokens.Next() != html.ErrorToken; {
		switch t := tokens.Token(); {
		case t.Type == html.TextToken:
			if len(hiding) == 0 {
				line.WriteString(t.Data)
			}
		case t.Type == html.StartTagToken && t.Data == "body":
			hiding = nil // </head> is optional
		case t.Type == html.StartTagToken && slices.Contains(hiddenTags, t.Data):
			hiding = append(hiding, t.Data)
		case t.Type == html.EndTagToken && slices.Contains(hiding, t.Data):
			hiding = hiding[:len(hiding)-1]
		case t.Type != html.CommentToken && slices.Contains(blockTags, t.Data):
			endLine()
		}
	}
	endLine()
	return text.String()
}
