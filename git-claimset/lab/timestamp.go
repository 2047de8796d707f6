package lab

import (
	"fmt"
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/stamp"
)

// authorityPath names a lab's timestamp authority. It is a side file because
// config.json has no form for a second service.
const authorityPath = "timestamp.json"

type authorityFile struct {
	URL string `json:"url"`
}

// Authority returns the address of the lab's timestamp authority, or "".
func (l *Lab) Authority() (string, error) {
	file, err := ReadJSON[authorityFile](l.FS(), authorityPath)
	return file.URL, err
}

// Timestamp gets a timestamp for the heads of the logs and stores the receipt
// (§7). On success the authority becomes the lab's default.
func (l *Lab) Timestamp(authority string) (r record.Receipt, err error) {
	if err := stamp.CheckURL(authority); err != nil {
		return r, rules.Refuse(rules.Anchor, "%v", err)
	}
	if err := RefuseSecret("the authority's address", authority); err != nil || l.DryRun {
		return r, err
	}
	err = l.WhenCommitted(func(texts Texts) (err error) {
		r, err = texts.Heads()
		return err
	})
	if err != nil {
		return r, err
	}
	if r, err = stamp.Get(authority, r); err != nil {
		return r, rules.Refuse(rules.Anchor, "no timestamp came from %s: %v", authority, err).
			Try("git claimset anchor asks the lab's authority again, and --rfc3161 URL names another")
	}
	c, err := l.Store(func(tx *Tx) error {
		if len(rules.Receipt(tx.Logs, r)) > 0 {
			return rules.Refuse(rules.Anchor, "the log was replayed while it was being timestamped").Try("git claimset anchor")
		}
		if known, _ := l.Authority(); known != authority { // a damaged file is replaced too
			tx.Put(authorityPath, canon.Marshal(authorityFile{authority}).Indented(2))
		}
		tx.Subject = fmt.Sprintf("claimset lab: timestamp seq %d", r.Seq)
		tx.AddReceipts([]record.Receipt{r})
		return nil
	})
	if err != nil {
		return r, err
	}
	return r, l.Publish(c)
}

// TimestampPlans gets a timestamp if the lab has an authority and a plan lacks
// one, and reports whether it did. A failure is reported as an alert.
func (l *Lab) TimestampPlans() bool {
	authority, err := l.Authority()
	if err == nil && (authority == "" || !l.lacksTimestamp()) {
		return false
	}
	var r record.Receipt
	if err == nil {
		r, err = l.Timestamp(authority)
	}
	if err != nil {
		l.Say(Alert, "the plan is recorded, but not timestamped: %v\ngit claimset anchor tries again", err)
		return false
	}
	l.Say(Info, "timestamped seq %d at %s", r.Seq, r.At)
	return true
}

func (l *Lab) lacksTimestamp() bool {
	logs, err := l.Load()
	if err != nil {
		return true // and Timestamp says what is wrong
	}
	stamps := slices.DeleteFunc(logs.Receipts, func(r record.Receipt) bool { return !isTimestamp(r) })
	return slices.ContainsFunc(logs.All(), func(log *record.Log) bool {
		return slices.ContainsFunc(log.Events, func(e *event.Event) bool { return isPlan(e) && record.AnchorBetween(stamps, e, nil) == nil })
	})
}

func isPlan(e *event.Event) bool { return e.Type == event.TypePlan }

func isTimestamp(r record.Receipt) bool { return r.Service == record.RFC3161 }

// anchored returns the test for the anchoring clause of L5, or nil if the lab is
// not anchored. If the lab has a remote, a timestamp is not enough: deleting the
// clone would delete both the timestamp and the attempt.
func (l *Lab) anchored(receipts []record.Receipt) func(plan, run *event.Event) bool {
	switch {
	case l.Keeper.Anchors():
		return rules.AnchoredBy(slices.DeleteFunc(slices.Clone(receipts), isTimestamp))
	case slices.ContainsFunc(receipts, isTimestamp):
		return rules.AnchoredBy(receipts)
	}
	return nil
}
