package compose

import (
	"fmt"
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
)

// Confirmations returns the approvals by which a person confirms the named
// relayed approvals. If none is named, it confirms all that were relayed for them.
func Confirmations(r *record.Record, person event.ID, named []event.ID) (own []*event.Approval, err error) {
	chosen, err := rules.Confirmable(r, person, named)
	for _, a := range chosen {
		// One approval confirms all that were relayed for its target.
		if !slices.ContainsFunc(own, func(done *event.Approval) bool { return r.Same(done.Target, a.Target) }) {
			own = append(own, &event.Approval{Target: r.Latest(a.Target).ID, Comment: fmt.Sprintf("Confirms %s, which %s relayed.", a.ID, a.By)})
		}
	}
	return own, err
}
