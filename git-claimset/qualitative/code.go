package qualitative

import (
	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// A Code is what makes a term part of the codebook: when to apply it.
type Code struct {
	Include  string   `json:"include"`
	Exclude  string   `json:"exclude,omitempty"`
	Examples []string `json:"examples,omitempty"`
}

// codeKind is the kind of every term that is a code.
const codeKind = "concept"

func codePart(term *event.Term) canon.Value { return part(term.Blocks, codeKey, term.Code) }

// CodeOf returns a term's code, or nil if it has none that can be read.
func CodeOf(term *event.Term) *Code {
	var code *Code
	if canon.Unmarshal(codePart(term), &code) != nil {
		return nil
	}
	return code
}

// SetCode makes term a code, in the form of records with these features.
func SetCode(term *event.Term, code Code, f event.Features) {
	if f.Extensions {
		setPart(&term.Blocks, codeKey, code)
	} else {
		term.Code = canon.Marshal(code)
	}
}

// mayBeCode reports whether the latest version of id is a code, or a term that
// cannot be read.
func mayBeCode(r *record.Record, id event.ID) bool {
	e := r.Latest(id)
	term := event.As[event.Term](e)
	return e != nil && e.Type == event.TypeTerm && (term == nil || !codePart(term).IsNull())
}

// roots returns the first version of each of ids.
func roots(r *record.Record, ids []event.ID) []event.ID {
	first := make([]event.ID, len(ids))
	for i, id := range ids {
		first[i] = r.Root(id)
	}
	return first
}

// reach returns the IDs reachable from start, including start. Corrections can
// create cycles in links.
func reach(start []event.ID, links map[event.ID][]event.ID) map[event.ID]bool {
	reached := map[event.ID]bool{}
	var visit func([]event.ID)
	visit = func(ids []event.ID) {
		for _, id := range ids {
			if !reached[id] {
				reached[id] = true
				visit(links[id])
			}
		}
	}
	visit(start)
	return reached
}
