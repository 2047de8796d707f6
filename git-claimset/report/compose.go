package report

import (
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/compose"
	"claimset/git-claimset/record"
)

// The names in this file let the commands reach the internal package compose.

// A Judgement is what a writer adds to a verdict: which text rule was met, and why.
type Judgement = compose.Judgement

// Statuses returns the statuses that report a decided test (§5.7.4), leaving
// out those that are recorded already.
func (v Verdict) Statuses(j Judgement) ([]*event.Status, error) { return compose.Statuses(v.Test, j) }

// Confirmations returns the approvals by which a person confirms the named
// relayed approvals. If none is named, it confirms all that were relayed for them.
func Confirmations(r *record.Record, person event.ID, named []event.ID) (own []*event.Approval, err error) {
	return compose.Confirmations(r, person, named)
}
