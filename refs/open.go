package refs

import (
	"errors"

	"claimset/git-claimset/lab"
	"claimset/refs/internal/setup"
	"claimset/refs/internal/study"
)

// ErrNotCheckedOut is returned by FindReadOnly for a study that exists only as a branch.
var ErrNotCheckedOut = errors.New("the study is not checked out here; git claimset setup checks it out")

// Find opens a lab for writing. It checks the study out if necessary, and
// fast-forwards it to commits that were already fetched. It also completes an
// interrupted move or adoption, which commits and pushes.
func Find(w Where) (*Place, error) {
	p, err := w.find()
	if err != nil {
		return nil, err
	}
	if w.DryRun {
		p.warnOfUnfinishedMove()
	} else if err := p.resume(); err != nil {
		p.Close()
		return nil, err
	}
	p.catchUp()
	return p, nil
}

// FindAttached opens a lab for reading, after checking the study out and
// fast-forwarding it as Find does. It never commits or pushes, and writes to the
// Place fail with lab.ErrReadOnly.
func FindAttached(w Where) (*Place, error) {
	p, err := w.find()
	if err != nil {
		return nil, err
	}
	p.catchUp()
	return p.readOnly(), nil
}

// FindReadOnly opens a lab for reading as it is on disk. It writes nothing and
// does not use the network, and writes to the Place fail with lab.ErrReadOnly.
func FindReadOnly(w Where) (*Place, error) {
	w.readOnly = true
	p, err := w.find()
	if err != nil {
		return nil, err
	}
	p.updater = nil
	return p.readOnly(), nil
}

// readOnly makes writes to p fail, and returns p.
func (p *Place) readOnly() *Place {
	if p.Study != nil {
		s := study.New(p.Code, p.Name, p.Study.Dir, p.Tell)
		s.Worktree = p.Study.branch.Worktree
		p.Lab, p.Study = s.Lab, wrapStudy(s)
	}
	p.ReadOnly, p.Keeper = true, readOnlyKeeper{p.Keeper, p.updater}
	p.warnOfUnfinishedMove()
	return p
}

func (p *Place) warnOfUnfinishedMove() {
	if setup.Unfinished(p.Lab) {
		p.Say(lab.Warning, "a move of this lab was interrupted; the next command that writes completes it")
	}
}

func (p *Place) catchUp() {
	if p.updater != nil {
		p.updater.CatchUp()
	}
}

// A readOnlyKeeper is a keeper whose Refresh does not push.
type readOnlyKeeper struct {
	lab.Keeper
	updater *study.Study
}

func (k readOnlyKeeper) Refresh() bool { return k.updater != nil && k.updater.Pull() }
