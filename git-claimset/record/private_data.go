package record

import (
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/convention"
)

// ReadPrivateData is the reason that the outputs of a run on private data are kept
// out of git. They are not stored anywhere else either.
const ReadPrivateData = "its run read private data"

// MarkPrivate returns the body of the note that marks a data file or folder as private.
func MarkPrivate(data event.File) *event.Note { return convention.PrivateData(data).Body() }

// PrivateData returns the data that is marked as private. A mark is permanent, and
// correcting its note does not lift it.
func (r *Record) PrivateData() (marked []event.File) {
	for _, e := range r.All(event.TypeNote) {
		if data, ok := convention.PrivateDataIn(e); ok {
			marked = append(marked, event.File(data))
		}
	}
	return marked
}
