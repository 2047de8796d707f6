// Package ci is the check that a host runs on pull requests and on a schedule,
// and the workflow that runs it. It reads the head as data and executes none of it.
package ci

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/gate"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/verify"
	"claimset/refs"
	"claimset/refs/git"
)

// Options say what to check. Without a Head, only the studies are checked.
type Options struct {
	Base, Head       string // revisions
	BaseRef, HeadRef string // the names of their branches
	Remote           string
	Accept           []string // commits whose violations are known
	Since            []string // commits up to which their studies were checked before
	FailOn           []gate.Name
}

// A Result is all that the check found.
type Result struct {
	OK bool `json:"ok"`
	// Compared is set if a pull request was checked. Mixed lists the ways in
	// which it mixes record and code.
	Compared bool               `json:"compared"`
	Mixed    []*rules.Violation `json:"pull_request_errors"`
	// InCode lists the studies that were already merged or copied into the code.
	InCode  []*rules.Violation `json:"code_errors,omitempty"`
	Studies []Study            `json:"studies"`
	// Manuscript lists the places at which a paper departs from its record, if one was
	// checked. Each has the paper's file as its Log.
	Manuscript []*rules.Violation `json:"manuscript_errors,omitempty"`
}

// Check fetches the remote's studies, checks that the pull request keeps record
// and code apart, and audits every study. The error is for a check that could
// not be made, which must not pass.
func Check(repo *git.Repo, o Options) (*Result, error) {
	o.Remote = cmp.Or(o.Remote, refs.DefaultRemote)
	tips, err := fetchStudies(repo, o.Remote)
	if err != nil {
		return nil, err
	}
	accepted, err := resolveHashes(repo, "--accept", o.Accept)
	if err != nil {
		return nil, err
	}
	since, err := startingPoints(repo, tips, o.Since)
	if err != nil {
		return nil, err
	}
	result := &Result{Compared: o.Head != ""}
	if result.Compared {
		if result.Mixed, err = checkRequest(repo, tips, o); err != nil {
			return nil, err
		}
	}
	if len(tips) > 0 && len(result.Mixed) == 0 {
		if result.InCode, err = checkCode(repo, tips, accepted, o); err != nil {
			return nil, err
		}
	}
	// A study's concerns depend on the others, so all are read before any is judged.
	reports, logs := make([]*verify.Report, len(tips)), map[string]*record.Logs{}
	result.Studies = make([]Study, len(tips))
	for i, tip := range tips {
		if result.Studies[i], reports[i] = audit(repo, tip, since[tip.Study], accepted); reports[i] != nil {
			logs[tip.Study] = reports[i].Logs
		}
	}
	result.OK = len(result.Mixed)+len(result.InCode) == 0
	for i, found := range reports {
		if found != nil {
			result.Studies[i].judge(repo, found, logs, o.FailOn)
		}
		result.OK = result.OK && len(result.Studies[i].Errors) == 0
	}
	return result, nil
}

// fetchPrefix is where the studies are fetched to. The tracking refs are left alone,
// since they are a clone's evidence of what the remote held before.
const fetchPrefix = "refs/claimset-ci/"

func fetchStudies(repo *git.Repo, remote string) ([]refs.StudyTip, error) {
	if repo.Shallow {
		if err := repo.Unshallow(remote); err != nil {
			return nil, fmt.Errorf("the check needs the whole history: %w", err)
		}
	}
	stale, err := repo.Refs(fetchPrefix)
	if err != nil {
		return nil, err
	}
	for ref := range stale {
		if err := repo.DeleteRef(ref); err != nil {
			return nil, err
		}
	}
	if err := repo.Fetch(remote, "+"+refs.Ref("*")+":"+fetchPrefix+"*"); err != nil {
		return nil, fmt.Errorf("the studies could not be fetched, so nothing was checked: %w", err)
	}
	found, err := repo.Refs(fetchPrefix)
	var tips []refs.StudyTip
	for ref, commit := range found {
		if study, ok := refs.StudyOf(refs.Ref(strings.TrimPrefix(ref, fetchPrefix))); ok {
			tips = append(tips, refs.StudyTip{Study: study, Commit: commit})
		}
	}
	slices.SortFunc(tips, func(a, b refs.StudyTip) int { return cmp.Compare(a.Study, b.Study) })
	return tips, err
}

func checkRequest(repo *git.Repo, tips []refs.StudyTip, o Options) ([]*rules.Violation, error) {
	for _, name := range []string{o.BaseRef, o.HeadRef} {
		study, named := refs.StudyOf("refs/heads/" + strings.TrimPrefix(name, "refs/heads/"))
		if named && slices.ContainsFunc(tips, func(tip refs.StudyTip) bool { return tip.Study == study }) {
			return []*rules.Violation{rules.Refuse(rules.L20, "%s is a study's branch, which takes part in no pull request", name).
				Try("close the pull request; git claimset sync shares a record")}, nil
		}
	}
	base, err := resolveOrFetch(repo, o.Remote, o.Base)
	if err != nil {
		return nil, err
	}
	head, err := resolveOrFetch(repo, o.Remote, o.Head)
	if err != nil {
		return nil, err
	}
	return refs.Separation(repo, tips, refs.CodeRange{Ref: "the pull request", Tip: head, Known: []git.OID{base}})
}

// resolveOrFetch resolves a revision. It fetches a commit that the clone lacks, such as
// the head of a fork, which a host serves from the base repository.
func resolveOrFetch(repo *git.Repo, remote, revision string) (git.OID, error) {
	commit, err := repo.Resolve(revision)
	if commit == "" && git.OID(revision).Valid() {
		if err := repo.Fetch(remote, revision); err != nil {
			return "", fmt.Errorf("fetching the commit %s: %w", revision, err)
		}
		commit, err = repo.Resolve(revision)
	}
	if commit == "" && err == nil {
		err = fmt.Errorf("%q names no commit", revision)
	}
	return commit, err
}
