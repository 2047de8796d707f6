package runner

import (
	"cmp"
	"fmt"
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/fsutil"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
)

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
	return slices.DeleteFunc(list, func(u Unrecorded) bool { return u.Running || u.NotStarted || u.Resumable || u.Host != fsutil.Host() }), err
}

// Resumable returns the runs of this checkout that Resume can continue, oldest
// first. It writes nothing.
func Resumable(l *lab.Lab) ([]Unrecorded, error) {
	list, err := listLocal(l)
	return slices.DeleteFunc(list, func(u Unrecorded) bool { return u.Running || !u.Resumable }), err
}

// listLocal returns the unrecorded runs of this checkout, oldest first.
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
	slices.SortStableFunc(list, byStart)
	return list, nil
}

func byStart(a, b Unrecorded) int { return cmp.Compare(a.At, b.At) }
