package runner

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/fsutil"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/rules"
)

// Recover records the runs on this host whose git claimset process was killed.
// It only warns of a run that it cannot record, so that it never blocks the
// command that would fix the problem. It does nothing in a read-only lab.
func Recover(l *lab.Lab) {
	if l.DryRun || l.ReadOnly {
		return
	}
	intents, err := loadIntents(l)
	if err == nil {
		err = removeLeftovers(l)
	}
	if err != nil {
		l.Say(lab.Warning, "cannot look for interrupted runs: %v", err)
	}
	for _, in := range intents {
		if in.Host != fsutil.Host() {
			continue // its lock may not be visible from this host
		}
		o, err := in.recoverRun(false)
		switch {
		case errors.Is(err, errRunning) || errors.Is(err, fs.ErrPermission): // a reader need not be able to write
		case err != nil:
			l.Say(lab.Warning, "cannot record an interrupted run: %v", err)
		case o != nil:
			l.Say(lab.Warning, "recovered a run that was cut short, as %s: %s", o.Run.ID, o.Run.Body().Gist())
			for _, problem := range prose.Abridge(o.Problems) {
				l.Say(lab.Warning, "%s", problem)
			}
		}
	}
}

// recoverRun records a run unless it is still running. One that could still be
// started or resumed is recorded only if giveUp is set. The outcome is nil if
// nothing was recorded.
func (in *intent) recoverRun(giveUp bool) (*Outcome, error) {
	release, err := in.hold()
	if err != nil {
		return nil, err
	}
	defer release()
	// The write that reserved or recorded the run may only need completing.
	if _, err := in.lab.Snapshot(); err != nil {
		return nil, err
	}
	if present, err := in.reload(); !present {
		return nil, err
	}
	if in.Phase == reserving {
		if reserved, err := in.isReserved(); err != nil {
			return nil, err
		} else if !reserved {
			return nil, in.forget()
		}
	}
	if !giveUp && (in.Phase == reserving || in.canResume()) {
		return nil, nil
	}
	s, err := in.finish()
	if errors.Is(err, errRecorded) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return s.publish(in.lab)
}

// Close records as crashed the run in List whose nonce begins with name. It
// is for runs of other hosts, which only a person can know to be dead. Outputs
// are kept if they are in this checkout.
func Close(l *lab.Lab, name string) (*Outcome, error) {
	if l.ReadOnly {
		return nil, lab.ErrReadOnly
	}
	if !l.DryRun {
		l.Keeper.Refresh() // it may have been announced, or recorded, since the last fetch
	}
	list, err := List(l)
	if err != nil {
		return nil, err
	}
	list = slices.DeleteFunc(list, func(u Unrecorded) bool { return !strings.HasPrefix(u.Nonce, name) })
	switch {
	case len(list) != 1 || name == "":
		return nil, rules.Refuse(rules.Record, "%q is not the name of one open attempt", name).Try("git claimset doctor lists them")
	case list[0].Running:
		return nil, rules.Refuse(rules.Record, "%s is still running", list[0].Name()).Try("wait for it, or interrupt it")
	case list[0].Dir != "" && !l.DryRun:
		o, err := (&intent{Nonce: list[0].Nonce, lab: l}).recoverRun(true)
		if o == nil && err == nil {
			err = rules.Refuse(rules.Record, "%s had not started, and is no longer open", list[0].Name())
		}
		return o, err
	}
	return closeFromAnnouncement(l, list[0])
}

// closeFromAnnouncement records a run whose files are not in this checkout, from
// the commit that announced it.
func closeFromAnnouncement(l *lab.Lab, u Unrecorded) (*Outcome, error) {
	in := &intent{Nonce: u.Nonce, By: u.By, lab: l, Run: event.Run{
		Plan: u.Plan, PlanVersion: u.Plan, Label: u.Label, Command: u.Command, Code: u.Code,
		StartedAt: u.At, EndedAt: u.At, ExitStatus: event.Crashed,
	}}
	c, err := l.Store(func(tx *lab.Tx) error {
		run, err := in.appendRun(tx)
		if err != nil {
			return err
		}
		if tx.Closes == "" && !l.DryRun {
			return rules.Refuse(rules.Record, "%s was closed meanwhile", u.Name())
		}
		_, err = tx.Append(lab.Draft{By: run.By, Body: &event.Note{
			Text:     fmt.Sprintf("The attempt %s, begun on %s, was closed as crashed from another clone. Its outputs and the time it ended are unknown.", u.Name(), u.Host),
			RefersTo: []event.ID{run.ID},
		}})
		return err
	})
	if err != nil || l.DryRun {
		return nil, err
	}
	return (&stored{change: c}).publish(l)
}
