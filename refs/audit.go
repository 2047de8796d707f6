package refs

import (
	"claimset/git-claimset/rules"
	"claimset/git-claimset/verify"
	"claimset/refs/git"
	"claimset/refs/internal/audit"
	"claimset/refs/internal/history"
)

type (
	// AuditOptions configure an audit.
	AuditOptions = audit.AuditOptions
	// A CodeRange is the set of commits that are reachable from Tip and not from Known.
	CodeRange = audit.CodeRange
	// A History is a range of a study's first-parent commits.
	History = history.History
	// A Revision is one commit of a History.
	Revision = history.Revision
	// A Rewrite is a commit that changed or removed part of an append-only file.
	Rewrite = history.Rewrite
)

// AuditStudy checks the commits that a study's branch gains in moving from old to
// tip. An empty old means the whole history, and an empty tip a deletion. Every
// error in the report names its commit.
func AuditStudy(repo *git.Repo, study string, old, tip git.OID, o AuditOptions) (*verify.Report, error) {
	return audit.Study(repo, study, old, tip, o)
}

// AuditAnchors checks that an anchor branch, in moving from old to tip, only
// appends to its logs.
func AuditAnchors(repo *git.Repo, old, tip git.OID) ([]*rules.Violation, error) {
	return audit.AnchorBranch(repo, old, tip)
}

// Separation checks that a range of code commits neither includes a study's
// commits nor adds or changes its record (L20). It returns at most one violation
// for each study.
func Separation(repo *git.Repo, studies []StudyTip, r CodeRange) ([]*rules.Violation, error) {
	return audit.Separation(repo, studies, r)
}
