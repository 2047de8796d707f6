package event

import (
	"slices"

	"claimset/git-claimset/canon"
)

// Run parameters to which this tool gives a meaning. Other tools treat them as
// ordinary parameters.
const (
	ParamImported   = "imported"
	ParamReproduces = "reproduces"
	ParamTolerance  = "tolerance"
	// ParamIgnored lists the variables that a rerun is not compared in.
	ParamIgnored   = "ignored_variables"
	ParamDirectory = "working_directory"
)

// PatchFile is the output that holds the uncommitted changes that a run was made with.
const PatchFile = "uncommitted.patch"

// Directory returns the folder of the code that the run was started in.
func (b *Run) Directory() string {
	if dir, _ := b.Parameters.Get(ParamDirectory).Text(); dir != "" {
		return dir
	}
	return "."
}

// Imported reports whether the run imported existing results, in which case the
// code that made them is unknown.
func (b *Run) Imported() bool { return b.Parameters.Get(ParamImported) == "true" }

// Reproduces returns the run of which this one is a rerun, or "".
func (b *Run) Reproduces() ID {
	if id, _ := b.Parameters.Get(ParamReproduces).Text(); ID(id).Type() == TypeRun {
		return ID(id)
	}
	return ""
}

// Tolerance returns by what fraction a rerun's numbers may differ from those of
// the run that it reproduces.
func (b *Run) Tolerance() float64 {
	tolerance, _ := b.Parameters.Get(ParamTolerance).Float()
	return max(tolerance, 0)
}

// Ignores reports whether a rerun may differ from its original in this variable.
func (b *Run) Ignores(variable string) bool {
	var ignored []string
	return b.Reproduces() != "" && canon.Unmarshal(b.Parameters.Get(ParamIgnored), &ignored) == nil && slices.Contains(ignored, variable)
}
