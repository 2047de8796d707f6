package convention

import (
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
)

const privateDataPrefix = "Private data: "

// PrivateData marks a data file or folder as private, so that the runs which read it
// share only their results. It is stored as a note whose text is "Private data: ",
// the hash, a space and the path.
type PrivateData event.File

// Body returns the note that marks the data.
func (p PrivateData) Body() *event.Note {
	return &event.Note{Text: privateDataPrefix + string(p.Hash) + " " + p.Path}
}

// PrivateDataIn returns the data that e marks as private, if it marks any.
func PrivateDataIn(e *event.Event) (p PrivateData, ok bool) {
	n := event.As[event.Note](e)
	if n == nil {
		return p, false
	}
	rest, marked := strings.CutPrefix(n.Text, privateDataPrefix)
	hash, path, _ := strings.Cut(rest, " ")
	p = PrivateData{Path: path, Hash: canon.Hash(hash)}
	return p, marked && p.Hash.Valid() && path != ""
}
