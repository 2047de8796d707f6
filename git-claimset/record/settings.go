package record

import (
	"fmt"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
)

// A setting is a value that was read from a file. It is kept as a parameter named
// FILE#KEY: a run's own, or one of a plan's rule.

// SplitSetting splits a parameter's name of the form FILE#KEY.
func SplitSetting(name string) (file, key string, ok bool) {
	file, key, ok = strings.Cut(name, "#")
	return file, key, ok && file != "" && key != ""
}

// Settings returns the settings that a plan, which may be nil, has fixed.
func Settings(plan *event.Plan) canon.Object {
	var settings canon.Object
	if plan != nil && plan.Decision != nil {
		for _, p := range plan.Decision.Parameters {
			if _, _, isSetting := SplitSetting(p.Key); isSetting {
				settings = append(settings, p)
			}
		}
	}
	return settings
}

// SettingWarnings warns of each setting in which a run differs from its plan.
func SettingWarnings(plan *event.Plan, run *event.Run) []string {
	var warnings []string
	for _, planned := range Settings(plan) {
		switch used, recorded := run.Parameters.Lookup(planned.Key); {
		case !recorded:
			warnings = append(warnings, fmt.Sprintf("the plan fixed %s at %s, and the run does not record that setting", planned.Key, planned.Value))
		case !canon.Equal(used, planned.Value) && used.String() != planned.Value.String():
			warnings = append(warnings, fmt.Sprintf("the plan fixed %s at %s, and the run has %s", planned.Key, planned.Value, used))
		}
	}
	return warnings
}
