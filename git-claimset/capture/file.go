package capture

import (
	"bytes"
	"cmp"
	"errors"
	"mime"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/source"
)

// MaxSize is the size of the largest file that can be captured, since a change
// is built in memory.
const MaxSize = 256 << 20

// A File is a file that was read or fetched.
type File struct {
	Name string // its path or address
	Data []byte
	// Format is its media type, and Encoding the name of its text encoding, if
	// that is known.
	Format, Encoding string
}

// formats maps extensions to media types. The system's table is not used, so that
// every machine records the same type. Other files are recognised by their content.
var formats = canon.Map[string]{
	{Key: ".html", Value: "text/html"}, {Key: ".htm", Value: "text/html"}, {Key: ".xhtml", Value: "application/xhtml+xml"},
	{Key: ".txt", Value: "text/plain"}, {Key: ".md", Value: "text/markdown"}, {Key: ".csv", Value: "text/csv"},
	{Key: ".json", Value: "application/json"}, {Key: ".pdf", Value: "application/pdf"}, {Key: ".rtf", Value: "application/rtf"},
	{Key: ".mhtml", Value: "multipart/related"}, {Key: ".mht", Value: "multipart/related"}, {Key: ".eml", Value: "message/rfc822"},
	{Key: ".docx", Value: "application/vnd.openxmlformats-officedocument.wordprocessingml.document"},
}

// Read reads a file that the researcher saved.
func Read(path string) (*File, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New(path + " is not a file")
	case info.Size() > MaxSize:
		return nil, rules.Refuse(rules.Limit, "%s is larger than %s", path, prose.Megabytes(MaxSize)).
			Try("register it with git claimset artefact, and capture its transcript")
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return &File{Name: path, Data: data, Format: cmp.Or(formats.Get(strings.ToLower(filepath.Ext(path))), sniff(data))}, nil
}

func sniff(data []byte) string {
	format, _, _ := strings.Cut(http.DetectContentType(data), ";")
	return format
}

// SetFormat sets the file's format from a media type, and its encoding if the type has
// a charset.
func (f *File) SetFormat(mediaType string) error {
	format, parameters, err := mime.ParseMediaType(mediaType)
	if err != nil || !strings.Contains(format, "/") {
		return rules.Refuse(rules.Schema, "%q is no media type, such as text/html or application/pdf", mediaType)
	}
	f.Format, f.Encoding = format, cmp.Or(parameters["charset"], f.Encoding)
	return nil
}

// storedName returns the name to store the file under. It keeps only the extension,
// because the rest may identify a person.
func (f *File) storedName() string {
	for _, known := range formats {
		if known.Value == f.Format {
			return event.RoleOriginal + known.Key
		}
	}
	return event.RoleOriginal + strings.ToLower(regexp.MustCompile(`\.[A-Za-z0-9]{1,8}$`).FindString(f.Name))
}

// text returns the file's content as UTF-8. A source's files cannot be
// corrected, so bytes of an unknown encoding are refused and not replaced.
func (f *File) text() ([]byte, error) {
	decoder := encoding.UTF8Validator
	if f.Encoding != "" {
		named, err := htmlindex.Get(f.Encoding)
		if err != nil {
			return nil, rules.Refuse(rules.Schema, "%q is no known encoding", f.Encoding).Try("give --encoding, such as utf-8, windows-1252 or shift_jis")
		}
		decoder = named.NewDecoder()
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(decoder), f.Data)
	if err != nil {
		return nil, rules.Refuse(rules.L25, "%s is not in UTF-8, so its words could not be quoted", f.Name).
			Try("name its encoding, as in --encoding windows-1252")
	}
	return text, nil
}

// A part is a file of a source's folder.
type part struct {
	event.File
	data []byte
}

func newPart(name, role string, data []byte) part {
	return part{event.File{Path: name, Hash: canon.Sum(data), Role: role}, data}
}

func (p part) sameAs(f event.File) bool { return f.Role == p.Role && f.Hash == p.Hash }

// partsOf returns the files of a new source: the original, and a text version if that
// differs from the original. text, if not nil, is the researcher's transcription.
func partsOf(original, text *File) ([]part, error) {
	if len(original.Data) == 0 {
		return nil, rules.Refuse(rules.Schema, "%s is empty", original.Name)
	}
	parts := []part{newPart(original.storedName(), event.RoleOriginal, original.Data)}
	if text == nil && !source.HasText(original.Format) {
		return parts, nil
	}
	data, err := cmp.Or(text, original).text()
	switch {
	case err != nil:
		return nil, err
	case text != nil:
	case source.IsHTML(original.Format):
		data = []byte(source.FromHTML(string(data)))
	case bytes.Equal(data, original.Data):
		return parts, nil
	}
	return append(parts, newPart("text.txt", event.RoleText, data)), nil
}
