package refs

import (
	"cmp"
	"errors"
	"maps"

	"claimset/git-claimset/lab"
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

// Verify checks the lab by the rules, and against what git holds of it. Other
// commands may write to the lab meanwhile.
func (p *Place) Verify(o VerifyOptions) (*verify.Report, error) {
	var s *study.Study
	var studyBranch string
	if p.Study != nil {
		s, studyBranch = p.Study.branch, p.Study.Branch()
	}
	var fetchErr error
	if s != nil && o.Remote && s.Anchors() {
		if fetchErr = cmp.Or(p.updater, s).FetchBetweenPushes(); fetchErr == nil {
			p.catchUp()
		}
	}
	since, accepted, err := inspect.Since(s, o)
	if err != nil {
		return nil, err
	}
	found, texts, err := p.verifyBetweenWrites(o, accepted)
	if err != nil || !o.Remote {
		return found, err
	}
	if anchor.Verify(p.Lab, studyBranch, found, texts) == 0 && s == nil {
		found.Fail(rules.Refuse(rules.Anchor, "--remote cannot be checked: this lab is not in the checkout of a study branch, and has no anchor branch"))
	}
	if s == nil {
		return found, nil
	}
	return found, inspect.VerifyRemote(s, found, o, since, fetchErr)
}

// verifyBetweenWrites verifies without blocking writers. A write in progress can
// look like damage, so if that fails and the lab has changed meanwhile, it
// verifies again while writers wait.
func (p *Place) verifyBetweenWrites(o VerifyOptions, accepted map[string]int) (found *verify.Report, texts lab.Texts, err error) {
	found, texts, err = p.verifyLocal(p.Lab, o, accepted)
	if err == nil && found.OK {
		return found, texts, nil
	}
	reader := &lab.Lab{Dir: p.Dir, State: p.State, Keeper: p.Keeper, ReadOnly: true}
	lockErr := reader.Shared(func() error {
		if now, readErr := reader.Snapshot(); readErr != nil || !maps.Equal(now, texts) {
			found, texts, err = p.verifyLocal(reader, o, accepted)
		}
		return nil
	})
	return found, texts, errors.Join(err, lockErr)
}

// verifyLocal makes the checks that need no network, reading the logs from l.
// It skips the lines that accepted counts.
func (p *Place) verifyLocal(l *lab.Lab, o VerifyOptions, accepted map[string]int) (*verify.Report, lab.Texts, error) {
	// Read these before the logs, so that they never refer to events that the logs lack.
	pending := p.Keeper.Receipts(nil)
	attempts, err := p.Keeper.Attempts()
	if err != nil {
		return nil, nil, err
	}
	texts, err := l.Snapshot()
	if err != nil {
		return nil, nil, err
	}
	found, err := verify.Lab(p.FS(), verify.Options{
		Texts: texts, NoFiles: o.NoFiles, Roots: o.Roots, Study: p.Name, Code: p.Code, Attempts: attempts, Accepted: accepted,
		Receipts: func(held []record.Receipt) []record.Receipt { return record.NewReceipts(held, pending) },
	})
	if err != nil {
		return nil, nil, err
	}
	if p.Study == nil {
		for _, refusal := range rules.Violations(p.WriteRefusal) {
			found.Note("it can be read here but not written: %s", refusal.Message)
		}
		return found, texts, nil
	}
	s := p.Study.branch
	for _, lack := range checkout.MissingIgnores(s.Code) {
		found.Warn(rules.Layout, "%s, so a build could ship the studies; git claimset setup adds the lines", lack)
	}
	return found, texts, errors.Join(inspect.VerifyCheckout(s, found, texts), inspect.VerifyFork(s, found, o.Remote), inspect.VerifyNotMerged(s, found))
}
