package verdicts

import (
	"claimset/cmd/internal/app"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
)

// Retract records that a run is faulty, and must not be relied on.
func Retract(s *app.Session, run event.ID, why string) (*lab.Change, error) {
	if event.Blank(why) {
		return nil, rules.Refuse(rules.L7, "a retraction needs its reason").Try("say what is wrong with --why")
	}
	change, err := s.WriteOnLatest(func(tx *lab.Tx, d lab.Draft) error {
		if err := rules.Retractable(tx.ViewOf(d.By), run, d.By); err != nil {
			return err
		}
		return app.AppendAll(tx, d, record.Retract(run, why))
	})
	if err != nil || s.DryRun {
		return change, err
	}
	// A replay may have renumbered the run.
	run = event.As[event.Decision](app.Last(change)).Affects[0]
	r, err := s.LoadEvent(run)
	if err != nil {
		return nil, err
	}
	s.AttachNotes(r.Get(run))
	if body := event.As[event.Run](r.Get(run)); body != nil {
		if t := r.Test(body.Plan); t != nil && t.Decides(run) {
			s.Say(lab.Info, "%s still counts as the attempt of %s, and its verdict is now marked as retracted; after a bug, git claimset retry repeats the test", run, t.ID())
		}
	}
	return change, nil
}
