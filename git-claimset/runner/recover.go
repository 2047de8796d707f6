package runner

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/fsutil"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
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
		open, err := in.lab.Keeper.Attempts()
		if err != nil {
			return nil, err
		}
		if find(open, in.Nonce) == nil {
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

// An Unrecorded run has been announced or started, and is not in the record.
type Unrecorded struct {
	record.Attempt
	Label event.Label `json:"label"`
	// Dir is the folder that it writes to, or "" if it was made in another clone.
	Dir string `json:"dir,omitempty"`
	// Running is set if it is known to be alive, which only its own host can tell.
	Running bool `json:"running"`
	// NotStarted is set if its command has not started. Unless it is running, the
	// plan's next run on its host takes over its attempt.
	NotStarted bool `json:"not_started,omitempty"`
	// Resumable is set if Resume can continue it once it is not running.
	Resumable bool `json:"resumable,omitempty"`

	// These are known only of a run of this checkout.
	Run         *event.Run  // as far as it has come
	WorkDir     string      // see Session
	ResumeState canon.Value // see Job
}

func (in *intent) unrecorded(running bool) Unrecorded {
	return Unrecorded{
		Attempt: in.attempt(), Label: in.Run.Label, Dir: in.lab.Path(in.pendingDir()),
		Running: running, NotStarted: in.Phase == reserving, Resumable: in.canResume(),
		Run: &in.Run, WorkDir: in.workDir(), ResumeState: in.ResumeState,
	}
}

// Warning returns the message that a check prints for a run from Interrupted.
func (u Unrecorded) Warning() string {
	return fmt.Sprintf("the run %s (%s) was interrupted and is not recorded yet; the next command that writes records it, as does git claimset doctor",
		u.Name(), event.ShellWords(u.Command...))
}

// List returns the runs of this checkout that are not yet recorded, and the
// open attempts of other clones, oldest first. It writes nothing.
func List(l *lab.Lab) ([]Unrecorded, error) {
	open, err := l.Keeper.Attempts()
	if err != nil {
		return nil, err
	}
	list, err := listLocal(l)
	if err != nil {
		return nil, err
	}
	for _, a := range open {
		if !slices.ContainsFunc(list, func(u Unrecorded) bool { return u.Nonce == a.Nonce }) {
			list = append(list, Unrecorded{Attempt: a, Label: event.Confirmatory})
		}
	}
	slices.SortStableFunc(list, byStart)
	return list, nil
}

// Interrupted returns the runs that Recover would record, oldest first: those
// on this host whose git claimset process was killed. It writes nothing.
func Interrupted(l *lab.Lab) ([]Unrecorded, error) {
	list, err := listLocal(l)
	list = slices.DeleteFunc(list, func(u Unrecorded) bool { return u.Running || u.NotStarted || u.Resumable || u.Host != fsutil.Host() })
	slices.SortStableFunc(list, byStart)
	return list, err
}

func byStart(a, b Unrecorded) int { return cmp.Compare(a.At, b.At) }

// Resumable returns the runs of this checkout that Resume can continue, oldest
// first. It writes nothing.
func Resumable(l *lab.Lab) ([]Unrecorded, error) {
	list, err := listLocal(l)
	list = slices.DeleteFunc(list, func(u Unrecorded) bool { return u.Running || !u.Resumable })
	slices.SortStableFunc(list, byStart)
	return list, err
}

// listLocal returns the unrecorded runs of this checkout.
func listLocal(l *lab.Lab) (list []Unrecorded, err error) {
	intents, err := loadIntents(l)
	if err != nil {
		return nil, err
	}
	for _, in := range intents {
		running, err := in.running()
		if err != nil {
			return nil, err
		}
		// A run that has just released its lock may have been recorded meanwhile.
		if present, err := in.reload(); err != nil {
			return nil, err
		} else if present {
			list = append(list, in.unrecorded(running))
		}
	}
	return list, nil
}

// Close records as crashed the one run of List whose nonce begins with name. It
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
