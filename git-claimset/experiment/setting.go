package experiment

import (
	"fmt"
	"path/filepath"
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/datafile"
	"claimset/git-claimset/event"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
	"claimset/git-claimset/runner"
)

// A Setting is a value in a script's configuration file.
type Setting struct {
	File  event.File // the caller sets its Path, as the record names the file
	Key   string
	Value canon.Value
}

// ReadSetting reads the value at a key of a JSON, YAML or TOML file.
func ReadSetting(path, key string) (Setting, error) {
	data, err := datafile.Load(path)
	if err != nil {
		return Setting{}, err
	}
	values, err := datafile.Keys(path, data)
	if err != nil {
		return Setting{}, err
	}
	value, found := values.Lookup(key)
	if !found || !value.Finite() {
		return Setting{}, fmt.Errorf("the file has no value at that key; it has %s", event.Join(prose.Abridge(values.Keys()), ", "))
	}
	return Setting{event.File{Hash: canon.Sum(data)}, key, value}, nil
}

func (s Setting) name() string { return s.File.Path + "#" + s.Key }

// FixIn adds the setting to a rule, whose parameters are numbers and texts.
func (s Setting) FixIn(rule *event.DecisionRule) {
	if s.Value.Kind() != canon.KindNumber {
		s.Value = canon.Text(s.Value.String())
	}
	rule.Parameters.Set(s.name(), s.Value)
	rule.Parameters.Set(s.File.Path, canon.Text(string(s.File.Hash)))
}

// RecordIn adds the setting to a job's parameters, and its file to the job's data.
func (s Setting) RecordIn(job *runner.Job) {
	if job.Parameters.Set(s.name(), s.Value); !slices.Contains(job.Data, s.File) {
		job.Data = append(job.Data, s.File)
	}
}

// RereadSettings returns a plan's settings as they now are in the checkout at top.
// Someone else may have written the plan, so a file counts only if the code tracks it
// or the plan has its hash; otherwise a plan could copy any file's content into the
// record. A setting that is left out makes the run warn that it is not recorded.
func RereadSettings(plan *event.Plan, top string, tracks func(file string) bool) (settings []Setting) {
	for _, planned := range record.Settings(plan) {
		file, key, _ := record.SplitSetting(planned.Key)
		if !filepath.IsLocal(file) {
			continue
		}
		s, err := ReadSetting(filepath.Join(top, file), key)
		if err == nil && (tracks(file) || plan.Decision.Parameters.Get(file) == canon.Text(string(s.File.Hash))) {
			s.File.Path = file
			settings = append(settings, s)
		}
	}
	return settings
}
