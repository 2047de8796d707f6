package runs

import (
	"path/filepath"

	"claimset/cmd/internal/app"
	"claimset/git-claimset/event"
	"claimset/git-claimset/experiment"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/runner"
)

// ReadSettings reads each FILE#KEY, with paths from the working directory.
func ReadSettings(s *app.Session, names []string) ([]experiment.Setting, error) {
	settings := make([]experiment.Setting, len(names))
	for i, name := range names {
		path, key, ok := record.SplitSetting(name)
		if !ok {
			return nil, app.Usagef("--setting takes FILE#KEY, not %q", name).Try("--setting configs/train.yaml#optim.lr")
		}
		place, err := s.Open()
		if err != nil {
			return nil, err
		}
		if settings[i], err = experiment.ReadSetting(path, key); err != nil {
			return nil, rules.Refuse(rules.Schema, "--setting %s: %v", name, err)
		}
		settings[i].File.Path = filepath.ToSlash(filepath.Clean(place.DataPath(path)))
	}
	return settings, nil
}

// addSettings adds to a job the settings that were named, and those of its plan.
func addSettings(s *app.Session, job *runner.Job, names []string) error {
	settings, err := ReadSettings(s, names)
	if err != nil {
		return err
	}
	if job.Plan != "" {
		_, view, err := s.Load()
		if err != nil {
			return err
		}
		if code := s.Place().Code; code != nil {
			planned := experiment.RereadSettings(record.Body[event.Plan](view, job.Plan), code.Top, code.Tracks)
			settings = append(planned, settings...)
		}
	}
	for _, setting := range settings {
		setting.RecordIn(job)
	}
	return nil
}
