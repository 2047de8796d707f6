package refs

import (
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/refs/internal/anchor"
	"claimset/refs/internal/study"
)

// How often a record is pushed to its anchor branch.
const (
	EveryPlan  = anchor.EveryPlan
	EveryEvent = anchor.EveryEvent
)

// Anchor pushes what is not anchored yet, and returns its receipt.
func (p *Place) Anchor() (r record.Receipt, err error) {
	if p.ReadOnly {
		return r, lab.ErrReadOnly
	} else if p.WriteRefusal != nil {
		return r, p.WriteRefusal
	}
	switch k := p.Keeper.(type) {
	case *study.Study:
		return k.Anchor()
	case *anchor.Keeper:
		if r, err = k.Push(); err != nil && len(rules.Violations(err)) == 0 {
			err = rules.Refuse(rules.Anchor, "the logs were not anchored: %v", err).Try("run git claimset anchor again later")
		}
		return r, err
	}
	return r, rules.Refuse(rules.Anchor, "this lab is a plain folder, with no branch to push").Try("git claimset anchor --git")
}

// UseAnchorBranch configures a lab without a study branch to be anchored from now
// on. Empty fields of want keep their current or default values.
func (p *Place) UseAnchorBranch(want lab.AnchorConfig) error {
	if p.Study != nil {
		return rules.Refuse(rules.Anchor, "the study %s is anchored on its own branch, and needs no other", p.Name).
			Try("git claimset anchor; to name the remote, git claimset setup --study %s --remote NAME", p.Name)
	}
	return anchor.Enable(p.Lab, want)
}
