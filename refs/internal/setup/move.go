package setup

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/refs/git"
	"claimset/refs/internal/anchor"
	"claimset/refs/internal/checkout"
	"claimset/refs/internal/layout"
	"claimset/refs/internal/study"
)

func renameAll(top string, moves []event.Move) error {
	for _, m := range moves {
		if to := filepath.Join(top, m.To); !layout.Exists(to) {
			if err := lab.Rename(filepath.Join(top, m.From), to); err != nil {
				return err
			}
		}
	}
	return nil
}

// moveRule names the refusals of a move.
const moveRule rules.Rule = "move"

// moveFile is the journal of a move, in the lab's state folder. That folder moves
// with the lab, so the move takes effect atomically when the lab is renamed.
const moveFile = "move.json"

// A pendingMove is a move that has started and is not yet in the log.
type pendingMove struct {
	By   event.ID         `json:"by"`
	Move event.Relocation `json:"move"`
}

// MoveOptions say where a lab goes. Paths are as the user would type them.
type MoveOptions struct {
	To    string // by default the study's folder
	Study string // by default the record's
	Also  []event.Move
	// By returns the actor who records the move.
	By func(*record.Record) (event.ID, error)
}

// Move moves a lab that has no study branch, along with other files that its
// record names, and records the relocation (§3.4). Recorded paths are relative to
// top.
func Move(l *lab.Lab, code *checkout.Checkout, top string, o MoveOptions) (*lab.Change, error) {
	if config, err := lab.ReadConfig(l.FS()); err != nil {
		return nil, err
	} else if config.Record != nil {
		return nil, OnBranchError()
	}
	l.Keeper, l.WriteRefusal = lab.Folder{}, nil // under claimset/, this is the one write that L20 allows
	var pending pendingMove
	trial, err := dryRun(l, func(tx *lab.Tx) (err error) {
		if pending.Move, err = o.relocation(top, l.Dir, tx.Main()); err != nil {
			return err
		}
		if pending.By, err = o.By(tx.Main()); err != nil {
			return err
		}
		return pending.record(tx)
	})
	if err != nil || l.DryRun {
		return trial, err
	}
	to := filepath.Join(top, filepath.FromSlash(pending.Move.To))
	err = l.WhenCommitted(func(lab.Texts) error {
		if err := checkIdle(l); err != nil {
			return err
		}
		if err := l.WriteState(moveFile, pending); err != nil {
			return err
		}
		return lab.Rename(l.Dir, to)
	})
	if err != nil {
		return nil, err
	}
	_ = os.Remove(filepath.Dir(l.Dir)) // if the lab was all that it held
	l.Dir, l.State = to, lab.At(to).State
	return finishMove(l, code)
}

// dryRun checks a write and stores nothing.
func dryRun(l *lab.Lab, build func(*lab.Tx) error) (*lab.Change, error) {
	trial := lab.At(l.Dir)
	trial.DryRun, trial.AllowSecrets = true, l.AllowSecrets
	return trial.Store(build)
}

func (m pendingMove) record(tx *lab.Tx) error {
	_, err := tx.Append(lab.Draft{By: m.By, Body: &m.Move})
	return err
}

// checkIdle returns an error if a run is in progress.
func checkIdle(l *lab.Lab) error {
	running, err := layout.ReadDir(l.Path(record.RunsDir))
	if slices.ContainsFunc(running, func(e os.DirEntry) bool { return strings.HasPrefix(e.Name(), ".pending-") }) {
		return rules.Refuse(moveRule, "a run is in progress, or was never recorded").Try("wait for it to end; git claimset doctor lists such runs")
	}
	return err
}

// relocation describes the move of the lab in dir, and refuses one that cannot be completed.
func (o MoveOptions) relocation(top, dir string, r *record.Record) (m event.Relocation, err error) {
	m.Study = cmp.Or(o.Study, r.Study())
	if o.Study != "" && layout.CheckName(o.Study) != nil {
		return m, layout.CheckName(o.Study)
	} else if o.To == "" && m.Study == "" {
		return m, rules.Refuse(moveRule, "this record names no study, so it has no folder to go to").Try("add --study NAME, or --to DIR")
	}
	moves := append([]event.Move{{From: dir, To: cmp.Or(o.To, filepath.Join(top, layout.Folder, m.Study, layout.LabDir))}}, o.Also...)
	var taken []string
	for i, move := range moves {
		if info, err := os.Lstat(move.From); err != nil {
			return m, rules.Refuse(moveRule, "there is no %s to move", move.From)
		} else if info.Mode()&os.ModeSymlink != 0 {
			return m, rules.Refuse(moveRule, "%s is a link; name what it leads to", move.From)
		} else if _, err := os.Lstat(move.To); !os.IsNotExist(err) {
			return m, rules.Refuse(moveRule, "%s exists already, or lies below a file, and a move replaces nothing", move.To)
		}
		for _, end := range []*string{&moves[i].From, &moves[i].To} {
			rel, inside := layout.Within(top, *end)
			if !inside || !git.SafePath(rel) {
				return m, rules.Refuse(moveRule, "%s is not among the project's files, in %s", *end, top)
			}
			if j := slices.IndexFunc(taken, func(other string) bool { return record.Under(rel, other) || record.Under(other, rel) }); j >= 0 {
				return m, rules.Refuse(moveRule, "%s and %s overlap, and cannot both be part of one move", taken[j], rel)
			}
			*end, taken = rel, append(taken, rel)
		}
	}
	m.From, m.To, m.Moved = moves[0].From, moves[0].To, moves[1:]
	if record.Under(m.To, layout.Folder) {
		name := path.Base(path.Dir(m.To))
		if m.To != path.Join(layout.Folder, name, layout.LabDir) || o.Study != "" && name != o.Study {
			return m, rules.Refuse(rules.L19, "under %s/ the lab of a study is at %[1]s/%s/%s, not at %s", layout.Folder, cmp.Or(m.Study, "NAME"), layout.LabDir, m.To)
		}
		m.Study = name
	}
	return m, nil
}

// finishMove does the steps that follow the renaming of the lab's folder. It
// returns nil if the folder has not been renamed.
func finishMove(moved *lab.Lab, code *checkout.Checkout) (*lab.Change, error) {
	pending, err := lab.ReadState[pendingMove](moved, moveFile)
	here, arrived := strings.CutSuffix(filepath.ToSlash(moved.Dir), "/"+pending.Move.To)
	if err != nil || pending.Move.To == "" || !arrived {
		return nil, err
	}
	top := filepath.FromSlash(here)
	if code != nil && !git.SameFile(top, code.Top) && git.SameFile(moved.Dir, filepath.Join(code.Top, pending.Move.From)) {
		return nil, nil // not moved yet: the old path happens to end with the new one
	}
	l := lab.At(moved.Dir)
	l.Tell, l.AllowSecrets = moved.Tell, true // the dry run has checked the event
	config, err := lab.ReadConfig(l.FS())
	if err != nil {
		return nil, err
	}
	keeper := anchor.KeeperFor(l, config)
	change, err := l.Store(func(tx *lab.Tx) error {
		if !layout.Exists(l.StatePath(moveFile)) { // another command was first
			return nil
		}
		if err := renameAll(top, pending.Move.Moved); err != nil {
			return err
		}
		if keeper != nil && keeper.Config.Branch == "" { // a new name must not change the branch (§7.1)
			keeper.Config.Branch = keeper.BranchName(tx.Main())
			config.Anchor = &keeper.Config
			tx.Configure(config)
		}
		tx.Retires = moveFile
		return pending.record(tx)
	})
	if err != nil || keeper == nil {
		return change, err
	}
	l.Keeper = keeper
	return change, l.Publish(change)
}

// ResumeMove completes a move that was interrupted, if there is one.
func ResumeMove(l *lab.Lab, code *checkout.Checkout) error {
	change, err := finishMove(l, code)
	return sayResumed(l, change, err)
}

// ResumeAdoption completes an adoption that was interrupted, if there is one.
func ResumeAdoption(s *study.Study) error {
	change, err := finishAdoption(s)
	return sayResumed(s.Lab, change, err)
}

func sayResumed(l *lab.Lab, change *lab.Change, err error) error {
	if change != nil && err == nil {
		l.Say(lab.Info, "completed a move that an earlier command had left unfinished")
	}
	return err
}

// OnBranchError is the refusal to move a lab that has a study branch.
func OnBranchError() error {
	return rules.Refuse(moveRule, "this lab is kept on a study branch, which is never moved or renamed")
}

// Unfinished reports whether a move or an adoption of l was interrupted.
func Unfinished(l *lab.Lab) bool {
	return layout.Exists(l.StatePath(moveFile)) || layout.Exists(l.StatePath(adoptionFile))
}
