package refs

import (
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/refs/git"
)

// An identity is what a study can be recognised by in other history.
type identity struct {
	name string
	// own is the first-parent line. Further parents are code, so neither a merge
	// base nor the set of all roots can tell the two apart.
	own   map[git.OID]bool
	inits map[canon.Hash]bool
	// adopted is the code from which the study was adopted, which rightly held it.
	adopted []git.OID
}

func identify(repo *git.Repo, tips []StudyTip) ([]*identity, error) {
	var all []*identity
	for _, tip := range tips {
		i := slices.IndexFunc(all, func(s *identity) bool { return s.name == tip.Study })
		if i < 0 {
			i, all = len(all), append(all, &identity{name: tip.Study, own: map[git.OID]bool{}, inits: map[canon.Hash]bool{}})
		}
		if err := all[i].learn(repo, tip.Commit); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// learn adds a line to the identity, unless no commit of it holds a record: a
// code branch with a study's name must not make all the code a study.
func (s *identity) learn(repo *git.Repo, tip git.OID) error {
	if tip == "" || s.own[tip] {
		return nil
	}
	line, err := repo.Line(tip)
	if err != nil {
		return err
	}
	first, err := firstInit(repo, line)
	if err != nil || first == "" {
		return err
	}
	s.inits[first] = true
	for _, id := range line {
		s.own[id] = true
	}
	if len(line) < 2 {
		return nil
	}
	second, err := repo.Commit(line[1]) // §3.4
	if err == nil {
		s.adopted = append(s.adopted, second.FurtherParents()...)
	}
	return err
}

// firstInit returns the hash of the INIT of the earliest log on a line, or "".
func firstInit(repo *git.Repo, line []git.OID) (canon.Hash, error) {
	for _, id := range line {
		log, err := repo.EntryAt(id, LabDir+"/"+record.MainLogPath)
		if err != nil {
			return "", err
		}
		if first, err := initOf(repo, log); first != "" || err != nil {
			return first, err
		}
	}
	return "", nil
}

// initOf returns the hash of the event that a file begins with, or "" if it is no log.
func initOf(repo *git.Repo, file git.Entry) (canon.Hash, error) {
	if !file.Mode.IsRegular() {
		return "", nil
	}
	data, err := repo.Blob(file.ID)
	line, _, _ := strings.Cut(strings.TrimPrefix(string(data), "\ufeff"), "\n")
	if e, notLog := event.Parse(strings.TrimSpace(line)); notLog == nil {
		return e.Hash(), err
	}
	return "", err
}
