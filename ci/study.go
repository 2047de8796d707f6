package ci

import (
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/report"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/verify"
	"claimset/refs"
	"claimset/refs/git"
)

// A Study is the audit of one study's branch.
type Study struct {
	Name     string             `json:"study"`
	Commit   git.OID            `json:"commit"`
	Events   int                `json:"events"`
	Errors   []*rules.Violation `json:"errors"`
	Warnings []*rules.Violation `json:"warnings"`
	// Verdicts has a line for each planned test, with its flags.
	Verdicts []string `json:"verdicts"`
}

// audit reports a study that cannot be read as failed, so that the others are still checked.
func audit(repo *git.Repo, tip refs.StudyTip, accepted []git.OID) Study {
	s := Study{Name: tip.Study, Commit: tip.Commit}
	if err := s.audit(repo, accepted); err != nil {
		s.Errors = append(s.Errors, rules.Refuse("L1", "the study could not be audited: %v", err))
	}
	return s
}

func (s *Study) audit(repo *git.Repo, accepted []git.OID) error {
	found, err := s.auditAt(repo, s.Commit)
	if err != nil {
		return err
	}
	s.Events, s.Errors, s.Warnings = found.Events, found.Errors, found.Warnings
	if found.Record != nil {
		for _, test := range found.Record.Tests() {
			if _, err := report.FindTest(found.Record, test.ID()); err == nil {
				s.Verdicts = append(s.Verdicts, report.VerdictOf(test, nil, nil).Brief())
			}
		}
	}
	if len(accepted) == 0 {
		return nil
	}
	for c, err := range repo.FirstParents(s.Commit) {
		if err == nil && slices.Contains(accepted, c.ID) {
			err = s.accept(repo, c)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Study) auditAt(repo *git.Repo, commit git.OID) (*verify.Report, error) {
	if commit == "" {
		return new(verify.Report), nil
	}
	return refs.AuditStudy(repo, s.Name, "", commit, refs.AuditOptions{})
}

// accept turns into warnings the errors that a commit brought: those that the
// history has with it and not without. Earlier and later ones still fail.
func (s *Study) accept(repo *git.Repo, c *git.Commit) error {
	with, err := s.auditAt(repo, c.ID)
	if err != nil {
		return err
	}
	without, err := s.auditAt(repo, c.Parent())
	if err != nil {
		return err
	}
	var remaining []*rules.Violation
	for _, v := range s.Errors {
		same := func(other *rules.Violation) bool { return *other == *v }
		if slices.ContainsFunc(with.Errors, same) && !slices.ContainsFunc(without.Errors, same) {
			known := *v
			known.Message, known.Hint = fmt.Sprintf("%s (accepted with the commit %s)", v.Message, c.ID.Short()), ""
			s.Warnings = append(s.Warnings, &known)
		} else {
			remaining = append(remaining, v)
		}
	}
	s.Errors = remaining
	return nil
}

// resolveAccepted takes only hashes: a branch would accept whatever came next.
func resolveAccepted(repo *git.Repo, hashes []string) ([]git.OID, error) {
	var commits []git.OID
	for _, hash := range hashes {
		commit, err := repo.Resolve(hash)
		if err != nil {
			return nil, err
		}
		if commit == "" || !strings.HasPrefix(string(commit), strings.ToLower(hash)) {
			return nil, fmt.Errorf("--accept takes the hash of a study's commit, and %q is none", hash)
		}
		commits = append(commits, commit)
	}
	return commits, nil
}
