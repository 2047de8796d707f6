package refs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/refs/git"
)

const advanceFile = "advance.json"

// An advance moves the branch and its checkout to a commit that was not made in
// the checkout. It is written down first, so that the next command can finish it.
type advance struct {
	From git.OID `json:"from"`
	To   git.OID `json:"to"`
	// Moves are of files that no commit holds, whose run or source has a new ID.
	// One may go where another was, so all are parked before any is put back.
	Moves  []event.Move `json:"moves,omitempty"`
	Parked bool         `json:"parked,omitempty"`
	// Replayed is set if To is this tool's work, and not simply the remote's.
	Replayed    bool       `json:"replayed,omitempty"`
	Fates       []lab.Fate `json:"fates,omitempty"`
	Provisional bool       `json:"provisional,omitempty"`
}

func (s *Study) advance(a advance) error {
	if err := s.writeAdvance(a); err != nil {
		return err
	}
	return s.Resume()
}

func (s *Study) writeAdvance(a advance) error {
	return lab.ReplaceDurably(s.lab.StatePath(advanceFile), string(canon.Marshal(a)))
}

// Resume implements lab.Keeper.
func (s *Study) Resume() error {
	a, err := lab.ReadState[advance](s.lab, advanceFile)
	if err != nil {
		return err
	}
	if a.To == "" {
		return s.ensureIndex()
	}
	if !a.Parked && len(a.Moves) > 0 {
		a.Parked = true
		if err := s.shift(a.Moves, true); err != nil {
			return err
		}
		if err := s.writeAdvance(a); err != nil {
			return err
		}
	}
	if err := s.switchTo(a); err != nil {
		return err
	}
	if err := s.shift(a.Moves, false); err != nil {
		return err
	}
	if a.Replayed {
		err = errors.Join(s.lab.RecordFates(a.Fates), s.mark(trusted, a.To))
	} else {
		err = errors.Join(s.mark(received, a.To), s.mark(trusted, "")) // the next write checks the chains
	}
	if a.Provisional {
		err = errors.Join(err, s.mark(provisional, a.To))
	}
	if err != nil {
		return err
	}
	return os.Remove(s.lab.StatePath(advanceFile))
}

func (s *Study) switchTo(a advance) error {
	differences, err := s.code.Diff(a.From, a.To)
	if err != nil {
		return err
	}
	edits := git.Edits{}
	for _, d := range differences {
		if err := s.spare(d); err != nil {
			return err
		}
		edits[d.Path] = d.New
	}
	if err := s.writeFiles(differences); err != nil {
		return err
	}
	if err := s.worktree.Stage(edits); err != nil {
		return err
	}
	if tip, err := s.Tip(); err != nil || tip == a.To {
		return err
	}
	return s.code.MoveRef(Ref(s.Name), a.From, a.To)
}

// spare sets aside a file with changes of the user's that are about to be overwritten.
func (s *Study) spare(d git.Difference) error {
	if _, checked := appendOnly(d.Path); checked {
		return nil
	}
	path := s.path(d.Path)
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || !filepath.IsLocal(d.Path) {
		return nil
	}
	data, err := os.ReadFile(path)
	if id := s.code.BlobID(string(data)); err != nil || id == d.Old.ID || id == d.New.ID {
		return err
	}
	aside, err := s.lab.Aside(d.Path)
	if err != nil {
		return err
	}
	s.lab.Say(lab.Warning, "%s was changed both here and on the remote; your version is now %s", d.Path, aside)
	return lab.Rename(path, aside)
}

// shift parks the files that are to move, or puts them in their new places.
func (s *Study) shift(moves []event.Move, park bool) error {
	var err error
	for i, m := range moves {
		parked := "private/.parked-" + strconv.Itoa(i)
		from, to := parked, m.To
		if park {
			from, to = m.From, parked
		}
		_, ignoreErr := s.lab.PrivatePath("")
		err = errors.Join(err, ignoreErr, lab.Rename(s.lab.Path(from), s.lab.Path(to)), lab.Rename(s.privateCopy(from), s.privateCopy(to)))
		if !park && !lab.IsPrivate(to) {
			err = errors.Join(err, s.code.exclude(pattern(LabDir+"/"+to)))
		}
	}
	return err
}

// ensureIndex finishes a checkout that was cut short.
func (s *Study) ensureIndex() error {
	if _, err := os.Stat(filepath.Join(s.worktree.GitDir, "index")); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	tip, err := s.Tip()
	if err != nil {
		return err
	}
	return s.worktree.ResetIndex(tip)
}
