package refs

import (
	"crypto/x509"
	"errors"
	"maps"
	"slices"
	"strings"

	"claimset/git-claimset/lab"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/verify"
	"claimset/refs/git"
)

// VerifyOptions say how much to verify.
type VerifyOptions struct {
	// NoFiles passes over the files of runs and sources.
	NoFiles bool
	// Remote also fetches the branch, and audits its history and the receipts.
	Remote bool
	// Roots, if set, are what the signers of timestamps must lead to.
	Roots *x509.CertPool
}

// Verify checks the lab by the rules, and against what git holds of it.
func (p *Place) Verify(o VerifyOptions) (*verify.Report, error) {
	s := p.Study
	var fetchErr error
	if s != nil && o.Remote && s.Anchors() {
		if fetchErr = s.fetch(); fetchErr == nil {
			s.catchUp()
		}
	}
	// What another writer adds meanwhile must not be found in these and missed in the logs.
	unfiled := p.Keeper.Receipts(nil)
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
		Receipts: func(held []record.Receipt) []record.Receipt { return record.NewReceipts(held, unfiled) },
	})
	if err != nil {
		return nil, err
	}
	if o.Remote && p.verifyAnchorBranches(found, texts) == 0 && s == nil {
		found.Fail(rules.Refuse(rules.Anchor, "--remote cannot be checked: this lab is not in the checkout of a study branch, and has no anchor branch"))
	}
	if s == nil {
		if off, ok := p.Keeper.(offBranch); ok {
			found.Note("it can be read here but not written: %s", off.refusal.Message)
		}
		return found, nil
	}
	for _, lack := range s.code.unignored() {
		found.Warn(rules.Layout, "%s, so a build could ship the studies; git claimset setup adds the lines", lack)
	}
	if err := errors.Join(s.verifyCheckout(found, texts), s.verifyFork(found, o.Remote), s.verifyApart(found)); err != nil || !o.Remote {
		return found, err
	}
	return found, s.verifyRemote(found, o, fetchErr)
}

// verifyCheckout compares the append-only files with their committed copies (L1).
func (s *Study) verifyCheckout(found *verify.Report, texts lab.Texts) error {
	edited, err := s.edited(texts)
	if err == nil && len(edited) > 0 { // or a writer was at work
		lockErr := s.lab.Exclusive(func() error {
			if texts, err = lab.ReadTexts(s.lab.FS()); err == nil {
				edited, err = s.edited(texts)
			}
			return nil
		})
		if lockErr != nil {
			found.Note("the lock could not be taken, so a write in progress may look like an edit: %v", lockErr)
		}
	}
	for _, file := range slices.Sorted(maps.Keys(edited)) {
		line := firstDifference(edited[file], texts[file])
		v := rules.Refuse("L1", "%s differs from its committed copy from line %d on", file, line)
		if _, present := texts[file]; present && strings.HasPrefix(texts[file], edited[file]) {
			if file == record.ReceiptsPath { // as tools before v0.15 left it (§7.1)
				continue
			}
			v = rules.Refuse("L1", "%s has lines that no command committed, from line %d on", file, line)
		}
		found.Fail(atLine(file, line, v))
	}
	return err
}

// verifyFork audits the commits that are not pushed, and says how the study
// stands to its remote.
func (s *Study) verifyFork(found *verify.Report, thorough bool) error {
	f, err := s.Fork()
	if err != nil {
		return err
	}
	ours := &History{}
	if !s.isOwn(f.Tip) || thorough { // this tool builds on no commit that it has not audited
		if ours, err = readHistory(s.code.Repo, f.Base, f.Tip); err != nil {
			return err
		}
	}
	for _, rewrite := range ours.Rewrites {
		found.Fail(rewrite.Violation())
	}
	switch {
	case !s.Anchors():
		found.Note("the study is in desk mode: nothing is pushed, so times without a timestamp token are this machine's word")
	case len(f.Ours) > 0 && len(f.Theirs) > 0:
		found.Warn(rules.Anchor, "%s not pushed, and %s has %d that this clone lacks; run git claimset sync", prose.Count(len(f.Ours), "commit"), s.Remote(), len(f.Theirs))
	case len(f.Ours) > 0:
		found.Warn(rules.Anchor, "%s not pushed, and so not anchored; run git claimset anchor", prose.Count(len(f.Ours), "commit"))
	case len(f.Theirs) > 0:
		found.Note("%s has %s that this clone has not taken in", s.Remote(), prose.Count(len(f.Theirs), "commit"))
	}
	return nil
}

func (s *Study) verifyRemote(found *verify.Report, o VerifyOptions, fetchErr error) error {
	switch {
	case !s.Anchors():
		return nil
	case errors.Is(fetchErr, git.ErrMissing):
		found.Fail(rules.Refuse(rules.Anchor, "%s has no branch %s", s.Remote(), s.Branch()))
		return nil
	case fetchErr != nil:
		found.Fail(rules.Refuse(rules.Anchor, "the remote could not be checked: %v", fetchErr))
		return nil
	}
	pushed, err := s.Pushed()
	if err != nil {
		return err
	}
	remote, err := AuditStudy(s.code.Repo, s.Name, "", pushed, AuditOptions{NoFiles: o.NoFiles, Receipts: found.Logs.Receipts, Brief: true})
	if err != nil {
		return err
	}
	found.Fail(unsaid(remote.Errors, found.Errors)...)
	found.Warnings = append(found.Warnings, unsaid(remote.Warnings, found.Warnings)...)
	line, err := s.code.Line(pushed)
	found.Note("checked against %s/%s: %s, %s", s.Remote(), s.Branch(), prose.Count(len(line), "commit"), prose.Count(len(found.Logs.Receipts), "receipt"))
	return err
}
