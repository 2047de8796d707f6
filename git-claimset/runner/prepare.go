package runner

import (
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// A Preparer is called before a run is checked, with the record as its writer sees
// it. It may refuse the run, add to it, and supply files.
type Preparer func(view *record.Record, run *event.Run) ([]Input, error)

var preparers []Preparer

// Register adds a Preparer that is called for every run.
func Register(p Preparer) { preparers = append(preparers, p) }

// prepare calls the extensions' preparers, and then the job's.
func prepare(job Job, view *record.Record, run *event.Run) (inputs []Input, err error) {
	for _, p := range append(slices.Clip(preparers), job.Prepare) {
		if p == nil {
			continue
		}
		supplied, err := p(view, run)
		if err != nil {
			return nil, err
		}
		inputs = append(inputs, supplied...)
	}
	return append(inputs, job.Inputs...), nil
}
