package app

import (
	"os"

	"claimset/cmd/internal/largefiles"
	"claimset/cmd/internal/privatedata"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/runner"
	"claimset/refs"
	"claimset/refs/git"
)

// Runner returns the runner of the session's open lab, without standard streams.
func (s *Session) Runner() *runner.Runner {
	return &runner.Runner{
		Lab: s.place.Lab, Version: s.Version, Concerns: s.WarningsBeforeRun, MaxFileSize: s.place.MaxFileSize(), MaxTotalSize: s.place.MaxPushSize(),
		Env:              git.CleanEnv(os.Environ()),
		ReadsPrivateData: s.readsPrivateData,
		Restore: func() error {
			place, err := refs.Find(s.Where())
			if err == nil {
				place.Close()
			}
			return err
		},
	}
}

func (s *Session) readsPrivateData(view *record.Record, draft *event.Run) (bool, error) {
	file, err := privatedata.ReadBy(s.place, view, draft)
	if file != "" {
		s.Say(lab.Info, "%s is private, so what this run prints and writes stays in this checkout", file)
	}
	return file != "", err
}

// AfterRun does what follows the recording of a run.
func (s *Session) AfterRun(o *runner.Outcome) {
	s.AttachNotes(o.Run)
	largefiles.Upload(s.place, o.Run.ID)
}
