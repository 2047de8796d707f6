package gate

import (
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// unsigned fails the approvals and checks that anyone could have written. It passes
// over an approval that no test used before its plan was corrected, and one that
// the same person has repeated with a signature.
func (s Study) unsigned(fail failure) {
	all := s.Approvals()
	for i, a := range all {
		repeats := func(later record.Approval) bool {
			return later.Proof == record.Signed && s.Same(later.By, record.Speaker(s.Get(a.ID))) && s.AsOf(later.Target, later.ID) == s.AsOf(a.Target, a.ID)
		}
		if !slices.ContainsFunc(all[i:], repeats) && (a.Outdated == "" || s.wasRunUnder(s.AsOf(a.Target, a.ID).ID)) {
			fail(a.ID, "the approval of %s is %s", a.Target, a.Proof)
		}
	}
	for _, e := range s.Current(event.TypeCheck) {
		if proof := s.ProofOf(e); proof != record.Signed {
			fail(e.ID, "the check is %s", proof)
		}
	}
}
