package refs

import (
	"path/filepath"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/rules"
	"claimset/refs/internal/checkout"
	"claimset/refs/internal/layout"
	"claimset/refs/internal/study"
)

// A Place is a lab, together with its repository and study branch if it has them.
type Place struct {
	*lab.Lab
	// Name is the study that the lab is kept as, if any.
	Name string
	// Code is nil outside git.
	Code *Checkout
	// Study is nil unless the lab is in the checkout of its study branch.
	Study *Study

	// updater is a writable view of the study, used only to fast-forward it. It
	// is nil in a Place from FindReadOnly.
	updater *study.Study
}

func placeOf(s *study.Study) *Place {
	return &Place{Lab: s.Lab, Name: s.Name, Code: s.Code, Study: wrapStudy(s), updater: s}
}

// Close releases the repository.
func (p *Place) Close() { p.Code.Close() }

// Holds reports whether a path lies in the lab, or in the folder of its study.
func (p *Place) Holds(path string) bool {
	dir := p.Dir
	if p.Name != "" {
		dir = filepath.Dir(dir)
	}
	_, inside := Within(dir, path)
	return inside
}

// MayRun refuses a run that would start in the record rather than in the code (§4.5).
func (p *Place) MayRun(dir string) error {
	if p.Holds(dir) || p.Code != nil && p.Code.FromStudy != "" {
		return rules.Refuse(rules.L20, "a run starts in the code's checkout, and this is the record's").Try("change to the project's folder, and run it there")
	}
	return nil
}

// MaxFileSize returns the size above which a file is kept out of git.
func (p *Place) MaxFileSize() int64 { return checkout.MaxFileSize(p.Code, p.Lab) }

// MaxPushSize returns the most that one push should send.
func (p *Place) MaxPushSize() int64 { return checkout.MaxPushSize(p.Code, p.Lab) }

// Pinnable reports whether a run's commit can have this code commit as a parent.
// Pushing the study would then publish that code, so it warns about unpublished commits.
func (p *Place) Pinnable(commit string) bool {
	return p.Study != nil && p.Study.branch.Pinnable(commit)
}

// Original returns a line of an append-only file as it was first committed.
func (p *Place) Original(file string, line int) (string, bool) {
	if p.Study == nil {
		return "", false
	}
	return p.Study.branch.Original(file, line)
}

// CheckOutRun checks out a run's code in a temporary folder, applies its
// uncommitted changes and links its data files.
func (p *Place) CheckOutRun(id event.ID, run *event.Run) (*TempCheckout, error) {
	return checkout.ForRun(p.Code, p.Lab, id, run)
}

// IgnoreInStudy makes git ignore a file of the lab that is kept out of the study's branch.
func (p *Place) IgnoreInStudy(file string) error {
	if p.Study == nil {
		return nil
	}
	return checkout.Exclude(p.Code, checkout.IgnorePattern(layout.LabDir+"/"+file))
}
