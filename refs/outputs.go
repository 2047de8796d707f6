package refs

import (
	"errors"
	"os"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/progress"
	"claimset/refs/git"
)

// shelfFile lists the objects that hold the outputs of changes that wait for
// their commit. The wait can be days, and the files may be edited meanwhile.
const shelfFile = "shelf.json"

type shelved struct {
	Hash canon.Hash `json:"hash"`
	ID   git.OID    `json:"id"`
}

func (s *Study) shelf() (map[canon.Hash]git.OID, error) {
	list, err := lab.ReadState[[]shelved](s.lab, shelfFile)
	ids := make(map[canon.Hash]git.OID, len(list))
	for _, item := range list {
		ids[item.Hash] = item.ID
	}
	return ids, err
}

// shelve stores the outputs of changes that could not be committed.
func (s *Study) shelve(changes []*lab.Change) error {
	ids, err := s.shelf()
	if err != nil {
		return err
	}
	var list []shelved
	for _, c := range changes {
		for _, output := range c.Outputs {
			id := ids[output.Hash]
			if id == "" {
				entry, _ := s.storeIntact(output) // the commit's own error says what is wrong
				id = entry.ID
			}
			if id != "" {
				list = append(list, shelved{output.Hash, id})
			}
		}
	}
	if len(list) == 0 {
		return nil
	}
	return lab.ReplaceDurably(s.lab.StatePath(shelfFile), string(canon.Marshal(list)))
}

// storeIntact stores an output. The entry is zero if the file is not as it was hashed.
func (s *Study) storeIntact(output event.File) (git.Entry, error) {
	if info, err := os.Lstat(s.lab.Path(output.Path)); errors.Is(err, os.ErrPermission) {
		return git.Entry{}, err
	} else if err != nil || !info.Mode().IsRegular() {
		return git.Entry{}, nil
	}
	entry, hash, err := s.storeFile(LabDir + "/" + output.Path)
	if err != nil || hash != output.Hash {
		return git.Entry{}, err
	}
	return entry, nil
}

// storeOutputs adds outputs to edits as their runs left them. One whose bytes are
// gone is left out, for it must not hold up the rest of the record for ever.
func (s *Study) storeOutputs(outputs []event.File, edits git.Edits) error {
	shelf, err := s.shelf()
	if err != nil {
		return err
	}
	task := progress.Start("storing outputs", len(outputs))
	defer task.End()
	for _, output := range outputs {
		task.Add(1)
		file := LabDir + "/" + output.Path
		entry, err := s.storeIntact(output)
		if err = errors.Join(err, s.neutralise(file)); err != nil {
			return err
		}
		switch id := shelf[output.Hash]; {
		case entry.ID != "":
			edits[file] = entry
		case id != "" && s.hasObject(id):
			edits[file] = git.Entry{Mode: git.File, ID: id}
			s.lab.Say(lab.Warning, "%s was changed after its run; the commit gets what the run wrote, which git claimset doctor --fix then puts back", file)
		default:
			s.lab.Say(lab.Alert, "%s was changed after its run and no copy is left, so the run is committed without it, and verify will say so", file)
		}
	}
	return nil
}

// hasObject reports whether git gc has spared an object that no commit holds.
func (s *Study) hasObject(id git.OID) bool {
	_, err := s.code.Sizes([]git.OID{id})
	return err == nil
}
