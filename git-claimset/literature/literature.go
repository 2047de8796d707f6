// Package literature is the lab record's part of the review extension, version
// 0.1: the protocol of a literature review, its searches, the screening of the
// works found, and extracts from those included. Its events are read and
// verified; no command writes them.
package literature

import (
	"slices"
	"sync"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
)

// The extension as a record declares it (§5.22).
const (
	Name    = "review"
	Version = "0.1"
)

// The flags of a review. They belong to no plan.
const (
	SearchedBeforeProtocol record.Flag = "searched_before_protocol"
	ProtocolChanged        record.Flag = "protocol_changed_after_search"
)

// Register makes the extension known to the packages event and rules. Calls after
// the first do nothing.
func Register() { registered.Do(register) }

var registered sync.Once

func register() {
	event.Register[Protocol]("PT")
	event.Register[Search]("SE")
	event.Register[Screening]("SC")
	event.Register[Extract]("XT")
	rules.Register(rules.Extension{
		Name:    Name,
		Version: Version,
		Types:   []event.Type{TypeProtocol, TypeSearch, TypeScreening, TypeExtract},
		Check:   check,
		Flags:   Flags,
	})
}

// Flags returns the flags of the record's literature review.
func Flags(r *record.Record) []record.Flag {
	searches, protocols := r.All(TypeSearch), r.All(TypeProtocol)
	if len(searches) == 0 {
		return nil
	}
	var flags []record.Flag
	late := func(e *event.Event) bool { return r.Before(searches[0].ID, e.ID) }
	if len(protocols) == 0 || late(protocols[0]) {
		flags = append(flags, SearchedBeforeProtocol)
	}
	if slices.ContainsFunc(protocols, func(e *event.Event) bool { return e.Supersedes != "" && late(e) }) {
		flags = append(flags, ProtocolChanged)
	}
	return flags
}

// mayBeIncluded reports whether a work has been screened, and the latest screening
// at every stage includes it. It is also true if any screening is withheld.
func mayBeIncluded(r *record.Record, work Work) bool {
	standing := map[string]string{}
	for _, e := range r.All(TypeScreening) {
		switch s := event.As[Screening](e); {
		case r.Latest(e.ID) != e:
		case s == nil:
			return true
		case s.Work.Is(work):
			standing[s.Stage] = s.Decision
		}
	}
	for _, decision := range standing {
		if decision != include {
			return false
		}
	}
	return len(standing) > 0
}
