package report

import (
	"cmp"
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/graph"
	"claimset/git-claimset/internal/concern"
	"claimset/git-claimset/record"
	"claimset/git-claimset/verify"
)

// An Audit is what a reviewer should know of a repository's studies.
type Audit struct {
	// OK is false if a record does not verify, or has a serious concern.
	OK      bool           `json:"ok"`
	Studies []AuditedStudy `json:"studies"`
}

// An AuditedStudy is the audit of one study.
type AuditedStudy struct {
	Study    string `json:"study"`
	Title    string `json:"title"`
	Commit   string `json:"commit,omitempty"`
	Verifies bool   `json:"verifies"`
	// Checked says what the verification covered.
	Checked  string      `json:"checked"`
	Errors   []Finding   `json:"errors"`
	Warnings []Finding   `json:"warnings"`
	Concerns ConcernList `json:"concerns"`
	// Unchecked lists what the verification had to leave out, such as private files.
	Unchecked []string `json:"unchecked,omitempty"`
	// Keys says what the signatures prove, in a sentence for each key.
	Keys   []string `json:"keys,omitempty"`
	Claims []Claim  `json:"claims"`
	// Estimates are the planned estimates, which test no hypothesis.
	Estimates []AuditedTest `json:"estimates"`
}

// A Claim is a hypothesis with its planned tests.
type Claim struct {
	Hypothesis
	Tests []AuditedTest `json:"tests"`
	// Evidence gives the strength of each finding about it.
	Evidence []string `json:"evidence"`
}

// An AuditedTest is a verdict with how it came about.
type AuditedTest struct {
	Verdict
	FixedAt event.Time `json:"fixed_at"`
	FixedBy string     `json:"fixed_by"`
	// Anchor is the strongest service that shows the plan to precede its run.
	Anchor record.Service `json:"anchor"`
	// RunsBefore counts the study's runs before the first deciding one.
	RunsBefore int `json:"runs_before"`
	// RunsElsewhere counts those of the repository's other studies.
	RunsElsewhere int `json:"runs_elsewhere,omitempty"`

	earlier []event.ID // the runs that RunsBefore counts
}

// AuditOf returns the audit of the given studies.
func AuditOf(studies []AuditedStudy) Audit {
	return Audit{Studies: studies, OK: !slices.ContainsFunc(studies, func(s AuditedStudy) bool { return !s.Verifies || len(s.Concerns.Serious()) > 0 })}
}

// AuditStudy describes a study that has been verified. In supplies what is known
// beyond its logs, and checked says what the verification covered.
func AuditStudy(name string, verified *verify.Report, in ConcernInput, checked string) AuditedStudy {
	view := Verified(verified)
	s := AuditedStudy{Study: cmp.Or(name, verified.Record.Study()), Title: verified.Record.Init().WorkingTitle, Verifies: verified.OK, Checked: checked, Errors: view.Errors}
	// Flags are shown beside their verdicts.
	s.Warnings = slices.DeleteFunc(view.Warnings, func(f Finding) bool { return f.Rule == "flag" && event.ID(f.ID).Type() == event.TypePlan })
	s.Unchecked = verified.Unchecked()
	if verified.Unreadable() || verified.Record.Head() == nil {
		return s
	}
	in.Record, in.Logs = verified.Record, verified.Logs
	reports := concern.FindAll(in)
	s.Concerns = reports.All()
	for _, found := range reports {
		s.addClaims(found, in)
	}
	return s
}

// NoteOrder adds a note that the study's order of events could not be checked.
func (s *AuditedStudy) NoteOrder(message string) {
	s.Concerns = append(s.Concerns, Concern{Code: concern.OrderUnproven, Level: concern.Note, Message: message})
}

// addClaims adds the hypotheses and tests of one log.
func (s *AuditedStudy) addClaims(found *Concerns, in ConcernInput) {
	r := found.Record
	tests, evidence := map[event.ID][]AuditedTest{}, map[event.ID][]string{}
	for _, t := range found.Tests {
		audited := auditTest(VerdictOf(t, in.Code, nil).With(found), found, in.Logs.Receipts)
		if t.IsEstimation() {
			s.Estimates = append(s.Estimates, audited)
		}
		for _, h := range t.Plan.Hypotheses {
			tests[r.Root(h)] = append(tests[r.Root(h)], audited)
		}
	}
	for _, f := range graph.New(r, nil).Findings() {
		evidence[r.Root(f.Hypothesis)] = append(evidence[r.Root(f.Hypothesis)], findingLine(f))
	}
	for _, e := range r.Current(event.TypeHypothesis) {
		if root := r.Root(e.ID); r.Owns(root) || len(tests[root]) > 0 {
			s.Claims = append(s.Claims, Claim{hypothesisOf(r, e).with(found), tests[root], evidence[root]})
		}
	}
}

func auditTest(v Verdict, found *Concerns, receipts []record.Receipt) AuditedTest {
	t, r := v.Test, v.Test.Record()
	a := AuditedTest{Verdict: v, FixedAt: t.Version.At, FixedBy: string(t.Version.By)}
	if actor := record.Body[event.Actor](r, t.Version.By); actor != nil {
		a.FixedBy += ", " + actor.Gist()
	}
	var first *event.Event
	if len(t.Runs) > 0 {
		first = t.Runs[0]
		a.earlier = found.RunsBefore(first.ID)
		a.RunsBefore, a.RunsElsewhere = len(a.earlier), found.RunsElsewhere(first.ID)
	}
	a.Anchor = record.AnchorLevel(receipts, t.Version, first)
	return a
}
