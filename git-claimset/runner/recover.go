package runner

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
)

// Recover records the runs on this host whose tool died. What it cannot record
// it reports and leaves for the next command, so it never stands in the way of
// the one that would put things right.
func Recover(l *lab.Lab) {
	if l.DryRun {
		return
	}
	sweep(l)
	for _, in := range intents(l) {
		if in.Host != lab.Host() {
			continue // its lock may not show on this host
		}
		o, err := in.rescue()
		switch {
		case errors.Is(err, errAlive) || errors.Is(err, fs.ErrPermission): // a reader need not be able to write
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

// rescue records a run unless it is alive. The outcome is nil if there turns out
// to be nothing to record.
func (in *intent) rescue() (*Outcome, error) {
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
		open, err := in.lab.Keeper.Attempts()
		if err != nil {
			return nil, err
		}
		if find(open, in.Nonce) == nil {
			return nil, in.forget()
		}
	}
	s, err := in.finish()
	if errors.Is(err, errRecorded) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return s.publish(in.lab)
}

// An Unrecorded run has been announced or started, and is not in the record.
type Unrecorded struct {
	record.Attempt
	Label event.Label `json:"label"`
	// Dir is the folder that it writes to, or "" if it was made in another clone.
	Dir string `json:"dir,omitempty"`
	// Running is set if it is known to be alive, which only its own host can tell.
	Running bool `json:"running"`
}

// List returns the runs of this checkout that are not yet recorded, and the
// open attempts of other clones, oldest first.
func List(l *lab.Lab) ([]Unrecorded, error) {
	open, err := l.Keeper.Attempts()
	if err != nil {
		return nil, err
	}
	var list []Unrecorded
	for _, in := range intents(l) {
		release, err := in.hold()
		if err == nil {
			release()
		}
		list = append(list, Unrecorded{in.attempt(), in.Run.Label, l.Path(in.pendingDir()), errors.Is(err, errAlive)})
		open = slices.DeleteFunc(open, func(a record.Attempt) bool { return a.Nonce == in.Nonce })
	}
	for _, a := range open {
		list = append(list, Unrecorded{Attempt: a, Label: event.Confirmatory})
	}
	slices.SortStableFunc(list, func(a, b Unrecorded) int { return strings.Compare(string(a.At), string(b.At)) })
	return list, nil
}

// Close records as crashed the one run of List whose nonce begins with name. It
// is for runs of other hosts, which only a person can know to be dead. Outputs
// are kept if they are in this checkout.
func Close(l *lab.Lab, name string) (*Outcome, error) {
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
		o, err := (&intent{Nonce: list[0].Nonce, lab: l}).rescue()
		if o == nil && err == nil {
			err = rules.Refuse(rules.Record, "%s had not started, and is no longer open", list[0].Name())
		}
		return o, err
	}
	return closeAbsent(l, list[0])
}

// closeAbsent records a run of which only the announcement is left.
func closeAbsent(l *lab.Lab, u Unrecorded) (*Outcome, error) {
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
