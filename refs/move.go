package refs

import (
	"path/filepath"
	"slices"

	"claimset/git-claimset/lab"
	"claimset/refs/internal/checkout"
	"claimset/refs/internal/setup"
)

// MoveOptions say where a lab is moved to.
type MoveOptions = setup.MoveOptions

// ToMove returns where to find a lab that is about to be moved. The study that w
// names may be the destination rather than the source.
func (w Where) ToMove() Where {
	code, _ := checkout.Open(w.Dir) // Find reports the error
	defer code.Close()
	if w.Lab != "" || slices.Contains(labsIn(w.home(code)), w.Study) {
		return w
	}
	if w.Study = ""; lab.Exists(filepath.Join(w.Dir, LabDir)) {
		w.Lab = filepath.Join(w.Dir, LabDir)
	}
	return w
}

// top returns the folder that the paths of a relocation start from.
func (p *Place) top() string {
	if p.Code != nil && p.Code.Top != "" {
		return p.Code.Top
	}
	return filepath.Dir(Where{Dir: "."}.home(nil))
}

// Move moves a lab that has no study branch, along with other files that its
// record names, and records the relocation (§3.4).
func (p *Place) Move(o MoveOptions) (*lab.Change, error) {
	if p.Study != nil {
		return nil, setup.OnBranchError()
	}
	return setup.Move(p.Lab, p.Code, p.top(), o)
}

// resume completes a move or an adoption that was interrupted.
func (p *Place) resume() error {
	if p.Study != nil {
		return setup.ResumeAdoption(p.Study.branch)
	}
	return setup.ResumeMove(p.Lab, p.Code)
}
