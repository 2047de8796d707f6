package export

import (
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
)

// addEvidence adds the evidence that runs give for a claim, completes the
// claim's test with the quantities that bind in it, and returns the support.
func (b *builder) addEvidence(c *Claim, o outcome, runs []*event.Event) Support {
	e := Evidence{ID: nextID("E", b.Draft.Evidence), Profile: "quant", Design: "other", Availability: public}
	s := b.selectResults(o, runs)
	shown, quantities := s.arrange(b, "evidence."+e.ID)
	if c.Test != nil {
		c.Test.Quantities = quantities
	} else if c.Estimate != nil {
		for i, q := range quantities {
			c.Estimate.Estimands[i].Value.Quantity = q.Value
		}
	}
	if e.Observations = shown.Observations; len(s.results) > 0 {
		e.Artefacts = []string{b.resultsArtefact()}
	}
	for i := range e.Tables {
		e.Tables[i].Artefact = b.resultsFile
	}
	b.describeRuns(&e, runs)
	b.addCodings(c, &e, runs)
	b.Draft.Evidence = append(b.Draft.Evidence, e)
	for _, run := range runs {
		b.mapID(run, e.ID)
	}

	support := Support{Kind: "empirical_" + e.Profile, Evidence: e.ID}
	for _, place := range s.citations(shown.Places, e.Observations) {
		support.Results = append(support.Results, e.ID+"."+place)
	}
	return support
}

// describeRuns says how the runs were made.
func (b *builder) describeRuns(e *Evidence, runs []*event.Event) {
	var plans []*event.Event
	var unplanned []string
	under := map[*event.Event][]event.ID{}
	for _, run := range runs {
		body, plan := event.As[event.Run](run), b.record.PlanVersion(run)
		switch {
		case body == nil:
			unplanned = append(unplanned, fmt.Sprintf("%s is withheld.", run.ID))
		case event.As[event.Plan](plan) == nil:
			unplanned = append(unplanned, fmt.Sprintf("%s ran: %s", run.ID, body.CommandLine()))
		default:
			plans, under[plan] = appendNew(plans, plan), append(under[plan], run.ID)
		}
	}
	var parts []string
	for _, version := range plans {
		plan := event.As[event.Plan](version)
		parts = append(parts, fmt.Sprintf("%s, under plan %s. Design: %s Analysis: %s",
			event.Join(under[version], ", "), version.ID, sentence(plan.Design), sentence(plan.Analysis)))
		for _, role := range plan.Setup.Roles() {
			for _, id := range role.Value {
				e.Setup.Set(role.Key, appendNew(e.Setup.Get(role.Key), b.term("evidence."+e.ID+".setup", "61", id)))
			}
		}
	}
	e.Description = b.rewriteMarks("evidence."+e.ID+".description", strings.Join(append(parts, unplanned...), " "))
	e.Execution = execution(runs)
}

// sentence ends text with a full stop, unless it ends a sentence already.
func sentence(text string) string {
	if text = strings.TrimSpace(text); strings.TrimRight(text, ".!?") == text {
		return text + "."
	}
	return text
}

// execution returns the code version and software if all runs share them, with
// notes on counting runs and on uncommitted changes.
func execution(runs []*event.Event) Execution {
	var versions, notes []string
	var software []canon.Value
	for _, e := range runs {
		run := event.As[event.Run](e)
		if run == nil {
			run = new(event.Run) // withheld, so it shares nothing with the others
		}
		versions = appendNew(versions, run.CodeVersion)
		if run.Environment != nil && len(run.Environment.Software) > 0 {
			software = appendNew(software, canon.Marshal(run.Environment.Software).Canonical())
		} else {
			software = appendNew(software, "")
		}
		if run.IsCounter() {
			notes = append(notes, fmt.Sprintf("%s was counted by %s.", e.ID, run.Parameters.Get("counter")))
		} else if run.IsDirty() {
			notes = append(notes, fmt.Sprintf("%s ran with uncommitted changes to the code.", e.ID))
		}
	}
	return Execution{CodeVersion: only(versions), Software: only(software), Notes: strings.Join(notes, " ")}
}

// only returns the item of a list that has exactly one, and otherwise the zero value.
func only[T any](list []T) (item T) {
	if len(list) == 1 {
		return list[0]
	}
	return item
}

// citations returns the places in the evidence that a claim rests on.
func (s *selection) citations(places map[event.ID]string, all Observations) []string {
	var cited []string
	if len(s.named) == 0 {
		for _, t := range all.Tables {
			cited = append(cited, t.ID)
		}
		for _, r := range all.Results {
			cited = append(cited, r.ID)
		}
		return cited
	}
	for _, id := range slices.Concat(s.named, s.matched) {
		if place, shown := places[id]; shown {
			cited = appendNew(cited, place)
		}
	}
	return cited
}
