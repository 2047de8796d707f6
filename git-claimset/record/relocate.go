package record

import (
	"path"
	"slices"
	"strings"

	"claimset/git-claimset/event"
)

// Under reports whether a path is dir, or lies below it.
func Under(file, dir string) bool { return file == dir || strings.HasPrefix(file, dir+"/") }

// Relocate returns where a path of the repository is after a move. A study
// branch is checked out in the folder of the same name.
func Relocate(file string, move *event.Relocation) string {
	for _, m := range append([]event.Move{{From: move.From, To: path.Join(move.Branch, move.To)}}, move.Moved...) {
		if clean := path.Clean(file); Under(clean, m.From) {
			return m.To + clean[len(m.From):]
		}
	}
	return file
}

// Locate returns where a path that e names is now. Events are never rewritten,
// so it is mapped through the moves that followed e (§3.4).
func (r *Record) Locate(e *event.Event, file string) string {
	for _, later := range r.Current(event.TypeRelocation) {
		follows := later.Seq > e.Seq
		if e.ID.Log() != "" { // an agent's event has no place among those of the main log
			follows = later.At >= e.At
		}
		if move := event.As[event.Relocation](later); move != nil && follows {
			file = Relocate(file, move)
		}
	}
	return file
}

// Moved returns the files that e names and that have moved since.
func (r *Record) Moved(e *event.Event) []event.Move {
	var words []string
	var files []event.File
	switch b := e.Body().(type) {
	case *event.Artefact:
		words = []string{b.PathOrURI}
	case *event.Plan:
		files = b.Holdout
	case *event.Run:
		words, files = slices.Clone(b.Command), b.Data
	}
	for _, f := range files {
		words = append(words, f.Path)
	}
	var moved []event.Move
	for _, word := range words {
		if m := (event.Move{From: word, To: r.Locate(e, word)}); m.To != word && !slices.Contains(moved, m) {
			moved = append(moved, m)
		}
	}
	return moved
}
