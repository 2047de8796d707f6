package report

import (
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// An Approval says who approved what.
//
// Deprecated: Use [record.Approval].
type Approval = record.Approval

// Approvals returns the readable approvals of a record.
//
// Deprecated: Use [record.Record.Approvals].
func Approvals(r *record.Record) []Approval { return r.Approvals() }

// ApprovalsOf returns the readable approvals of any version of target.
//
// Deprecated: Use [record.Record.ApprovalsOf].
func ApprovalsOf(r *record.Record, target event.ID) []Approval { return r.ApprovalsOf(target) }

// Unconfirmed returns the relayed approvals that a person can still confirm.
//
// Deprecated: Use [record.Record.Unconfirmed].
func Unconfirmed(r *record.Record, person event.ID) []Approval { return r.Unconfirmed(person) }
