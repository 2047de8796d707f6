package rules

import (
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// Receipt checks that the logs still hold the heads that a receipt names (L14).
func Receipt(logs *record.Logs, r record.Receipt) []*Violation {
	var found []*Violation
	for _, entry := range r.Heads() {
		log, head := logs.Log(entry.Key), entry.Value
		if log == nil && logs.MergeOf(entry.Key) != nil {
			continue // a published record may leave out the logs it has merged
		}
		file := record.LogPath(entry.Key)
		switch {
		case log == nil || head.Seq < 1 || head.Seq > len(log.Events):
			found = append(found, Refuse(L14, "a receipt of %s anchors %s at seq %d, which is not there: the log was cut short after it was anchored", r.At, file, head.Seq))
		case log.Events[head.Seq-1].Hash() != head.HeadHash:
			found = append(found, Refuse(L14, "a receipt of %s anchors another event at this place in %s: the log was rewritten after it was anchored", r.At, file).
				At(log.Events[head.Seq-1]))
		}
	}
	return found
}

// AnchoredBy answers Env.Anchored from receipts, for a run being written.
func AnchoredBy(receipts []record.Receipt) func(plan, run *event.Event) bool {
	return func(plan, run *event.Event) bool { return record.AnchorBetween(receipts, plan, run) != nil }
}

// AnchoredSince answers Env.Anchored for a record being verified, where the
// clause concerns only runs made after the first receipt.
func AnchoredSince(receipts []record.Receipt) func(plan, run *event.Event) bool {
	return func(plan, run *event.Event) bool {
		return len(receipts) == 0 || receipts[0].Covers(run) || AnchoredBy(receipts)(plan, run)
	}
}
