package refs

import (
	"path/filepath"

	"claimset/git-claimset/lab"
	"claimset/git-claimset/rules"
)

// A Place is a lab, with what git knows of it.
type Place struct {
	*lab.Lab
	// Name is the study that the lab is kept as, if any.
	Name string
	// Code is nil outside git.
	Code *Checkout
	// Study is nil unless the lab is in the checkout of its study branch.
	Study *Study
}

// Close frees what reading the repository took.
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

// offBranch keeps a lab that may be read, but not written where it is (L20).
type offBranch struct {
	lab.Folder
	refusal *rules.Violation
}

// Resume is the first thing that a write asks of its keeper.
func (k offBranch) Resume() error { return k.refusal }

// MayRun refuses a run that would start in the record rather than in the code (§4.5).
func (p *Place) MayRun(dir string) error {
	if p.Holds(dir) || p.Code != nil && p.Code.fromStudy != "" {
		return rules.Refuse("L20", "a run starts in the code's checkout, and this is the record's").Try("change to the project's folder, and run it there")
	}
	return nil
}
