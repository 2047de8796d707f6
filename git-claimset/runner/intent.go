package runner

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/fsutil"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
)

// intentsDir, in the lab's State, holds NONCE.json, NONCE.lock and perhaps the
// folder NONCE.work for each run that is not yet recorded.
const intentsDir = "runs"

// A phase says how far a run has come.
type phase string

const (
	reserving phase = "reserving" // the command has not started
	started   phase = "started"   // its outputs are in the pending folder
	frozen    phase = "frozen"    // it has ended, and its outputs are hashed
)

// An intent is the saved state of a run: all that another process needs to record
// it. The change that records the run also deletes the intent, so a run is
// recorded exactly once.
type intent struct {
	Nonce        string    `json:"nonce"`
	Host         string    `json:"host"`
	Phase        phase     `json:"phase"`
	By           event.ID  `json:"by"`
	Run          event.Run `json:"run"`
	Pin          bool      `json:"pin"`
	MaxFileSize  int64     `json:"max_file_size"`
	MaxTotalSize int64     `json:"max_total_size,omitempty"`
	AllowSecrets bool      `json:"allow_secrets"`
	// Cited holds the header hash of each of the references, whose IDs change if
	// they were written offline and are replayed while the run goes on.
	Cited []canon.Hash `json:"cited"`
	// Private holds the hashes of the files that no commit may have a copy of.
	Private []canon.Hash `json:"private,omitempty"`
	// ResultsOnly keeps all other outputs out of git.
	ResultsOnly bool `json:"results_only,omitempty"`
	// Rows and Compress say whether the record's version keeps results as rows, and
	// compresses large outputs.
	Rows     bool `json:"rows,omitempty"`
	Compress bool `json:"compress,omitempty"`
	// Inputs names the files that the tool put in the run's folder, which are never compressed.
	Inputs []string `json:"inputs,omitempty"`
	// Problems say which entries of the results file gave no row.
	Problems []string `json:"problems,omitempty"`
	// KeptOut lists the outputs that stay out of git, by their path in the run.
	KeptOut []record.KeptOut `json:"kept_out"`
	// Variables are those of the inputs, as NAME=VALUE.
	Variables []string `json:"variables,omitempty"`
	// Deviation and Note are recorded with the run, if they are set.
	Deviation *event.Deviation `json:"deviation,omitempty"`
	Note      string           `json:"note,omitempty"`
	// The rest are the job's fields of the same names.
	ResultFiles []string    `json:"result_files,omitempty"`
	Resumable   bool        `json:"resumable,omitempty"`
	ResumeState canon.Value `json:"resume_state,omitempty"`

	lab *lab.Lab
}

func (in *intent) file() string       { return intentsDir + "/" + in.Nonce + ".json" }
func (in *intent) lockPath() string   { return in.lab.StatePath(intentsDir, in.Nonce+".lock") }
func (in *intent) workDir() string    { return in.lab.StatePath(intentsDir, in.Nonce+".work") }
func (in *intent) pendingDir() string { return record.RunsDir + "/.pending-" + in.Nonce }
func (in *intent) frozenDir() string  { return in.pendingDir() + "-frozen" }

func (in *intent) attempt() record.Attempt {
	return record.Attempt{
		Nonce: in.Nonce, Plan: in.Run.PlanVersion, By: in.By, Command: in.Run.Command,
		Code: in.Run.Code, Host: in.Host, At: in.Run.StartedAt,
	}
}

func (in *intent) references() []*event.ID {
	return []*event.ID{&in.By, &in.Run.Plan, &in.Run.PlanVersion}
}

// updateReferences gives the references the IDs that they have after any replays.
// The caller holds the lab's lock.
func (in *intent) updateReferences() {
	references := in.references()
	for i, hash := range in.Cited[:min(len(in.Cited), len(references))] {
		if now := in.lab.Replayed(hash); now != nil {
			*references[i] = now.ID
		}
	}
}

func (in *intent) pin(tx *lab.Tx) {
	if in.Pin {
		tx.Pin(in.Run.CodeVersion)
	}
}

func (in *intent) amend(change func(*event.Run, *event.RunFacts)) {
	facts := in.Run.Facts()
	change(&in.Run, &facts)
	in.Run.SetFacts(facts)
}

// advance moves the run to a new phase, and saves the intent durably.
func (in *intent) advance(to phase) error {
	in.Phase = to
	if err := fsutil.ReplaceDurably(in.lab.StatePath(in.file()), string(canon.Marshal(in))); err != nil {
		return err
	}
	dir, err := os.Open(in.lab.StatePath(intentsDir))
	if err != nil {
		return err
	}
	_ = dir.Sync() // makes the rename durable; not every system supports it
	return dir.Close()
}

// reload reads the intent again, and reports whether it is still there.
func (in *intent) reload() (bool, error) {
	saved, err := lab.ReadState[*intent](in.lab, in.file())
	if err != nil || saved == nil {
		return false, err
	}
	saved.lab = in.lab
	*in = *saved
	return true, nil
}

// isReserved reports whether the run has an attempt that is announced and not closed.
func (in *intent) isReserved() (bool, error) {
	open, err := in.lab.Keeper.Attempts()
	return findAttempt(open, in.Nonce) != nil, err
}

// abandon cleans up after a run that failed before its command started. If its
// attempt is already reserved, the intent stays for the plan's next run to take over.
func (in *intent) abandon() error {
	if reserved, err := in.isReserved(); err != nil {
		return err
	} else if !reserved {
		return in.forget()
	}
	in.lab.Say(lab.Info, "the command did not start, so the attempt is not spent: the next run of %s on this machine takes it over", in.Run.Plan)
	return os.RemoveAll(in.lab.Path(in.pendingDir()))
}

// forget drops the intent of a command that never started.
func (in *intent) forget() error {
	return errors.Join(os.RemoveAll(in.lab.Path(in.pendingDir())), os.RemoveAll(in.workDir()), os.RemoveAll(in.lab.StatePath(in.file())))
}

var errRunning = errors.New("it is still running")

// hold takes the run's lock, or fails with errRunning.
func (in *intent) hold() (release func(), err error) {
	if err := os.MkdirAll(in.lab.StatePath(intentsDir), 0o777); err != nil {
		return nil, err
	}
	lock := flock.New(in.lockPath(), flock.SetPermissions(0o666))
	if locked, err := lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, errRunning
	}
	return func() {
		_ = lock.Unlock() // the lock ends with the process in any case
		// While the intent exists, every process must lock this same file.
		if _, err := os.Stat(in.lab.StatePath(in.file())); errors.Is(err, fs.ErrNotExist) {
			_ = os.Remove(in.lockPath()) // or removeLeftovers does it later
		}
	}, nil
}

// running reports whether a process holds the run's lock. Unlike hold, it
// creates and removes no file.
func (in *intent) running() (bool, error) {
	lock := flock.New(in.lockPath(), flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryRLock()
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	return !free, lock.Unlock()
}

// stateFiles lists intentsDir, which does not exist before the first run.
func stateFiles(l *lab.Lab) ([]fs.DirEntry, error) {
	entries, err := os.ReadDir(l.StatePath(intentsDir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return entries, err
}

// removeLeftovers removes the files of processes that were killed before they
// saved an intent, or after their run was recorded. It leaves recent ones, which
// may be in use.
func removeLeftovers(l *lab.Lab) error {
	entries, err := stateFiles(l)
	for _, entry := range entries {
		if info, err := entry.Info(); err != nil || time.Since(info.ModTime()) < time.Hour {
			continue
		}
		if strings.HasPrefix(entry.Name(), fsutil.TempPrefix) {
			err = errors.Join(err, os.RemoveAll(l.StatePath(intentsDir, entry.Name())))
		}
		nonce, isLock := strings.CutSuffix(entry.Name(), ".lock")
		if !isLock {
			continue
		}
		in := &intent{Nonce: nonce, lab: l}
		if present, err := in.reload(); present || err != nil { // loadIntents reports the error
			continue
		}
		if release, busy := in.hold(); busy == nil {
			err = errors.Join(err, os.RemoveAll(in.workDir()))
			release()
		}
	}
	return err
}

// loadIntents returns the runs of this checkout that are not yet recorded. It
// warns of an intent that cannot be read, and skips it.
func loadIntents(l *lab.Lab) ([]*intent, error) {
	var found []*intent
	entries, err := stateFiles(l)
	for _, entry := range entries {
		nonce, isIntent := strings.CutSuffix(entry.Name(), ".json")
		if !isIntent {
			continue
		}
		in := &intent{Nonce: nonce, lab: l}
		if present, err := in.reload(); present {
			found = append(found, in)
		} else if err != nil {
			l.Say(lab.Warning, "cannot read the state of an unrecorded run in %s: %v", l.State, err)
		}
	}
	return found, err
}
