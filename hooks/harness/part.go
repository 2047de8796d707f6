package harness

import (
	"fmt"
	"strings"
)

// A part is what init adds to one file of a project. Its methods take the file's
// text and return the new text; an empty text means that there is no file. Both
// are idempotent, and remove undoes add.
type part interface {
	file() string
	add(text string) (string, error)
	remove(text string) (string, error)
}

// signature marks a file as ours to rewrite and to delete.
const signature = "Written by git claimset init. Delete this line to keep your own changes."

// An ownFile is a part that takes a whole file.
type ownFile struct {
	name, text string
	required   string // the user's own file is accepted if it contains this
	executable bool
}

func (f ownFile) file() string { return f.name }

func (f ownFile) add(text string) (string, error) {
	switch {
	case text == "" || strings.Contains(text, signature):
		return f.text, nil
	case strings.Contains(text, f.required):
		return text, nil
	}
	return "", fmt.Errorf("it is your own file, which is never overwritten; move it away, or have it run %s", f.required)
}

func (ownFile) remove(text string) (string, error) {
	if strings.Contains(text, signature) {
		return "", nil
	}
	return text, nil
}

// lineEnd returns the line ending that text used last.
func lineEnd(text string) string {
	if last := strings.LastIndexByte(text, '\n'); last > 0 && text[last-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// matchLineEnds converts lines to the line ending that text uses.
func matchLineEnds(text, lines string) string { return strings.ReplaceAll(lines, "\n", lineEnd(text)) }

// appendParagraph adds lines after an empty one. The result ends in a line
// ending if text did, so that cutParagraph can give the same bytes back.
func appendParagraph(text, lines string) string {
	switch {
	case text == "":
		return lines + "\n"
	case strings.HasSuffix(text, "\n"):
		return text + matchLineEnds(text, "\n"+lines+"\n")
	}
	return text + matchLineEnds(text, "\n\n"+lines)
}

// cutParagraph takes out the lines text[start:end], and the empty line before them.
func cutParagraph(text string, start, end int) string {
	before, after, eol := text[:start], text[end:], lineEnd(text)
	if after == "" {
		return strings.TrimSuffix(strings.TrimSuffix(before, eol), eol)
	}
	after = strings.TrimPrefix(after, eol)
	// Text that follows at once still needs the empty line to set it apart.
	if strings.HasSuffix(before, "\n"+eol) && (after == "" || strings.HasPrefix(after, eol)) || before == eol {
		before = strings.TrimSuffix(before, eol)
	}
	return before + after
}
