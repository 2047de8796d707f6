package inspect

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
	"claimset/refs/internal/audit"
	"claimset/refs/internal/history"
	"claimset/refs/internal/layout"
	"claimset/refs/internal/study"
)

// VerifyOptions say how much to verify.
type VerifyOptions struct {
	// NoFiles skips the files of runs and sources.
	NoFiles bool
	// Remote also fetches the branch, and audits its history and the receipts.
	Remote bool
	// Since, with Remote, names a commit of the study that was verified before.
	// Only what has been added since then is checked.
	Since string
	// Roots, if set, are the trusted root certificates for timestamps.
	Roots *x509.CertPool
}

// Since resolves o.Since, and returns what that commit holds in the form of
// verify.Options.Accepted. Both are zero if the whole study is to be checked.
func Since(s *study.Study, o VerifyOptions) (git.OID, map[string]int, error) {
	if o.Since == "" {
		return "", nil, nil
	}
	if s == nil || !o.Remote || !s.Anchors() {
		return "", nil, rules.Refuse(rules.Anchor, "--since needs --remote, and a study branch that has a remote")
	}
	commit, err := s.Code.Resolve(o.Since)
	if err != nil {
		return "", nil, err
	} else if commit == "" {
		return "", nil, rules.Refuse(rules.Anchor, "--since: this clone has no commit %s", o.Since).
			Try("if it was once on %s, the remote's history was rewritten", s.Branch())
	}
	texts, err := history.TextsAt(s.Code.Repo, commit, layout.LabDir)
	return commit, history.Lengths(texts), err
}

// VerifyCheckout compares the append-only files with their committed copies (L1).
func VerifyCheckout(s *study.Study, found *verify.Report, texts lab.Texts) error {
	edited, err := s.Edited(texts)
	if err == nil && len(edited) > 0 { // a writer may have been in the middle of a change
		lockErr := s.Lab.Shared(func() error {
			if texts, err = lab.ReadTexts(s.Lab.FS()); err == nil {
				edited, err = s.Edited(texts)
			}
			return nil
		})
		if lockErr != nil {
			found.Note("the lock could not be taken, so a write in progress may look like an edit: %v", lockErr)
		}
	}
	for _, file := range slices.Sorted(maps.Keys(edited)) {
		line := history.FirstDifference(edited[file], texts[file])
		v := rules.Refuse(rules.L1, "%s differs from its committed copy from line %d on", file, line)
		if _, present := texts[file]; present && strings.HasPrefix(texts[file], edited[file]) {
			if file == record.ReceiptsPath { // as tools before v0.15 left it (§7.1)
				continue
			}
			v = rules.Refuse(rules.L1, "%s has lines that no command committed, from line %d on", file, line)
		}
		found.Fail(history.AtLine(file, line, v))
	}
	return err
}

// VerifyFork audits the unpushed commits, and reports whether the study is ahead
// of or behind its remote.
func VerifyFork(s *study.Study, found *verify.Report, thorough bool) error {
	f, err := s.Fork()
	if err != nil {
		return err
	}
	ours := &history.History{}
	if !s.MadeHere(f.Tip) || thorough { // a tip made here was audited when it was written
		if ours, err = history.Read(s.Code.Repo, f.Base, f.Tip); err != nil {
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

// VerifyRemote audits the whole history of the remote's branch. The caller has
// fetched it, with the result fetchErr.
func VerifyRemote(s *study.Study, found *verify.Report, o VerifyOptions, since git.OID, fetchErr error) error {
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
	remote, err := audit.Study(s.Code.Repo, s.Name, "", pushed, audit.AuditOptions{NoFiles: o.NoFiles, Receipts: found.Logs.Receipts, Brief: true, Since: since})
	if err != nil {
		return err
	}
	found.Fail(audit.Except(remote.Errors, found.Errors)...)
	found.Warnings = append(found.Warnings, audit.Except(remote.Warnings, found.Warnings)...)
	if since != "" {
		found.Note("checked against %s/%s from %s to %s; what came before was not checked again", s.Remote(), s.Branch(), since.Short(), pushed.Short())
		return nil
	}
	line, err := s.Code.Line(pushed)
	found.Note("checked against %s/%s: %s, %s", s.Remote(), s.Branch(), prose.Count(len(line), "commit"), prose.Count(len(found.Logs.Receipts), "receipt"))
	return err
}
