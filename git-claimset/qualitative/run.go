package qualitative

import (
	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/runner"
)

// A run finds the snapshot in this file of its folder, and its path in this variable.
const (
	CodingsFile     = "codings.json"
	CodingsVariable = "CLAIMSET_CODINGS"
)

// codingsBlock ties a run to the snapshot that it was given.
type codingsBlock struct {
	Path  string     `json:"path"`
	Hash  canon.Hash `json:"hash"`
	Count int        `json:"count"`
}

// supplyCodings gives a run the codings in force, if there are any.
func supplyCodings(view *record.Record, run *event.Run) ([]runner.Input, error) {
	snapshot := Take(view)
	if len(snapshot.Codings) == 0 {
		return nil, nil
	}
	data := canon.Marshal(snapshot).Indented(1)
	block := codingsBlock{CodingsFile, canon.Sum(data), len(snapshot.Codings)}
	if view.Features.Extensions {
		setPart(&run.Blocks, codingsKey, block)
	} else {
		run.Codings = canon.Marshal(block)
	}
	return []runner.Input{{Name: CodingsFile, Data: data, Variable: CodingsVariable}}, nil
}
