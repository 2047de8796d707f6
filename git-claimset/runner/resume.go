package runner

import (
	"errors"
	"fmt"
	"os"

	"claimset/git-claimset/internal/fsutil"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/rules"
)

// Paused is the error of a resumable run that has stopped without being
// recorded. Its attempt stays open until Resume or Close records it.
type Paused struct{ Unrecorded }

func (p *Paused) Error() string { return fmt.Sprintf("the run %s has not finished", p.Name()) }

// ErrBusy is returned by Resume if another process is working on the run, or has
// recorded it.
var ErrBusy = errors.New("another process has taken over the run")

// Resume continues a resumable run of this checkout, and records it unless it
// pauses again. It uses only the job's Work, Inspect, Grace, Deviation and
// Departures: the rest was fixed when the run began.
func (r *Runner) Resume(u Unrecorded, job Job) (*Outcome, error) {
	if r.Lab.ReadOnly {
		return nil, lab.ErrReadOnly
	}
	in := &intent{Nonce: u.Nonce, lab: r.Lab}
	release, err := in.hold()
	if errors.Is(err, errRunning) {
		return nil, ErrBusy
	} else if err != nil {
		return nil, err
	}
	defer release()
	switch present, err := in.reload(); {
	case err != nil:
		return nil, err
	case !present || !in.canResume():
		return nil, ErrBusy
	}
	// Starting afresh would give the finished cells a second try.
	if _, err := os.Stat(r.Lab.Path(in.pendingDir())); err != nil {
		return nil, rules.Refuse(rules.Record, "the run %s cannot be resumed, because its outputs are gone: %v", u.Name(), err).
			Try("git claimset doctor --close %s records it as crashed", u.Name())
	}
	if job.Deviation != "" {
		earlier := in.Deviation
		job.Plan = in.Run.Plan
		if err := in.checkDepartures(job); err != nil {
			return nil, err
		} else if earlier != nil {
			in.Deviation.Text, in.Deviation.Reason = earlier.Text+"; "+in.Deviation.Text, earlier.Reason+"; "+in.Deviation.Reason
		}
	}
	in.Host = fsutil.Host()
	return r.executeAndPush(job, in, nil)
}

// canResume reports whether the run is left for Resume when its process ends.
func (in *intent) canResume() bool { return in.Resumable && in.Phase == started }

// takeOverUnused returns the intent of an attempt at the job's plan that this host
// reserved for a command that never started, with its lock held. It returns nil if
// there is none.
func (r *Runner) takeOverUnused(job Job) (_ *intent, release func(), err error) {
	if job.Plan == "" || job.Exploratory {
		return nil, nil, nil
	}
	intents, err := loadIntents(r.Lab)
	for _, in := range intents {
		if in.Phase != reserving || in.Host != fsutil.Host() || in.Run.Plan != job.Plan && in.Run.PlanVersion != job.Plan {
			continue
		}
		release, err := in.hold()
		if errors.Is(err, errRunning) {
			continue
		} else if err != nil {
			return nil, nil, err
		}
		unused, err := in.isUnusedAttempt()
		if unused {
			return in, release, nil
		}
		if release(); err != nil {
			return nil, nil, err
		}
	}
	return nil, nil, err
}

// isUnusedAttempt reports whether the run's attempt is open although its command
// has not started. The caller holds the run's lock.
func (in *intent) isUnusedAttempt() (bool, error) {
	if present, err := in.reload(); !present || in.Phase != reserving {
		return false, err
	}
	return in.isReserved()
}
