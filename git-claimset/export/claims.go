package export

import (
	"fmt"
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/report"
)

func (b *builder) addClaims() {
	var outcomes []outcome
	for _, h := range b.hypotheses() {
		outcomes = append(outcomes, b.claimed(outcomesOf(b.record, h))...)
	}
	for _, o := range outcomes {
		b.Draft.Claims = append(b.Draft.Claims, b.claim(o))
	}
	for i, o := range outcomes {
		b.addPremises(&b.Draft.Claims[i], o)
	}
	b.markSyntheses()
	b.addEstimates()
	for _, e := range b.record.Current(event.TypeAssumption) {
		b.Draft.Claims = append(b.Draft.Claims, b.assumption(e))
	}
}

// newClaim returns the next claim, with the neutral defaults of §9.
func (b *builder) newClaim(from *event.Event) Claim {
	c := Claim{ID: nextID("C", b.Draft.Claims), Type: "descriptive", Role: "supporting", Provenance: "author_stated"}
	b.mapID(from, c.ID)
	return c
}

func (c *Claim) where(field string) string { return "claims." + c.ID + "." + field }

func (b *builder) claim(o outcome) Claim {
	c := b.newClaim(o.hypothesis)
	c.Novelty, c.Planning, c.Hypothesis = "no_prior_found", "exploratory", &Hypothesis{o.hypothesis.ID, o.outcome}
	if h := event.As[event.Hypothesis](o.hypothesis); h != nil {
		c.Statement = report.Optional(b.rewriteMarks(c.where("statement"), h.Statement))
		c.About, c.Ext = b.about(c.where("about"), h.About), b.declareExtensions(slices.Clone(h.Ext))
	}
	if o.test != nil {
		b.describePlanning(&c, o)
	}
	runs := b.record.RunsBehind(append(event.IDs(o.deciding), o.cited...))
	if len(runs) > 0 {
		c.Support = []Support{b.addEvidence(&c, o, runs)}
	}
	if c.Test != nil {
		b.addCounts(&c, o)
	}
	b.addExtracts(&c)
	c.Checks = b.checksOn(c.ID, append(event.IDs(runs), o.hypothesis.ID, o.status))
	return c
}

func (b *builder) describePlanning(c *Claim, o outcome) {
	r, t := b.record, o.test
	c.Planning, c.PlannedAtAnchor = "confirmatory", record.NoService
	if o.versionKnown() {
		c.PlannedAt, c.PlannedAtAnchor = t.Version.At, record.AnchorLevel(b.receipts, t.Version, r.Get(o.firstRun()))
	}
	for _, e := range r.Current(event.TypeDeviation) {
		switch d := event.As[event.Deviation](e); {
		case d == nil && r.Before(o.firstRun(), e.ID):
			b.tell(c.where("planning"), "the deviation %s is withheld; if it concerns %s, the claim has a deviation that the draft does not show", e.ID, t.ID())
		case d != nil && r.Same(d.Plan, t.ID()) && slices.Contains(o.deciding, r.Get(d.Run)):
			c.Planning = "confirmatory_with_deviations"
			b.mapID(e, b.addLimitation(c, "analytic_flexibility", fmt.Sprintf("%s departed from plan %s: %s (reason: %s)", d.Run, t.ID(), d.Text, d.Reason)).ID)
		}
	}
	b.noteVoid(c, t)
	for _, warning := range t.AttemptWarnings(b.options.Attempts) {
		b.tell(c.where("limitations"), "%s", warning)
	}
	if o.rule == nil {
		return
	}
	c.Test = &Test{
		Framework: o.rule.Framework, Parameters: o.rule.Parameters, Supported: o.rule.Supported, NotSupported: o.rule.NotSupported,
		Verdict: judged, Runs: t.Plan.RunsNeeded(), LabPlan: t.ID(), Flags: b.testFlags(c, t), Addresses: t.Plan.Addresses,
	}
	if o.rule.Computed() {
		c.Test.Verdict = computed // its quantities are written with the evidence
	}
}

// addLimitation adds a limitation of one claim, and returns it.
func (b *builder) addLimitation(c *Claim, category, statement string) *Limitation {
	l := Limitation{ID: nextID("L", b.Draft.Limitations), Category: category, Affects: []string{c.ID}, Impact: "could_bias_magnitude", Mitigation: "none"}
	l.Statement = b.rewriteMarks("limitations."+l.ID+".statement", statement)
	b.Draft.Limitations, c.Limitations = append(b.Draft.Limitations, l), append(c.Limitations, l.ID)
	return &b.Draft.Limitations[len(b.Draft.Limitations)-1]
}

func (b *builder) assumption(e *event.Event) Claim {
	c := b.newClaim(e)
	c.Support = []Support{{Kind: "assumption"}}
	a := event.As[event.Assumption](e)
	if a == nil {
		b.ruleBroken("3", c.where("check"), "%s is withheld: give the assumption's category and check, or remove the claim", e.ID)
		return c
	}
	c.Statement = report.Optional(b.rewriteMarks(c.where("statement"), a.Statement))
	c.AssumptionCategory, c.Check = a.Category, a.Check
	if a.Check != "tested" && a.Check != "sensitivity_analysed" {
		return c
	}
	cited := []event.ID{a.CheckEvidence}
	runs := b.record.RunsBehind(cited)
	if len(runs) == 0 {
		b.ruleBroken("3", c.where("check_evidence"), "%s is no run or result: add evidence that shows the check", a.CheckEvidence)
		return c
	}
	if i := slices.IndexFunc(b.Draft.Evidence, func(e Evidence) bool { return slices.Contains(e.LabRuns, runs[0].ID) }); i >= 0 {
		c.CheckEvidence = b.Draft.Evidence[i].ID
	} else {
		c.CheckEvidence = b.addEvidence(&c, outcome{cited: cited}, runs).Evidence
	}
	return c
}
