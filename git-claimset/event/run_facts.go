package event

import (
	"io/fs"
	"path"

	"claimset/git-claimset/canon"
)

// ParamFacts is the parameter of a run that holds its RunFacts. It is absent if
// the tool noticed nothing.
const ParamFacts = "run_facts"

// RunFacts are what the tool noticed about a run that the specification has no
// field for. Paths are relative to the top of the code's checkout.
type RunFacts struct {
	// CodeChanged lists the files of the code that were edited during the run.
	CodeChanged []string `json:"code_changed,omitempty"`
	// Rewritten lists scripts and data that were written to during the run, but had
	// their original content whenever the tool looked.
	Rewritten []string `json:"rewritten,omitempty"`
	// Untracked lists the scripts that the command names and git does not track, and
	// edited code whose changes the run did not keep. Small untracked scripts are kept
	// among the outputs, under UntrackedDir.
	Untracked []string `json:"untracked,omitempty"`
	// Overridden lists each setting, as FILE#KEY, to which the command gives
	// another value than the file. The run's parameter has the command's value.
	Overridden []string `json:"overridden,omitempty"`
	// DataChanged lists the declared data that changed during the run.
	DataChanged []string `json:"data_changed,omitempty"`
	// Preexisting lists files that, before a confirmatory run started, already
	// held exactly the bytes that it then reported as results.
	Preexisting []string `json:"preexisting,omitempty"`
	// OldRows lists tables of results that began with rows which they already had
	// before the command. Those rows are among the run's results.
	OldRows []string `json:"old_rows,omitempty"`
	// OutputsLost is set if the study's checkout was deleted during the run.
	OutputsLost bool `json:"outputs_lost,omitempty"`
	// ReservedAt is set if the run took over an attempt that was reserved earlier, for a
	// command that never started.
	ReservedAt Time `json:"reserved_at,omitempty"`
	// Restarts has an entry for each time that an interrupted cell was started again.
	Restarts []Restart `json:"restarts,omitempty"`
}

// UntrackedDir is the folder of a run's outputs that holds its untracked scripts.
const UntrackedDir = "untracked"

// KeptScript returns the output that holds a run's copy of an untracked script.
func KeptScript(file string) string {
	if !fs.ValidPath(file) { // it lies outside the checkout
		return "untracked-outside/" + path.Base(file)
	}
	return UntrackedDir + "/" + file
}

// A Restart is a further start of a sweep's cell, or of a run without cells.
type Restart struct {
	Cell string `json:"cell,omitempty"` // such as "seed=3, variant=int8"
	At   Time   `json:"at"`
	// HadResults is set if the interrupted try had already written results, which
	// someone could have read before deciding to interrupt it.
	HadResults bool `json:"had_results,omitempty"`
}

// Facts returns what the tool noticed about the run. Another tool may use the
// parameter's name for something else, which gives no facts.
func (b *Run) Facts() (facts RunFacts) {
	if recorded := b.Parameters.Get(ParamFacts); recorded.IsNull() || canon.Unmarshal(recorded, &facts) != nil {
		return RunFacts{}
	}
	return facts
}

// SetFacts replaces the run's facts.
func (b *Run) SetFacts(facts RunFacts) {
	b.Parameters = b.GivenParameters()
	if value := canon.Marshal(facts); value != "{}" {
		b.Parameters.Set(ParamFacts, value)
	}
}

// GivenParameters returns a copy of the parameters without the facts, for
// comparing what two runs were asked to do.
func (b *Run) GivenParameters() canon.Object {
	var given canon.Object
	for _, p := range b.Parameters {
		if p.Key != ParamFacts {
			given = append(given, p)
		}
	}
	return given
}
