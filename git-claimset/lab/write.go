package lab

import (
	"cmp"
	"os"
	"slices"

	"claimset/git-claimset/rules"
	"claimset/git-claimset/source"
)

// Write makes the change that build describes, and pushes it. The events of the
// returned change have their final IDs.
//
// Build may be called a second time, since a refused change may pass after a
// fetch, or once its plan has been timestamped.
func (l *Lab) Write(build func(*Tx) error) (*Change, error) {
	l.AvoidReplay()
	c, err := l.Store(build)
	if rules.Curable(err) && !l.DryRun && (l.Keeper.Refresh() || l.TimestampPlans()) {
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

// Store is the first half of Write: it appends and commits, without using the
// network.
func (l *Lab) Store(build func(*Tx) error) (c *Change, err error) {
	if l.ReadOnly && !l.DryRun {
		return nil, ErrReadOnly
	}
	if l.DryRun {
		texts, err := ReadTexts(l.FS())
		if err != nil {
			return nil, err
		}
		if _, c, err = l.prepare(texts, build); rules.Curable(err) && l.Keeper.Anchors() {
			l.Say(Info, "a dry run does not fetch, so if another clone has changed this, run git claimset sync first")
		}
		return c, err
	}
	if err := os.MkdirAll(l.Dir, 0o777); err != nil {
		return nil, err
	}
	err = l.Exclusive(func() error {
		state, err := l.recoverPending()
		if err != nil {
			return err
		}
		var tx *Tx
		if tx, c, err = l.prepare(state.texts, build); err != nil || c.Empty() {
			return err
		}
		// A reservation's Tx is not kept, so that its memory is free during the run.
		if err = l.applyAndCommit(append(state.waiting, c), state.texts); err == nil && c.Opens == nil {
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
	newReceipts := l.Keeper.Receipts(logs.Receipts)
	logs.Receipts = append(logs.Receipts, newReceipts...)
	env := rules.Env{Writing: true, Text: source.Texts(l.FS()), Anchored: l.anchored(logs.Receipts), Attempts: l.Keeper.Attempts}
	tx := NewTx(logs, texts, env)
	tx.allowSecrets = l.AllowSecrets
	tx.useSigner(l.signer())
	if err := build(tx); err != nil {
		return nil, nil, err
	}
	if err := tx.sign(); err != nil {
		return nil, nil, err
	}
	l.shareManifests(tx)
	if !tx.empty() { // receipts alone are not a change (§7.1)
		tx.AddReceipts(newReceipts)
	}
	return tx, tx.Finish(), nil
}

// applyAndCommit journals and applies the last of changes, and then commits it
// together with the earlier ones, which are already applied.
func (l *Lab) applyAndCommit(changes []*Change, texts Texts) error {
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

// Publish is the second half of Write: it pushes. If the push fails, the change
// stays in the record and the user gets an alert. If the change breaks a rule once
// it is replayed on top of another clone's, it is withdrawn and the violation is
// returned.
func (l *Lab) Publish(c *Change) error {
	if l.ReadOnly {
		return ErrReadOnly
	}
	if c.Reported {
		return nil
	}
	if err := l.Keeper.Publish(c); err != nil {
		l.Say(Alert, "%v", err)
	}
	return l.applyReplayResults(c)
}

// WhenCommitted takes the lock, commits any waiting changes, and then calls do.
// If they cannot be committed, it returns the reason instead.
func (l *Lab) WhenCommitted(do func(Texts) error) error {
	return l.Exclusive(func() error {
		state, err := l.recoverPending()
		if err := cmp.Or(err, state.commitErr); err != nil {
			return err
		}
		return do(state.texts)
	})
}

// Written returns the transaction of the last change stored through l, or nil. Its
// views show the record after that change. The logs are read again only if the
// change was replayed.
func (l *Lab) Written() (*Tx, error) {
	if l.written == nil || !l.replayed {
		return l.written, nil
	}
	logs, err := l.Load()
	if err != nil {
		return nil, err
	}
	return NewTx(logs, nil, rules.Env{}), nil
}
