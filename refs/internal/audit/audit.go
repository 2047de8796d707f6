package audit

import (
	"cmp"
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/verify"
	"claimset/refs/git"
	"claimset/refs/internal/checkout"
	"claimset/refs/internal/history"
	"claimset/refs/internal/layout"
)

// AuditOptions configure an audit.
type AuditOptions struct {
	// Push is set when the commits are about to be pushed, and so can still be
	// kept out. Private files are then errors wherever they are, a plan must have
	// been pushed before its run, and a record of a later version is let through.
	Push bool
	// Mirror says that pushes arrive in batches, so their order proves nothing.
	Mirror bool
	// NoFiles skips the files of runs and sources.
	NoFiles bool
	// Receipts are those to look for in the history, if not the tip's own.
	Receipts []record.Receipt
	// Brief leaves out the notes that verify prints for a valid record.
	Brief bool
	// Since, in an audit of the whole history, is a commit that the reader has
	// audited before. It and its ancestors are trusted, and not checked again.
	Since git.OID
}

type auditor struct {
	AuditOptions
	*verify.Report
	*history.History
	repo     *git.Repo
	study    string
	old, tip git.OID
	// accepted is how many lines each append-only file had at old.
	accepted map[string]int
}

// Study checks the commits that a study's branch gains in moving from old to tip.
// It reads only git objects. An empty old means the whole history, and an empty
// tip a deletion. Every error in the report names its commit.
func Study(repo *git.Repo, study string, old, tip git.OID, o AuditOptions) (*verify.Report, error) {
	a := &auditor{AuditOptions: o, Report: emptyReport(), repo: repo, study: study, old: old, tip: tip}
	if old == tip {
		return a.Report, nil
	}
	if v, err := a.readHistory(); v != nil || err != nil {
		a.Fail(v)
		return a.Report, err
	}
	if first := a.Commits[0]; len(a.Commits) == 1 && first.Parent() == "" && len(first.Differences)+len(first.Texts) == 0 {
		return a.Report, nil // an empty root, with the record still to come
	}
	var err error
	known := false
	if !o.Push || len(a.Rewrites) == 0 { // a rewrite would cause many follow-on errors
		if known, err = a.checkRecord(); err != nil {
			return nil, err
		}
	}
	for _, r := range a.Rewrites {
		a.failAt(r.Commit, r.Violation().Try("take that commit out, even if a later one undoes it; a mistake is corrected by a new event, with --supersedes"))
	}
	if err := a.checkPrivate(); err != nil {
		return nil, err
	}
	if known {
		a.checkPlansCameFirst()
		a.checkNothingWithheld()
		for _, check := range []func() error{a.checkParents, a.checkAttempts, a.checkTouchedFiles, a.checkReceipts} {
			if err := check(); err != nil {
				return nil, err
			}
		}
	}
	for _, v := range a.Errors {
		if v.Commit == "" {
			v.Commit = string(a.blame(v))
		}
	}
	return a.Report, nil
}

// readHistory reads the commits to audit, or returns why they cannot follow the old tip.
func (a *auditor) readHistory() (v *rules.Violation, err error) {
	a.old = cmp.Or(a.old, a.Since)
	if a.old == a.tip {
		a.History, err = history.At(a.repo, a.tip)
		return nil, err
	}
	if a.old != "" {
		_, v, err = fastForward(a.repo, a.old, a.tip)
	}
	if v != nil && a.old == a.Since {
		v = inCommit(a.tip, rules.Refuse(rules.L1, "the commit %s is not in the history of %s%s: either that was rewritten, or it is another branch's commit", a.Since.Short(), layout.BranchPrefix, a.study))
	}
	if v == nil && err == nil {
		a.History, err = history.Read(a.repo, a.old, a.tip)
	}
	return v, err
}

func emptyReport() *verify.Report {
	return &verify.Report{OK: true, Logs: &record.Logs{Main: new(record.Log)}, Record: record.New(0)}
}

// fastForward returns the commits that a branch gains, or a violation if the
// update is not a fast-forward along first parents.
func fastForward(repo *git.Repo, old, tip git.OID) ([]*git.Commit, *rules.Violation, error) {
	if tip == "" {
		return nil, inCommit(old, rules.Refuse(rules.L1, "the branch holds a record, and is never deleted").Try("leave it; a study that has ended says so in a note")), nil
	}
	commits, isAncestor, err := repo.Since(old, tip)
	if err != nil || isAncestor || old == "" {
		return commits, nil, err
	}
	return nil, inCommit(tip, rules.Refuse(rules.L1, "the tip %s is not on the first-parent line of %s: a record is never forced, rebased or merged", old.Short(), tip.Short()).
		Try("git claimset sync puts this clone's events after the remote's")), nil
}

func inCommit(commit git.OID, v *rules.Violation) *rules.Violation {
	v.Commit = string(commit)
	return v
}

func (a *auditor) failAt(commit git.OID, v *rules.Violation) { a.Fail(inCommit(commit, v)) }

func (a *auditor) last() *history.Revision { return a.Commits[len(a.Commits)-1] }

// checkRecord judges the new events at the tip, and reports whether the record is
// of a version whose rules are known.
func (a *auditor) checkRecord() (known bool, err error) {
	files, err := a.repo.FS(a.tip, layout.LabDir)
	if err != nil {
		return false, err
	}
	o := verify.Options{Texts: a.last().Texts, NoFiles: a.NoFiles, Study: a.study, Code: &checkout.Checkout{Repo: a.repo}}
	if a.old != "" || a.Push || a.Brief {
		a.accepted = history.Lengths(a.Commits[0].Before)
		o.Accepted = a.accepted
	} else if o.Attempts, err = history.OpenAttempts(a.repo, a.tip); err != nil {
		return false, err
	}
	if a.Report, err = verify.Lab(files, o); err != nil {
		return false, err
	}
	if known = !a.Unreadable(); known {
		return true, a.dropOldErrors()
	} else if !a.Push {
		return false, nil
	}
	if a.Report, err = verify.Chains(files, o); err == nil {
		a.Warn(rules.L29, "the record is of a later version than this tool knows: checked only that it grows and that its hash chains hold")
	}
	return false, err
}

// dropOldErrors removes the errors that the old tip already had. The rules for
// merges look at the whole record, and an old error must not block every later
// push.
func (a *auditor) dropOldErrors() error {
	if a.OK || a.accepted[record.MainLogPath] == 0 {
		return nil
	}
	files, err := a.repo.FS(a.old, layout.LabDir)
	if err != nil {
		return err
	}
	past, err := verify.Lab(files, verify.Options{Texts: a.Commits[0].Before, NoFiles: true, Study: a.study, Accepted: a.accepted})
	if err != nil {
		return err
	}
	// Errors without an event, such as a damaged line, stay: they hide later errors.
	a.Errors = Except(a.Errors, slices.DeleteFunc(past.Errors, func(v *rules.Violation) bool { return v.Event == "" }))
	a.OK = len(a.Errors) == 0
	return nil
}

// findEvent returns an event and the name of its log. An agent's log takes
// precedence over the main log.
func findEvent(logs *record.Logs, id event.ID) (log string, e *event.Event) {
	for _, log := range slices.Backward(logs.All()) {
		if i := slices.IndexFunc(log.Events, func(e *event.Event) bool { return e.ID == id }); i >= 0 {
			return log.Name, log.Events[i]
		}
	}
	return "", nil
}

// blame returns the commit that caused a violation: the last one that touched the
// event's files, or else the one that added its line.
func (a *auditor) blame(v *rules.Violation) git.OID {
	file, line := record.MainLogPath, v.Line
	if v.Log != "" {
		file = v.Log
	}
	if log, e := findEvent(a.Logs, v.Event); line == 0 && e != nil {
		file, line = record.LogPath(log), e.Seq
		for _, c := range slices.Backward(a.Commits) {
			if slices.ContainsFunc(c.Differences, func(d git.Difference) bool { id, _ := layout.OwnerOf(d.Path); return id == e.ID }) {
				return c.ID
			}
		}
	}
	text, offset := a.last().Texts[file], 0
	for range line - 1 {
		offset += strings.IndexByte(text[offset:], '\n') + 1
	}
	for _, c := range slices.Backward(a.Commits) {
		if before := c.Before[file]; line > 0 && (len(before) <= offset || !strings.HasPrefix(text, before)) {
			return c.ID
		}
	}
	return a.tip
}

// logsOf returns the tip's logs, truncated to the lengths that they have in an
// earlier commit's texts.
func (a *auditor) logsOf(texts lab.Texts) *record.Logs {
	logs := &record.Logs{Main: new(record.Log)}
	for _, log := range a.Logs.All() {
		text, exists := texts[record.LogPath(log.Name)]
		part := &record.Log{Name: log.Name, Events: log.Events[:min(strings.Count(text, "\n"), len(log.Events))]}
		if log.Name == "" {
			logs.Main = part
		} else if exists {
			logs.AddLog(part)
		}
	}
	return logs
}

// Except returns the violations in found that are not in known.
func Except(found, known []*rules.Violation) []*rules.Violation {
	return slices.DeleteFunc(found, func(v *rules.Violation) bool { return slices.ContainsFunc(known, v.Same) })
}
