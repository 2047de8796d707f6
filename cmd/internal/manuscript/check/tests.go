package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"claimset/cmd/internal/manuscript/document"
	"claimset/git-claimset/event"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
)

// checkTests looks for each planned test that was run. A test counts as reported if the
// paper takes a number or a figure from its runs, names its plan, or restates its hypothesis.
func (c *checker) checkTests(o Options) {
	paragraphs := make([]wordSet, len(c.document.Paragraphs))
	for i, text := range c.document.Paragraphs {
		paragraphs[i] = wordsOf(text)
	}
	for _, t := range c.record.Tests() {
		if !t.Decided() || t.Void() != nil || !c.inPaper(t, o.Paper) {
			continue
		}
		named := slices.ContainsFunc(c.record.Chain(t.ID()), func(version *event.Event) bool {
			return slices.Contains(c.document.Reports, string(version.ID)) ||
				slices.ContainsFunc(paragraphs, func(p wordSet) bool { return p[squash(string(version.ID))] })
		})
		if named || slices.ContainsFunc(t.Runs, func(run *event.Event) bool { return c.reported[run.ID] }) {
			continue
		}
		at, hint := document.Position{File: o.Main, Line: 1}, fmt.Sprintf("report it; if the paper does, add the comment \"claimset: reports %s\"", t.ID())
		if t.IsEstimation() {
			c.problem(at, OmittedTest, "the paper leaves out the planned estimate %s", t.ID()).Hint = hint
		}
		for _, v := range t.Verdicts() {
			h := record.Body[event.Hypothesis](c.record, v.Hypothesis)
			if h != nil && !slices.ContainsFunc(paragraphs, func(p wordSet) bool { return restates(p, h.Statement) }) {
				outcome := strings.ReplaceAll(string(cmp.Or(v.Result(), "not judged yet")), "_", " ")
				c.problem(at, OmittedTest, "the paper leaves out the planned test %s (%s): %s", t.ID(), outcome, prose.Brief(h.Statement, 100)).Hint = hint
			}
		}
	}
}

// inPaper reports whether a test answers one of a paper's questions.
func (c *checker) inPaper(t *record.Test, paper *event.Paper) bool {
	questions := []event.ID{t.Plan.Question}
	for _, id := range t.Plan.Hypotheses {
		if h := record.Body[event.Hypothesis](c.record, id); h != nil {
			questions = append(questions, h.Question)
		}
	}
	return paper == nil || slices.ContainsFunc(questions, func(q event.ID) bool {
		_, reported := c.record.Among(paper.Questions, q)
		return reported
	})
}

// restates reports whether a paragraph has every keyword of a statement. One of
// fewer than four is too easily met by chance.
func restates(paragraph wordSet, statement string) bool {
	wanted := keywords(event.ReplaceMarks(statement, func(m event.Mark) string { return m.Text }))
	return len(wanted) >= 4 && !slices.ContainsFunc(wanted, func(word string) bool { return !paragraph.has(word) })
}
