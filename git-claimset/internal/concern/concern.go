// Package concern finds the reasons why a verdict might mislead its reader.
//
// The rules decide what a record may hold, and a plan's rule decides the outcome.
// A concern changes neither. It says how far the outcome can be trusted, and is
// computed on reading, so it also applies to records that other tools wrote.
//
// To add a kind of concern, write a method of finder, add it to testChecks or
// studyChecks, and give its code a row in docs/audit.md. Code outside git-claimset
// reaches this package through package report.
package concern

import (
	"cmp"
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
)

// A Level says how much a concern matters.
type Level string

// The levels.
const (
	Serious Level = "serious" // the verdict should not be taken at face value
	Note    Level = "note"    // context for the reader
)

// A Code names a kind of concern. Scripts rely on the codes.
type Code string

// A Concern is one thing that the reader of a verdict should know.
type Concern struct {
	Code  Code  `json:"code"`
	Level Level `json:"level"`
	// Events are those involved, of this study. Events of other studies are named
	// only in the message.
	Events  []event.ID `json:"events"`
	Message string     `json:"message"`
	// Plan is the version that decides the test that it concerns, if it concerns one.
	Plan event.ID `json:"plan,omitempty"`
	// Hypothesis is set if it concerns only that hypothesis.
	Hypothesis event.ID `json:"hypothesis,omitempty"`

	// advice tells the writer how to put it right.
	advice string
	// pending is set on a note that becomes serious once its test has been run.
	pending bool
}

func (c Concern) String() string { return string(c.Level) + " [" + string(c.Code) + "]: " + c.Message }

// Subject returns the plan or else the hypothesis that c is about, or "" if it is
// about the whole study.
func (c Concern) Subject() event.ID { return cmp.Or(c.Plan, c.Hypothesis) }

// Violation returns c in the form of an error or a warning of verify.
func (c Concern) Violation(r *record.Record, label rules.Rule) *rules.Violation {
	v := rules.Refuse(label, "%s: %s", c.Code, c.Message)
	if e := r.Get(c.Subject()); e != nil {
		return v.At(e)
	}
	v.Event = c.Subject() // it is in an open log
	return v
}

// A List holds concerns, the serious ones first.
type List []Concern

// Serious returns the serious concerns.
func (l List) Serious() List {
	return slices.DeleteFunc(slices.Clone(l), func(c Concern) bool { return c.Level != Serious })
}

// Sort puts the serious concerns first, and otherwise keeps the order.
func (l List) Sort() {
	rank := map[Level]int{Serious: 0, Note: 1}
	slices.SortStableFunc(l, func(a, b Concern) int { return rank[a.Level] - rank[b.Level] })
}
