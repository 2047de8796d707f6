package convention

import (
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
)

const (
	// ParamOptions is the parameter that holds the options of a sweep, and others
	// that are needed to make the run again.
	ParamOptions = "run_options"
	// ParamName is the parameter that holds the label that the user gave a run.
	ParamName = "run_name"

	// PackagesFile is the output that holds a listing of the installed packages.
	PackagesFile = "environment.txt"
	// NotebookFile is the output that holds the code of a notebook's cell.
	NotebookFile = "notebook-cell.py"
)

// RunName returns the label that the user gave a run, or "".
func RunName(run *event.Run) string {
	name, _ := run.Parameters.Get(ParamName).Text()
	return name
}

// UserParameters returns a run's parameters without those that the tool sets.
// If the run has one seed, that is the parameter seed.
func UserParameters(run *event.Run) canon.Object {
	parameters := slices.DeleteFunc(run.GivenParameters(), func(p canon.Entry[canon.Value]) bool {
		switch p.Key {
		case ParamOptions, ParamName, event.ParamImported, event.ParamDirectory:
			return true
		case event.ParamReproduces, event.ParamTolerance, event.ParamIgnored:
			return run.Reproduces() != ""
		}
		return false
	})
	if len(run.Seeds) == 1 && parameters.Get("seed") == "" {
		parameters.Set("seed", run.Seeds[0])
	}
	return parameters
}

// ConfigParameter returns the name of the parameter for a key of a configuration.
// That is the key, unless the tool gives that name a meaning of its own.
func ConfigParameter(key string) string {
	reserved := []string{event.ParamImported, event.ParamReproduces, event.ParamTolerance, event.ParamIgnored, event.ParamDirectory, "counter"}
	if slices.Contains(reserved, key) || strings.HasPrefix(key, "run_") || strings.Contains(key, "#") {
		return "config." + strings.ReplaceAll(key, "#", "_")
	}
	return key
}
