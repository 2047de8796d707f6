package record

import (
	"slices"

	"claimset/git-claimset/event"
)

// Revision returns the label of an event, or "" if it is its only version.
func (r *Record) Revision(id event.ID) string {
	e := r.Get(id)
	if e == nil || e.Supersedes == "" && r.correction[id] == nil {
		return ""
	}
	chain := r.Chain(id)
	return event.Revision{Root: chain[0].ID, Number: slices.Index(chain, e) + 1}.String()
}

// Labelled returns an ID for people to read: "PL3 (PL1.R2)", or "PL1" alone if
// it is the only version.
func (r *Record) Labelled(id event.ID) string {
	if label := r.Revision(id); label != "" {
		return string(id) + " (" + label + ")"
	}
	return string(id)
}
