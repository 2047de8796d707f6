package report

import (
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/concern"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
)

// These names let the commands reach the internal package concern.
type (
	// A Concern is one thing that the reader of a verdict should know.
	Concern = concern.Concern
	// A ConcernList holds concerns, the serious ones first.
	ConcernList = concern.List
	// A ConcernInput is a record, with what else is known of its repository.
	ConcernInput = concern.Study
	// Concerns are the concerns about one record, indexed by plan and hypothesis.
	Concerns = concern.Report
)

// FindConcerns returns the concerns about the tests and hypotheses of in.Record.
func FindConcerns(in ConcernInput) *Concerns { return concern.Find(in) }

// FindAllConcerns returns the concerns about the main log, which in.Record must be,
// and then those about the tests in each open log of an agent or a contributor.
func FindAllConcerns(in ConcernInput) concern.Reports { return concern.FindAll(in) }

// AllConcerns returns the result of FindAllConcerns as one list.
func AllConcerns(in ConcernInput) ConcernList { return concern.FindAll(in).All() }

// ConcernWarnings returns the serious concerns of a list as warnings for verify. It
// leaves out lost attempts: verify warns of an open one under L16, until it is closed.
func ConcernWarnings(r *record.Record, list ConcernList) (warnings []*rules.Violation) {
	for _, c := range list.Serious() {
		if c.Code != concern.LostAttempt {
			warnings = append(warnings, c.Violation(r, "concern"))
		}
	}
	return warnings
}

// WarningsAfterWrite returns what the writer of some new events should hear about
// the concerns that they raise. Input is called only if they can raise any.
func WarningsAfterWrite(written []*event.Event, input func() ConcernInput) []string {
	written = slices.DeleteFunc(slices.Clone(written), func(e *event.Event) bool { return !concern.MayArise(e) })
	if len(written) == 0 {
		return nil
	}
	return concern.AfterWrite(input(), event.IDs(written))
}

// WarningsBeforeRun returns what the writer of a confirmatory run should hear about
// the concerns that it would raise.
func WarningsBeforeRun(in ConcernInput, by event.ID, draft *event.Run) []string {
	return concern.BeforeRun(in, by, draft)
}

// With returns v together with the concerns about it.
func (v Verdict) With(found *Concerns) Verdict {
	v.Concerns, v.Turns = found.OfPlan(v.Plan), nil
	for _, h := range v.Test.Plan.Hypotheses {
		if turn := found.Turn(v.Plan, h); turn.Of > 1 {
			v.Turns.Set(string(h), turn)
		}
	}
	return v
}

// TurnOf returns " (test 2 of 3)" for a hypothesis that was tested more than once,
// and otherwise "".
func (v Verdict) TurnOf(hypothesis event.ID) string {
	if turn, ok := v.Turns.Lookup(string(hypothesis)); ok {
		return " (" + turn.String() + ")"
	}
	return ""
}

// SeriousCodes returns "serious concerns: " and their codes, or "" if there are none.
func (v Verdict) SeriousCodes() string {
	var codes []string
	for _, c := range v.Concerns.Serious() {
		if !slices.Contains(codes, string(c.Code)) {
			codes = append(codes, string(c.Code))
		}
	}
	return when(len(codes) > 0, "serious concerns: "+strings.Join(codes, ", "))
}

// concernLine gives a concern with the plan or the hypothesis that it is about.
func concernLine(c Concern) string { return string(c.Subject()) + " " + c.String() }

// with adds what the concerns say of the hypothesis.
func (h Hypothesis) with(found *Concerns) Hypothesis {
	headline := found.Headline(h.ID)
	h.Serious = headline.Serious
	if own := found.OfHypothesis(h.ID); len(own) > 0 {
		h.Concerns = &own
	}
	if headline.Overruled != nil {
		h.Verdict = headline.Standing
	}
	if headline.Untested != nil {
		h.Tested = headline.Words.Body().Gist()
	}
	return h
}

// headline returns the hypothesis as it was tested, tagged with its planned verdict
// or else its status. Prefix goes before the tag.
func (h Hypothesis) headline(prefix string) string {
	tag, item := string(h.Status), h.Item
	if h.Verdict != "" {
		tag = string(h.Verdict) + " by its planned test, although its status says " + tag
	}
	if h.Tested != "" {
		item.Text = h.Tested
	}
	if h.Serious > 0 {
		item.Text = "[" + prose.Count(h.Serious, "serious concern") + "] " + item.Text
	}
	return item.tagged(strings.TrimSpace(prefix+" "+tag)).String() + when(h.Tested != "", " (reworded since, and untested: "+prose.Brief(h.Text, 2*gistWidth)+")")
}
