package cli

import (
	"fmt"
	"path/filepath"
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/datafile"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/runner"
)

func declareSettings(f *Flags, settings *[]string) {
	f.Each(settings, "setting", "record the value at `FILE#KEY` of a JSON, YAML or TOML file, with the file's hash; nested keys are joined by dots")
}

// A setting is a value, and the file that it was read from.
type setting struct {
	file  event.File
	key   string
	value canon.Value
}

func (s setting) name() string { return s.file.Path + "#" + s.key }

// readSettings reads what the user named, by paths from the working directory.
func (c *Call) readSettings(names []string) ([]setting, error) {
	settings := make([]setting, len(names))
	for i, name := range names {
		path, key, ok := record.SplitSetting(name)
		if !ok {
			return nil, usagef("--setting takes FILE#KEY, not %q", name).try("--setting configs/train.yaml#optim.lr")
		}
		place, err := c.Open()
		if err != nil {
			return nil, err
		}
		if settings[i], err = readSetting(path, key); err != nil {
			return nil, rules.Refuse(rules.Schema, "--setting %s: %v", name, err)
		}
		settings[i].file.Path = filepath.ToSlash(filepath.Clean(place.DataPath(path)))
	}
	return settings, nil
}

func readSetting(path, key string) (setting, error) {
	data, err := datafile.Load(path)
	if err != nil {
		return setting{}, err
	}
	values, err := datafile.Keys(path, data)
	if err != nil {
		return setting{}, err
	}
	value, found := values.Lookup(key)
	if !found || !value.Finite() {
		return setting{}, fmt.Errorf("the file has no value at that key; it has %s", event.Join(runner.Abridge(values.Keys()), ", "))
	}
	return setting{event.File{Hash: canon.Sum(data)}, key, value}, nil
}

// fixSettings adds settings to a plan's rule, whose parameters are numbers and texts.
func (c *Call) fixSettings(plan *event.Plan, names []string) error {
	if len(names) > 0 && plan.Decision == nil {
		return usagef("a setting is fixed as a parameter of the decision rule, and this plan has none").try("give --setting to its runs instead")
	}
	settings, err := c.readSettings(names)
	for _, s := range settings {
		if s.value.Kind() != canon.KindNumber {
			s.value = canon.Text(s.value.String())
		}
		plan.Decision.Parameters.Set(s.name(), s.value)
		plan.Decision.Parameters.Set(s.file.Path, canon.Text(string(s.file.Hash)))
	}
	return err
}

// recordSettings adds to a job the settings that were named, and those of its plan.
func (c *Call) recordSettings(job *runner.Job, names []string) error {
	settings, err := c.readSettings(names)
	if err == nil && job.Plan != "" {
		var view *record.Record
		if _, view, err = c.Load(); err == nil {
			settings = append(c.rereadSettings(record.Body[event.Plan](view, job.Plan)), settings...)
		}
	}
	for _, s := range settings {
		if job.Parameters.Set(s.name(), s.value); !slices.Contains(job.Data, s.file) {
			job.Data = append(job.Data, s.file)
		}
	}
	return err
}

// rereadSettings returns a plan's settings as they are now. Someone else may have
// written the plan, so only files of the code are read: no other's content gets
// into the record unasked. One that is passed over is warned of as not recorded.
func (c *Call) rereadSettings(plan *event.Plan) []setting {
	var settings []setting
	for _, planned := range record.Settings(plan) {
		file, key, _ := record.SplitSetting(planned.Key)
		if !c.place.Code.Tracks(file) {
			continue
		}
		if s, err := readSetting(filepath.Join(c.place.Code.Top, file), key); err == nil {
			s.file.Path = file
			settings = append(settings, s)
		}
	}
	return settings
}
