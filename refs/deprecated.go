package refs

import (
	"claimset/git-claimset/event"
	"claimset/git-claimset/rules"
	"claimset/refs/git"
)

// Astray is the old name of CheckTip.
//
// Deprecated: Use [Study.CheckTip].
func (s *Study) Astray() (sound git.OID, fault *rules.Violation, err error) { return s.CheckTip() }

// Return is the old name of ResetTo.
//
// Deprecated: Use [Study.ResetTo].
func (s *Study) Return(sound git.OID) (backup string, err error) { return s.ResetTo(sound) }

// Mixture is the old name of CodeMerge.
//
// Deprecated: Use [CodeMerge].
type Mixture CodeMerge

// Mixtures is the old name of CodeMerges.
//
// Deprecated: Use [Study.CodeMerges].
func (s *Study) Mixtures() ([]Mixture, error) {
	merges, err := s.CodeMerges()
	var mixtures []Mixture
	for _, m := range merges {
		mixtures = append(mixtures, Mixture(m))
	}
	return mixtures, err
}

// Scene is the old name of TempCheckout.
//
// Deprecated: Use [TempCheckout].
type Scene TempCheckout

// Recreate is the old name of CheckOutRun.
//
// Deprecated: Use [Place.CheckOutRun].
func (p *Place) Recreate(id event.ID, run *event.Run) (*Scene, error) {
	temp, err := p.CheckOutRun(id, run)
	return (*Scene)(temp), err
}
