// Package review finds the test that settles a review comment, so that a plan
// can run it unchanged (§5.7.7).
package review

import (
	"cmp"
	"errors"
	"fmt"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
)

// A Review holds the parts of a published review that a plan needs.
type Review struct {
	ID     string `json:"id"`
	Target struct {
		Version string `json:"version"`
	} `json:"target"`
	Comments []Comment `json:"comments"`
	Verdicts []Verdict `json:"verdicts"`
}

// A Comment is one objection. Its test is decoded only when needed, so that a
// malformed test does not prevent answering the other comments.
type Comment struct {
	ID   string      `json:"id"`
	Test canon.Value `json:"resolution_test"`
}

// A Verdict is what a later review says of a comment. It may change the test.
type Verdict struct {
	Comment     string      `json:"comment"` // a global ID
	Replacement canon.Value `json:"replacement_test"`
	Accepted    canon.Value `json:"accepted_test"`
}

// A Test says which results uphold a comment, and which withdraw it.
type Test struct {
	Procedure  string                    `json:"procedure"`
	Framework  string                    `json:"framework"`
	Parameters canon.Object              `json:"parameters"`
	Quantities canon.Map[event.Quantity] `json:"quantities"`
	Upheld     string                    `json:"upheld"`
	Withdrawn  string                    `json:"withdrawn"`
}

// CurrentTest returns the test that the last verdict on a comment set, or else
// the comment's own. Reviews are given oldest first.
func CurrentTest(comment string, reviews []Review) (*Test, error) {
	id, err := event.ParseCommentID(comment)
	if err != nil {
		return nil, err
	}
	var own, revised canon.Value
	for _, r := range reviews {
		for _, c := range r.Comments {
			if id == (event.CommentID{Version: r.Target.Version, Review: r.ID, Comment: c.ID}) {
				own = firstNonNull(c.Test, own)
			}
		}
		for _, v := range r.Verdicts {
			if v.Comment == comment {
				revised = firstNonNull(v.Accepted, v.Replacement, revised)
			}
		}
	}
	current := firstNonNull(revised, own)
	if current == "" {
		return nil, fmt.Errorf("none of the reviews holds a test for %s of %s on %s", id.Comment, id.Review, id.Version)
	}
	t := new(Test)
	if err := canon.Unmarshal(current, t); err != nil {
		return nil, fmt.Errorf("the test of %s: %w", comment, err)
	}
	if t.Framework == "documentary" || len(t.Quantities) == 0 {
		return nil, errors.New("the test of " + comment + " computes nothing, so it is answered in the response and not run in the record")
	}
	for name, q := range current.Get("quantities").Members() {
		if unknown := canon.UnknownKeys[event.Quantity](q); len(unknown) > 0 {
			return nil, fmt.Errorf("the quantity %s of %s has the unknown key %q, without which the test would be another", name, comment, unknown[0])
		}
	}
	return t, nil
}

func firstNonNull(values ...canon.Value) (first canon.Value) {
	for _, v := range values {
		if !v.IsNull() {
			first = cmp.Or(first, v)
		}
	}
	return first
}

// Rule converts the test to a decision rule. The author's hypothesis is supported when
// the comment is withdrawn.
func (t *Test) Rule() *event.DecisionRule {
	return &event.DecisionRule{
		Framework: t.Framework, Parameters: t.Parameters, Quantities: t.Quantities,
		Supported: t.Withdrawn, NotSupported: t.Upheld,
	}
}
