package export

import (
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
	"claimset/git-claimset/report"
)

// An Estimate is what an estimation plan promised to report.
type Estimate struct {
	Estimands   canon.Map[event.Estimand] `json:"estimands"`
	Runs        int                       `json:"runs"`
	LabPlan     event.ID                  `json:"lab_plan"`
	Flags       []record.Flag             `json:"flags,omitempty"`
	NotObtained []string                  `json:"not_obtained,omitempty"`
}

// estimations returns the estimation plans of the paper's questions.
func (b *builder) estimations() []*record.Test {
	return slices.DeleteFunc(b.record.Tests(), func(t *record.Test) bool {
		if b.paper == nil || !t.IsEstimation() {
			return !t.IsEstimation()
		}
		_, reported := b.record.Among(b.paper.Questions, t.Plan.Question)
		return !reported
	})
}

// addEstimates adds a claim for each decided estimation plan. The others go on
// the completion list, as do all if the draft's version cannot hold them.
func (b *builder) addEstimates() {
	for _, t := range b.estimations() {
		estimates, known := t.Estimates()
		switch {
		case !t.Decided():
			b.tell("paper", "the planned estimate that was not completed: %s", b.describeEstimate(t))
		case t.Void() != nil && b.features.notClaimed:
			b.setAside(outcome{hypothesis: b.record.Latest(t.Plan.Question), test: t, deciding: t.Runs}, defective)
		case t.Void() != nil:
			b.tell("paper", "the void planned estimate for %s (%s): %s", t.Plan.Question, t.Void().Why, b.describeEstimate(t))
		case known && b.features.estimates:
			b.Draft.Claims = append(b.Draft.Claims, b.estimateClaim(t, estimates))
		case b.features.estimates:
			b.tell("claims", "the planned estimate for %s, whose results are withheld or absent: %s", t.Plan.Question, b.describeEstimate(t))
		default:
			b.tell("claims", "version %s cannot hold a planned estimate, so write the claim for %s, with every estimand: %s", b.features.version, t.Plan.Question, b.describeEstimate(t))
		}
	}
}

func (b *builder) describeEstimate(t *record.Test) string {
	text := report.VerdictOf(t, b.options.Code, nil).Brief()
	for _, e := range t.Deviations() {
		text += "; deviation " + string(e.ID) + ": " + e.Body().Gist()
	}
	return text
}

func (b *builder) estimateClaim(t *record.Test, estimates []decision.Estimate) Claim {
	o := outcome{test: t, deciding: t.Runs}
	c := b.newClaim(t.Version)
	b.describePlanning(&c, o)
	c.Novelty, c.Planning = "no_prior_found", plannedEstimate
	c.Estimate = &Estimate{Estimands: slices.Clone(t.Plan.Estimands), Runs: t.Plan.RunsNeeded(), LabPlan: t.ID(), Flags: b.testFlags(&c, t)}
	var found []string
	for i, e := range estimates {
		c.Estimate.Estimands[i].Value.Table = e.Table
		if found = append(found, wordEstimate(e)); len(e.Rows) == 0 {
			c.Estimate.NotObtained = append(c.Estimate.NotObtained, e.Name)
		}
	}
	c.Statement = report.Optional(b.rewriteMarks(c.where("statement"), "As planned in advance, "+sentence(strings.Join(found, "; "))))
	b.todo(c.where("statement"), "it was put together from the values: reword it for readers")
	c.Support = []Support{b.addEvidence(&c, o, t.Runs)}
	c.Checks = b.checksOn(c.ID, append(event.IDs(t.Runs), t.ID()))
	return c
}

// wordEstimate says in a clause what was found for an estimand.
func wordEstimate(e decision.Estimate) string {
	what := decision.Describe(e.Name, e.Estimand.Quantity)
	switch {
	case len(e.Rows) == 0:
		return what + " was not obtained"
	case e.Table:
		return what + " is reported as a table of " + prose.Count(len(e.Rows), "value")
	}
	row := e.Rows[0]
	return strings.TrimSpace(fmt.Sprintf("%s is %s %s", what, prose.Value(decision.Field(row.Observation, e.Estimand.Field)), prose.Unit(row.Unit)))
}
