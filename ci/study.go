package ci

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"claimset/git-claimset/gate"
	"claimset/git-claimset/graph"
	"claimset/git-claimset/record"
	"claimset/git-claimset/report"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/verify"
	"claimset/refs"
	"claimset/refs/git"
)

// A Study is the audit of one study's branch.
type Study struct {
	Name   string  `json:"study"`
	Commit git.OID `json:"commit"`
	// Since is set if only the commits after it were checked.
	Since    git.OID            `json:"since,omitempty"`
	Events   int                `json:"events"`
	Errors   []*rules.Violation `json:"errors"`
	Warnings []*rules.Violation `json:"warnings"`
	// Verdicts has a line for each planned test, with its flags.
	Verdicts []string           `json:"verdicts"`
	Concerns report.ConcernList `json:"concerns"`
}

// audit checks one study. A study that cannot be read is reported as failed, so
// that the others are still checked.
func audit(repo *git.Repo, tip refs.StudyTip, since git.OID, accepted []git.OID) (Study, *verify.Report) {
	s := Study{Name: tip.Study, Commit: tip.Commit, Since: since}
	found, err := refs.AuditStudy(repo, tip.Study, "", tip.Commit, refs.AuditOptions{Since: since})
	if err != nil {
		s.Errors = append(s.Errors, rules.Refuse(rules.System, "the study could not be audited: %v", err))
		return s, nil
	}
	s.Events, s.Warnings = found.Events, found.Warnings
	for _, v := range found.Errors {
		if slices.Contains(accepted, git.OID(v.Commit)) {
			v.Message, v.Hint = v.Message+" (accepted)", ""
			s.Warnings = append(s.Warnings, v)
		} else {
			v = v.Try("a pushed commit stays; once it has been looked into, ci --accept %s makes this a warning", git.OID(v.Commit).Short())
			s.Errors = append(s.Errors, v)
		}
	}
	return s, found
}

// judge adds the study's verdicts, its concerns and the failures of its gates. All
// holds the logs of every study.
func (s *Study) judge(repo *git.Repo, found *verify.Report, all map[string]*record.Logs, gates []gate.Name) {
	open, err := refs.OpenAttempts(repo, s.Commit)
	if err != nil {
		s.Errors = append(s.Errors, rules.Refuse(rules.System, "the study's attempts could not be read: %v", err))
	}
	r, code := found.Record, refs.CodeOf(&refs.Checkout{Repo: repo})
	concerns := report.FindAllConcerns(report.ConcernInput{Record: r, Logs: found.Logs, Others: all, Code: code, Attempts: open, Now: time.Now()})
	if s.Concerns = concerns.All(); !slices.Contains(gates, gate.Concerns) {
		s.Warnings = append(s.Warnings, report.ConcernWarnings(r, s.Concerns)...)
	}
	gated := gate.Study{Record: r, Receipts: found.Logs.Receipts, Pushed: true, Code: code, Graph: graph.New(r, nil), Concerns: concerns.All}
	s.Errors = append(s.Errors, gated.Check(gates)...)
	for _, test := range r.Tests() {
		if _, err := report.FindTest(r, test.ID()); err == nil {
			s.Verdicts = append(s.Verdicts, report.VerdictOf(test, code, nil).With(concerns[0]).Brief())
		}
	}
}

// startingPoints returns the commit of --since for each study that has one.
func startingPoints(repo *git.Repo, tips []refs.StudyTip, hashes []string) (map[string]git.OID, error) {
	commits, err := resolveHashes(repo, "--since", hashes)
	if err != nil {
		return nil, err
	}
	since := map[string]git.OID{}
	for _, commit := range commits {
		found := false
		for _, tip := range tips {
			if _, isAncestor, err := repo.Since(commit, tip.Commit); err != nil {
				return nil, err
			} else if isAncestor {
				since[tip.Study], found = commit, true
			}
		}
		if !found {
			return nil, rules.Refuse(rules.L1, "--since: the commit %s is in the history of no study: either that was rewritten, or it is not a study's commit", commit.Short())
		}
	}
	return since, nil
}

// resolveHashes resolves the values of a flag. It allows only hashes, since a
// branch name would also accept future commits.
func resolveHashes(repo *git.Repo, flag string, hashes []string) ([]git.OID, error) {
	var commits []git.OID
	for _, hash := range hashes {
		commit, err := repo.Resolve(hash)
		if err != nil {
			return nil, err
		}
		if commit == "" || !strings.HasPrefix(string(commit), strings.ToLower(hash)) {
			return nil, fmt.Errorf("%s takes the hash of a study's commit, and %q is none", flag, hash)
		}
		commits = append(commits, commit)
	}
	return commits, nil
}
