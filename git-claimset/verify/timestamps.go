package verify

import (
	"errors"
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/stamp"
)

// timestamps checks the tokens among receipts (§7).
func (v *verifier) timestamps(receipts []record.Receipt) {
	var sound []record.Receipt
	var signers []string
	for _, r := range receipts {
		if r.Service != record.RFC3161 {
			continue
		}
		switch signer, err := stamp.Check(r, v.Roots); {
		case errors.Is(err, stamp.ErrNoToken) && v.Roots == nil:
			v.Warn(rules.L14, "not checked: the timestamp of seq %d, since %v", r.Seq, err)
		case err != nil:
			v.Fail(rules.Refuse(rules.L14, "the timestamp of seq %d, dated %s, fails: %v", r.Seq, r.At, err))
		default:
			sound, signers = append(sound, r), append(signers, signer.Subject.String())
		}
	}
	slices.Sort(signers)
	switch names := event.Join(slices.Compact(signers), "; "); {
	case v.Accepted != nil:
		return
	case len(sound) == 0 && v.Roots != nil:
		v.Warn(rules.Anchor, "the record has no timestamp that leads to the roots given")
	case len(sound) == 0:
		return
	case v.Roots == nil:
		v.Note("not checked: who signed the timestamps (%d), since no roots were given with --tsa-roots; they match the log, and claim to be from %s", len(sound), names)
	default:
		v.Note("checked the timestamps (%d) against the roots given, signed by %s", len(sound), names)
	}
	v.lateTimestamps(v.Record, sound)
	for _, log := range v.Logs.Unmerged() {
		v.lateTimestamps(v.views[log.Name], sound)
	}
}

// lateTimestamps compares clocks. A token's place among the receipts proves
// nothing, because an old head can be timestamped at any time.
func (v *verifier) lateTimestamps(r *record.Record, stamps []record.Receipt) {
	for _, t := range r.Tests() {
		for _, e := range t.Runs {
			run, plan := event.As[event.Run](e), r.PlanVersion(e)
			if run == nil || plan == nil || !r.Owns(e.ID) {
				continue
			}
			if first := record.AnchorBetween(stamps, plan, e); first != nil && first.PostdatesStart(run) {
				v.Warn(rules.L5, "it started at %s, and %s was first timestamped at %s, so no token shows that the plan came first", run.StartedAt, plan.ID, first.At).At(e)
			}
		}
	}
}
