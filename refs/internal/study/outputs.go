package study

import (
	"errors"
	"os"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/progress"
	"claimset/refs/git"
	"claimset/refs/internal/layout"
	"claimset/refs/internal/pack"
)

// savedOutputsFile lists the blobs that hold the outputs of changes whose commit
// failed. The commit may be retried days later, after the files have been edited.
const savedOutputsFile = "shelf.json"

type savedOutput struct {
	Hash canon.Hash `json:"hash"`
	ID   git.OID    `json:"id"`
}

func (s *Study) savedOutputs() (map[canon.Hash]git.OID, error) {
	list, err := lab.ReadState[[]savedOutput](s.Lab, savedOutputsFile)
	ids := make(map[canon.Hash]git.OID, len(list))
	for _, item := range list {
		ids[item.Hash] = item.ID
	}
	return ids, err
}

// saveOutputs stores the outputs of changes that could not be committed.
func (s *Study) saveOutputs(changes []*lab.Change) error {
	ids, err := s.savedOutputs()
	if err != nil {
		return err
	}
	var list []savedOutput
	for _, c := range changes {
		for _, output := range c.Outputs {
			id := ids[output.Hash]
			if id == "" {
				entry, _ := s.storeIntact(output, nil) // the caller reports why the commit failed
				id = entry.ID
			}
			if id != "" {
				list = append(list, savedOutput{output.Hash, id})
			}
		}
	}
	if len(list) == 0 {
		return nil
	}
	return lab.ReplaceDurably(s.Lab.StatePath(savedOutputsFile), string(canon.Marshal(list)))
}

// From manyOutputs on, the files of up to smallOutput bytes are stored in a batch.
// Larger ones stay loose, so that git looks for deltas between them.
const manyOutputs, smallOutput = 100, 32 << 10

// storeIntact stores an output, in batch if it is small and that is not nil. The
// entry is zero if the file is not as it was hashed.
func (s *Study) storeIntact(output event.File, batch *pack.Batch) (git.Entry, error) {
	info, err := os.Lstat(s.Lab.Path(output.Path))
	if errors.Is(err, os.ErrPermission) {
		return git.Entry{}, err
	} else if err != nil || !info.Mode().IsRegular() {
		return git.Entry{}, nil
	}
	if batch != nil && info.Size() <= smallOutput {
		content, err := os.ReadFile(s.Lab.Path(output.Path))
		if err != nil || canon.Sum(content) != output.Hash {
			return git.Entry{}, err
		}
		id, err := batch.Add(string(content))
		return git.Entry{Mode: modeOf(info), ID: git.OID(id)}, err
	}
	entry, hash, err := s.StoreFile(layout.LabDir + "/" + output.Path)
	if err != nil || hash != output.Hash {
		return git.Entry{}, err
	}
	return entry, nil
}

// storeOutputs adds outputs to edits, as their runs wrote them. An output whose
// content is lost is left out, so that it cannot block all later commits.
func (s *Study) storeOutputs(outputs []event.File, edits git.Edits) error {
	saved, err := s.savedOutputs()
	if err != nil {
		return err
	}
	var batch *pack.Batch
	if len(outputs) >= manyOutputs {
		batch = s.Code.NewBatch(s.Branch())
	}
	task := progress.Start("storing outputs", len(outputs))
	defer task.End()
	for _, output := range outputs {
		task.Add(1)
		file := layout.LabDir + "/" + output.Path
		entry, err := s.storeIntact(output, batch)
		if err = errors.Join(err, s.OverrideAttributes(file)); err != nil {
			return err
		}
		switch id := saved[output.Hash]; {
		case entry.ID != "":
			edits[file] = entry
		case id != "" && s.hasObject(id):
			edits[file] = git.Entry{Mode: git.File, ID: id}
			s.Lab.Say(lab.Warning, "%s was changed after its run; the commit gets what the run wrote, which git claimset doctor --fix then puts back", file)
		default:
			s.Lab.Say(lab.Alert, "%s was changed after its run and no copy is left, so the run is committed without it, and verify will say so", file)
		}
	}
	if batch == nil {
		return nil
	}
	return batch.Flush()
}

// hasObject reports whether an unreachable object has survived git gc.
func (s *Study) hasObject(id git.OID) bool {
	_, err := s.Code.Sizes([]git.OID{id})
	return err == nil
}
