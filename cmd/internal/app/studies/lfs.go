package studies

import (
	"claimset/cmd/internal/app"
	"claimset/cmd/internal/largefiles"
	"claimset/git-claimset/lab"
	"claimset/refs"
)

// UseLFS makes the one study that was set up store its large outputs in Git LFS,
// and uploads those that this checkout has.
func UseLFS(s *app.Session, done []refs.Setup) error {
	if len(done) != 1 {
		return app.Usagef("--lfs is for one study").Try("add --study NAME")
	} else if s.DryRun {
		return nil
	}
	place := done[0].Place
	if err := largefiles.Enable(place); err != nil {
		return err
	}
	s.Say(lab.Info, "%s stores its large outputs in Git LFS", place.Name)
	largefiles.Upload(place, "")
	return nil
}
