package audit

import (
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/refs/git"
	"claimset/refs/internal/layout"
)

// An identity holds what is needed to recognise a study's commits and logs on
// other branches.
type identity struct {
	name string
	// own is the first-parent line. Further parents are code, so neither a merge
	// base nor the set of all roots can tell the two apart.
	own   map[git.OID]bool
	inits map[canon.Hash]bool
	// adopted lists the code commits that the study was adopted from. They may contain it.
	adopted []git.OID
}

func identify(repo *git.Repo, tips []layout.StudyTip) ([]*identity, error) {
	var all []*identity
	for _, tip := range tips {
		i := slices.IndexFunc(all, func(s *identity) bool { return s.name == tip.Study })
		if i < 0 {
			i, all = len(all), append(all, &identity{name: tip.Study, own: map[git.OID]bool{}, inits: map[canon.Hash]bool{}})
		}
		if err := all[i].addHistory(repo, tip.Commit); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// addHistory adds the first-parent history of tip to the identity, unless it holds
// no record. Otherwise a code branch that is named like a study would make all the
// code count as a study.
func (s *identity) addHistory(repo *git.Repo, tip git.OID) error {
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
		log, err := repo.EntryAt(id, layout.LabDir+"/"+record.MainLogPath)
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
