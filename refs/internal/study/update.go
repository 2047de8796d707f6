package study

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/refs/git"
	"claimset/refs/internal/checkout"
	"claimset/refs/internal/layout"
)

const updateFile = "advance.json"

// An update moves the branch and its checkout to a commit that was fetched or
// replayed. It is journalled first, so that the next command can finish it after a
// crash.
type update struct {
	From git.OID `json:"from"`
	To   git.OID `json:"to"`
	// Moves rename the untracked files of runs and sources that have new IDs.
	// One may take another's path, so all get temporary names first (Parked).
	Moves  []event.Move `json:"moves,omitempty"`
	Parked bool         `json:"parked,omitempty"`
	// Replayed is set if To is the result of a replay rather than a fast-forward.
	Replayed bool               `json:"replayed,omitempty"`
	Results  []lab.ReplayResult `json:"fates,omitempty"`
	// Provisional is set if Printed, or else To, is the last commit whose IDs were printed.
	Provisional bool    `json:"provisional,omitempty"`
	Printed     git.OID `json:"printed,omitempty"`
}

// protect points a ref at the commits that an update moves to, so that git gc keeps
// them however long an interrupted update waits. It returns git.ErrMissing if some
// of their objects are gone already.
func (s *Study) protect(u update) error {
	ref := "refs/claimset/replay/" + s.Name
	err := s.Code.SetRef(ref, u.To)
	_, walkErr := s.Code.DiskUsage(u.To, s.Remote()) // it visits every unpushed object
	if lost := cmp.Or(walkErr, s.checkFilesPresent(u)); lost != nil {
		return errors.Join(fmt.Errorf("%w: %w", git.ErrMissing, lost), s.Code.DeleteRef(ref))
	}
	return err
}

func (s *Study) update(u update) error {
	if err := s.saveUpdate(u); err != nil {
		return err
	}
	return s.Resume()
}

// checkFilesPresent returns git.ErrMissing if this clone lacks a file that the update
// would write. Once it is journalled, an update has to be finished.
func (s *Study) checkFilesPresent(u update) error {
	differences, err := s.Code.Diff(u.From, u.To)
	if err != nil {
		return err
	}
	blobs := newBlobs(differences)
	s.Code.Prefetch(blobs)
	_, err = s.Code.Sizes(blobs)
	return err
}

func (s *Study) saveUpdate(u update) error {
	return lab.ReplaceDurably(s.Lab.StatePath(updateFile), string(canon.Marshal(u)))
}

// Rewrite replaces the unpushed commits by others that hold the same logs. The
// remote has just accepted pushed, and build returns the new tip, given the old
// one. The caller holds the push lock.
func (s *Study) Rewrite(pushed git.OID, build func(tip git.OID) (git.OID, error)) error {
	if err := s.setPushed(pushed); err != nil {
		return err
	}
	return s.Lab.WhenCommitted(func(lab.Texts) error {
		from, err := s.Tip()
		if err != nil {
			return err
		}
		to, err := build(from)
		if err != nil {
			return err
		}
		u := update{From: from, To: to, Replayed: true, Provisional: true}
		if err := s.protect(u); err != nil {
			return err
		}
		if _, err := s.backUp(from); err != nil {
			return err
		}
		return s.update(u)
	})
}

// Resume implements lab.Keeper.
func (s *Study) Resume() error {
	u, err := lab.ReadState[update](s.Lab, updateFile)
	if err != nil {
		return err
	}
	if u.To == "" {
		return s.ensureIndex()
	}
	if !u.Parked && len(u.Moves) > 0 {
		u.Parked = true
		if err := s.moveUntracked(u.Moves, true); err != nil {
			return err
		}
		if err := s.saveUpdate(u); err != nil {
			return err
		}
	}
	if err := s.switchTo(u); err != nil {
		return err
	}
	if err := s.moveUntracked(u.Moves, false); err != nil {
		return err
	}
	if u.Replayed {
		for i := range u.Results {
			u.Results[i].Replay = string(u.To)
		}
		err = errors.Join(s.Lab.SaveReplayResults(u.Results), s.dropOrphanedReceipts(u.To), s.SetMark(Trusted, u.To))
	} else {
		err = errors.Join(s.SetMark(Received, u.To), s.SetMark(Trusted, "")) // the next write checks the chains
	}
	if u.Provisional {
		err = errors.Join(err, s.SetMark(provisional, cmp.Or(u.Printed, u.To)))
	}
	if err != nil {
		return err
	}
	return os.Remove(s.Lab.StatePath(updateFile))
}

func (s *Study) switchTo(u update) error {
	differences, err := s.Code.Diff(u.From, u.To)
	if err != nil {
		return err
	}
	edits := git.Edits{}
	for _, d := range differences {
		if err := s.saveLocalEdit(d); err != nil {
			return err
		}
		edits[d.Path] = d.New
	}
	if differences, err = s.exceptKeptOut(differences, u.To); err != nil {
		return err
	}
	if err := s.WriteFiles(differences); err != nil {
		return err
	}
	if err := s.Worktree.Stage(edits); err != nil {
		return err
	}
	if tip, err := s.Tip(); err != nil || tip == u.To {
		return err
	}
	return s.Code.MoveRef(layout.Ref(s.Name), u.From, u.To)
}

// exceptKeptOut removes the deletions of files that the commit to lists as kept
// out of git. They stay in the folder, which has the only copy.
func (s *Study) exceptKeptOut(differences []git.Difference, to git.OID) ([]git.Difference, error) {
	if !slices.ContainsFunc(differences, func(d git.Difference) bool { return d.New.ID == "" }) {
		return differences, nil
	}
	texts, err := s.textsAt(to)
	if err != nil {
		return nil, err
	}
	listed, _ := record.ParseLines[record.KeptOut](texts[record.KeptOutPath]) // verify reports a damaged line
	hashes := map[string]canon.Hash{}
	for _, k := range listed {
		hashes[path.Join(layout.LabDir, k.Path)] = k.Hash
	}
	var patterns []string
	differences = slices.DeleteFunc(differences, func(d git.Difference) bool {
		if d.New.ID != "" || hashes[d.Path] == "" {
			return false
		}
		if hash, err := lab.HashPath(s.Path(d.Path)); err != nil || hash != hashes[d.Path] {
			return false // gone already, or another clone's run now has this ID
		}
		patterns = append(patterns, checkout.IgnorePattern(d.Path))
		return true
	})
	return differences, checkout.Exclude(s.Code, patterns...)
}

// saveLocalEdit moves a file aside if the user has edited it and the update would
// overwrite it.
func (s *Study) saveLocalEdit(d git.Difference) error {
	if _, checked := layout.AppendOnly(d.Path); checked {
		return nil
	}
	path := s.Path(d.Path)
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || !filepath.IsLocal(d.Path) {
		return nil
	}
	data, err := os.ReadFile(path)
	if id := s.Code.BlobID(string(data)); err != nil || id == d.Old.ID || id == d.New.ID {
		return err
	}
	aside, err := s.Lab.Aside(d.Path)
	if err != nil {
		return err
	}
	s.Lab.Say(lab.Warning, "%s was changed both here and on the remote; your version is now %s", d.Path, aside)
	return lab.Rename(path, aside)
}

// moveUntracked moves untracked files to temporary names if park is set, and
// otherwise from those names to their destinations.
func (s *Study) moveUntracked(moves []event.Move, park bool) error {
	var err error
	for i, m := range moves {
		parked := "private/.parked-" + strconv.Itoa(i)
		from, to := parked, m.To
		if park {
			from, to = m.From, parked
		}
		_, ignoreErr := s.Lab.PrivatePath("")
		err = errors.Join(err, ignoreErr, lab.Rename(s.Lab.Path(from), s.Lab.Path(to)), lab.Rename(s.PrivateCopy(from), s.PrivateCopy(to)))
		if !park && !lab.IsPrivate(to) {
			err = errors.Join(err, checkout.Exclude(s.Code, checkout.IgnorePattern(layout.LabDir+"/"+to)))
		}
	}
	return err
}

// ensureIndex rebuilds the index if an interrupted checkout left none.
func (s *Study) ensureIndex() error {
	if _, err := os.Stat(filepath.Join(s.Worktree.GitDir, "index")); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	tip, err := s.Tip()
	if err != nil {
		return err
	}
	return s.Worktree.ResetIndex(tip)
}
