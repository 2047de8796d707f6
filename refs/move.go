package refs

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
)

// moveRule names the refusals of a move.
const moveRule rules.Rule = "move"

// moveFile, in a lab's State, holds a pendingMove. The State of a plain folder
// moves with it, so renaming the folder is the one step that decides a move.
const moveFile = "move.json"

// A pendingMove is a relocation that is decided on and not yet recorded.
type pendingMove struct {
	By   event.ID         `json:"by"`
	Move event.Relocation `json:"move"`
}

// MoveOptions say where a lab goes. Paths are as the user would type them.
type MoveOptions struct {
	To    string // by default the study's folder
	Study string // by default the record's
	Also  []event.Move
	// By returns who writes, given the record.
	By func(*record.Record) (event.ID, error)
}

// ToMove returns where to look for a lab that is to be moved. A study that w
// names may be the one that the lab is yet to become.
func (w Where) ToMove() Where {
	code, _ := OpenCheckout(w.Dir) // Find reports the error
	defer code.Close()
	if w.Lab != "" || slices.Contains(labsIn(w.home(code)), w.Study) {
		return w
	}
	if w.Study = ""; lab.Exists(filepath.Join(w.Dir, LabDir)) {
		w.Lab = filepath.Join(w.Dir, LabDir)
	}
	return w
}

// Move moves a lab that has no study branch, with other files that its record
// names, and records the relocation (§3.4).
func (p *Place) Move(o MoveOptions) (*lab.Change, error) {
	if config, err := lab.ReadConfig(p.FS()); err != nil {
		return nil, err
	} else if p.Study != nil || config.Record != nil {
		return nil, rules.Refuse(moveRule, "this lab is kept on a study branch, which is never moved or renamed")
	}
	top := p.top()
	p.Keeper = lab.Folder{} // under claimset/, this is the one write that L20 allows
	var pending pendingMove
	trial, err := p.rehearse(func(tx *lab.Tx) (err error) {
		if pending.Move, err = o.relocation(top, p.Dir, tx.Main()); err != nil {
			return err
		}
		if pending.By, err = o.By(tx.Main()); err != nil {
			return err
		}
		return pending.record(tx)
	})
	if err != nil || p.DryRun {
		return trial, err
	}
	to := filepath.Join(top, filepath.FromSlash(pending.Move.To))
	err = p.Settled(func(lab.Texts) error {
		if err := checkIdle(p.Lab); err != nil {
			return err
		}
		if err := p.WriteState(moveFile, pending); err != nil {
			return err
		}
		return lab.Rename(p.Dir, to)
	})
	if err != nil {
		return nil, err
	}
	_ = os.Remove(filepath.Dir(p.Dir)) // if the lab was all that it held
	p.Dir, p.State = to, lab.At(to).State
	return p.finishMove()
}

// top returns the folder that the paths of a relocation start from.
func (p *Place) top() string {
	if p.Code != nil && p.Code.Top != "" {
		return p.Code.Top
	}
	return filepath.Dir(Where{Dir: "."}.home(nil))
}

// rehearse checks a write and stores nothing.
func (p *Place) rehearse(build func(*lab.Tx) error) (*lab.Change, error) {
	trial := lab.At(p.Dir)
	trial.DryRun, trial.AllowSecrets = true, p.AllowSecrets
	return trial.Store(build)
}

func (m pendingMove) record(tx *lab.Tx) error {
	_, err := tx.Append(lab.Draft{By: m.By, Body: &m.Move})
	return err
}

// checkIdle refuses to move a lab from under a run.
func checkIdle(l *lab.Lab) error {
	running, _ := os.ReadDir(l.Path(record.RunsDir))
	if slices.ContainsFunc(running, func(e os.DirEntry) bool { return strings.HasPrefix(e.Name(), ".pending-") }) {
		return rules.Refuse(moveRule, "a run is in progress, or was never recorded").Try("wait for it to end; git claimset doctor lists such runs")
	}
	return nil
}

// relocation describes the move of the lab in dir, and refuses one that cannot be completed.
func (o MoveOptions) relocation(top, dir string, r *record.Record) (m event.Relocation, err error) {
	m.Study = cmp.Or(o.Study, r.Study())
	if o.Study != "" && checkName(o.Study) != nil {
		return m, checkName(o.Study)
	} else if o.To == "" && m.Study == "" {
		return m, rules.Refuse(moveRule, "this record names no study, so it has no folder to go to").Try("add --study NAME, or --to DIR")
	}
	moves := append([]event.Move{{From: dir, To: cmp.Or(o.To, filepath.Join(top, Folder, m.Study, LabDir))}}, o.Also...)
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
			rel, inside := Within(top, *end)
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
	if record.Under(m.To, Folder) {
		name := path.Base(path.Dir(m.To))
		if m.To != path.Join(Folder, name, LabDir) || o.Study != "" && name != o.Study {
			return m, rules.Refuse("L19", "under %s/ the lab of a study is at %[1]s/%s/%s, not at %s", Folder, cmp.Or(m.Study, "NAME"), LabDir, m.To)
		}
		m.Study = name
	}
	return m, nil
}

// finishMove does what follows the renaming of the lab's folder. It returns nil
// if no move has got that far.
func (p *Place) finishMove() (*lab.Change, error) {
	pending, err := lab.ReadState[pendingMove](p.Lab, moveFile)
	here, arrived := strings.CutSuffix(filepath.ToSlash(p.Dir), "/"+pending.Move.To)
	if err != nil || pending.Move.To == "" || !arrived {
		return nil, err
	}
	top := filepath.FromSlash(here)
	if p.Code != nil && !git.SameFile(top, p.Code.Top) && git.SameFile(p.Dir, filepath.Join(p.Code.Top, pending.Move.From)) {
		return nil, nil // the old path only ends like the new
	}
	l := lab.At(p.Dir)
	l.Tell, l.AllowSecrets = p.Tell, true // the event was rehearsed
	config, err := lab.ReadConfig(l.FS())
	if err != nil {
		return nil, err
	}
	keeper := anchorKeeperOf(l, config)
	change, err := l.Store(func(tx *lab.Tx) error {
		if !exists(l.StatePath(moveFile)) { // another command was first
			return nil
		}
		if err := renameAll(top, pending.Move.Moved); err != nil {
			return err
		}
		if keeper != nil && keeper.config.Branch == "" { // a new name must not change the branch (§7.1)
			keeper.config.Branch = keeper.branch(tx.Main())
			config.Anchor = &keeper.config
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

// finishMoving completes a move or an adoption that was cut short.
func (p *Place) finishMoving() (err error) {
	var change *lab.Change
	if p.Study != nil {
		change, err = p.Study.finishAdoption()
	} else {
		change, err = p.finishMove()
	}
	if change != nil && err == nil {
		p.Say(lab.Info, "completed a move that an earlier command had left unfinished")
	}
	return err
}
