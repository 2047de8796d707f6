package refs

import (
	"errors"

	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/verify"
	"claimset/refs/internal/anchor"
	"claimset/refs/internal/checkout"
	"claimset/refs/internal/inspect"
	"claimset/refs/internal/study"
)

// VerifyOptions say how much to verify.
type VerifyOptions = inspect.VerifyOptions

// Verify checks the lab by the rules, and against what git holds of it.
func (p *Place) Verify(o VerifyOptions) (*verify.Report, error) {
	var s *study.Study
	var studyBranch string
	if p.Study != nil {
		s, studyBranch = p.Study.branch, p.Study.Branch()
	}
	var fetchErr error
	if s != nil && o.Remote && s.Anchors() {
		if fetchErr = s.Fetch(); fetchErr == nil {
			p.catchUp()
		}
	}
	// Read these before the logs, so that they never refer to events that the logs lack.
	pending := p.Keeper.Receipts(nil)
	attempts, err := p.Keeper.Attempts()
	if err != nil {
		return nil, err
	}
	texts, err := p.Snapshot()
	if err != nil {
		return nil, err
	}
	found, err := verify.Lab(p.FS(), verify.Options{
		Texts: texts, NoFiles: o.NoFiles, Roots: o.Roots, Study: p.Name, Code: p.Code, Attempts: attempts,
		Receipts: func(held []record.Receipt) []record.Receipt { return record.NewReceipts(held, pending) },
	})
	if err != nil {
		return nil, err
	}
	if o.Remote && anchor.Verify(p.Lab, studyBranch, found, texts) == 0 && s == nil {
		found.Fail(rules.Refuse(rules.Anchor, "--remote cannot be checked: this lab is not in the checkout of a study branch, and has no anchor branch"))
	}
	if s == nil {
		for _, refusal := range rules.Violations(p.WriteRefusal) {
			found.Note("it can be read here but not written: %s", refusal.Message)
		}
		return found, nil
	}
	for _, lack := range checkout.MissingIgnores(s.Code) {
		found.Warn(rules.Layout, "%s, so a build could ship the studies; git claimset setup adds the lines", lack)
	}
	if err := errors.Join(inspect.VerifyCheckout(s, found, texts), inspect.VerifyFork(s, found, o.Remote), inspect.VerifyNotMerged(s, found)); err != nil || !o.Remote {
		return found, err
	}
	return found, inspect.VerifyRemote(s, found, o, fetchErr)
}
