package cli

import (
	"path/filepath"

	"claimset/git-claimset/event"
	"claimset/git-claimset/experiment"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/runner"
)

func declareSettings(f *Flags, settings *[]string) {
	f.Each(settings, "setting", "record the value at `FILE#KEY` of a JSON, YAML or TOML file, with the file's hash; nested keys are joined by dots")
}

// readSettings reads what the user named, by paths from the working directory.
func (c *Call) readSettings(names []string) ([]experiment.Setting, error) {
	settings := make([]experiment.Setting, len(names))
	for i, name := range names {
		path, key, ok := record.SplitSetting(name)
		if !ok {
			return nil, usagef("--setting takes FILE#KEY, not %q", name).try("--setting configs/train.yaml#optim.lr")
		}
		place, err := c.Open()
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

// fixSettings adds settings to a plan's rule.
func (c *Call) fixSettings(plan *event.Plan, names []string) error {
	if len(names) > 0 && plan.Decision == nil {
		return usagef("a setting is fixed as a parameter of the decision rule, and this plan has none").try("give --setting to its runs instead")
	}
	settings, err := c.readSettings(names)
	for _, s := range settings {
		s.FixIn(plan.Decision)
	}
	return err
}

// recordSettings adds to a job the settings that were named, and those of its plan.
func (c *Call) recordSettings(job *runner.Job, names []string) error {
	settings, err := c.readSettings(names)
	if err == nil && job.Plan != "" {
		var view *record.Record
		if _, view, err = c.Load(); err == nil && c.place.Code != nil {
			planned := experiment.RereadSettings(record.Body[event.Plan](view, job.Plan), c.place.Code.Top, c.place.Code.Tracks)
			settings = append(planned, settings...)
		}
	}
	for _, s := range settings {
		s.RecordIn(job)
	}
	return err
}
