package lab

import (
	"os"
	"slices"

	"claimset/git-claimset/rules"
	"claimset/git-claimset/source"
)

// Write makes the change that build describes, and publishes it. The events of
// the change it returns are as they finally stand in the record.
//
// Build may be called again: what the rules refuse here may pass once the work
// of other clones is taken in, or a plan has got the timestamp that it lacked.
func (l *Lab) Write(build func(*Tx) error) (*Change, error) {
	l.AvoidReplay()
	c, err := l.Store(build)
	curable := func(v *rules.Violation) bool {
		return slices.Contains([]rules.Rule{"L5", "L8", "L10", "L11", "L12", "L16", "L17", "L21", "L22", "L23", "L30", "L37"}, v.Rule)
	}
	if slices.ContainsFunc(rules.Violations(err), curable) && !l.DryRun && (l.Keeper.Refresh() || l.TimestampPlans()) {
		c, err = l.Store(build)
	}
	if err != nil || l.DryRun {
		return c, err
	}
	if err = l.Publish(c); err == nil && slices.ContainsFunc(c.Events, isPlan) {
		l.TimestampPlans() // only now is the plan's place in the log final
	}
	return c, err
}

// Store is the part of Write that needs no network.
func (l *Lab) Store(build func(*Tx) error) (c *Change, err error) {
	if l.DryRun {
		texts, err := ReadTexts(l.FS())
		if err != nil {
			return nil, err
		}
		_, c, err = l.prepare(texts, build)
		return c, err
	}
	if err := os.MkdirAll(l.Dir, 0o777); err != nil {
		return nil, err
	}
	err = l.Exclusive(func() error {
		texts, waiting, err := l.settle()
		if err != nil {
			return err
		}
		var tx *Tx
		if tx, c, err = l.prepare(texts, build); err != nil || c.Empty() {
			return err
		}
		if err = l.keep(append(waiting, c), texts); err == nil && c.Opens == nil { // not held while a run lasts
			l.written, l.replayed = tx, false
		}
		return err
	})
	return c, err
}

func (l *Lab) prepare(texts Texts, build func(*Tx) error) (*Tx, *Change, error) {
	logs, err := texts.Usable()
	if err != nil {
		return nil, nil, err
	}
	logs.Rows = RowsIn(l.FS())
	unfiled := l.Keeper.Receipts(logs.Receipts)
	logs.Receipts = append(logs.Receipts, unfiled...)
	env := rules.Env{Writing: true, Text: source.Texts(l.FS()), Anchored: l.anchored(logs.Receipts)}
	tx := NewTx(logs, texts, env)
	tx.allowSecrets = l.AllowSecrets
	if err := build(tx); err != nil {
		return nil, nil, err
	}
	if !tx.empty() { // receipts alone are not a change (§7.1)
		tx.AddReceipts(unfiled)
	}
	return tx, tx.Finish(), nil
}

// keep journals, applies and commits the last of changes, with those before it
// that still wait for their commit.
func (l *Lab) keep(changes []*Change, texts Texts) error {
	n := len(changes) - 1
	c := changes[n]
	if err := l.stillLocked(); err != nil {
		return err
	}
	if err := l.writeJournal(n, c); err != nil {
		return err
	}
	if err := l.apply(c); err != nil {
		return err
	}
	c.ApplyTo(texts)
	if err := l.Keeper.Commit(changes, texts); err != nil {
		l.Say(Alert, "recorded, but not committed: %v; the next command tries again", err)
		c.Reported = true
		return l.writeJournal(n, c)
	}
	return l.clearJournal(len(changes))
}

// Publish is the part of Write that follows Store. A change that cannot be
// published stays in the record, with an alert; one that no longer passes on
// top of what others published is withdrawn, and its refusal returned.
func (l *Lab) Publish(c *Change) error {
	if c.Reported {
		return nil
	}
	if err := l.Keeper.Publish(c); err != nil {
		l.Say(Alert, "%v", err)
	}
	return l.followFates(c)
}

// Settled calls do with the lock held and everything in the folder committed.
func (l *Lab) Settled(do func(Texts) error) error {
	return l.Exclusive(func() error {
		texts, waiting, err := l.settle()
		if err != nil {
			return err
		}
		if len(waiting) > 0 {
			return l.Keeper.Commit(waiting, texts) // says why it cannot be done
		}
		return do(texts)
	})
}
