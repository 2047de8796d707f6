package hypgraph

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/graph"
	"claimset/git-claimset/record"
)

// versionAtEvent returns the version of id that was current just after the event being replayed.
func (p *replay) versionAtEvent(id event.ID) *event.Event {
	if p.record.Same(id, p.event.ID) {
		return p.event
	}
	return p.record.AsOf(id, p.event.ID)
}

func (p *replay) investigation() *body {
	title := "Withheld in lab event INIT."
	if init := event.As[event.Init](p.versionAtEvent(event.InitID)); init != nil {
		title = init.WorkingTitle
	}
	var questions []string
	for _, id := range p.questions {
		if q := event.As[event.Question](p.versionAtEvent(id)); q != nil {
			questions = append(questions, q.Text)
		}
	}
	b := p.body().set("strict_claims", false).required("objective", 3000, cmp.Or(paragraphs(questions...), title))
	if len([]rune(title)) < minNameLength {
		title = "Lab event INIT: " + title
	}
	return b.optional("title", 200, title)
}

func (p *replay) question(b *event.Question) {
	n := p.put(p.body().required("text", 1500, b.Text))
	if root := p.record.Root(p.event.ID); !slices.Contains(p.questions, root) {
		p.questions = append(p.questions, root)
	}
	inv := p.node(event.InitID)
	if inv != nil {
		p.revise(inv, p.investigation().String(), fmt.Sprintf("Asked in lab event %s.", p.event.ID))
	}
	p.add(link{src: n, rel: "part_of", dst: inv})
	p.finish(n)
}

func (p *replay) hypothesis(b *event.Hypothesis) {
	statement := p.cut("statement", 1500, p.padded("statement", b.Gist()))
	n := p.put(p.body().set("statement", statement).set("predictions", []string{statement}))
	if b.About != nil || statement != b.Statement && strings.Contains(b.Statement, "[[") {
		p.recordLoss("the terms of a hypothesis are flattened to text")
	}
	if b.Independence != "" {
		p.recordLoss("the independence of a hypothesis has no field")
	}
	p.add(link{src: n, rel: "answers", dst: p.node(b.Question)})
	for _, id := range b.PromptedBy {
		p.add(link{src: n, rel: "motivated_by", dst: p.node(id)})
	}
	p.finish(n)
}

func (p *replay) plan(b *event.Plan) {
	protocol := []string{b.Design, b.Analysis}
	for _, exclusion := range b.Exclusions {
		protocol = append(protocol, "Exclusion "+exclusion.Name+": "+exclusion.Rule)
	}
	criteria, d := b.Criterion, cmp.Or(b.Decision, new(event.DecisionRule))
	if b.Decision != nil {
		criteria = canon.Marshal(d).String()
	} else if b.Kind == event.Estimation {
		criteria = "Report, whatever their values: " + canon.Marshal(b.Estimands).String()
	}
	if len(b.Choices)+len(b.Diagnostics) > 0 {
		p.recordLoss("a plan's choices and diagnostics have no fields")
	}
	n := p.put(p.body().
		required("aim", 1500, fmt.Sprintf("%s plan for %s", b.Kind, cmp.Or(event.Join(b.Hypotheses, ", "), string(b.Question), "no hypothesis"))).
		required("protocol", 4000, paragraphs(protocol...)).
		required("success_criteria", 2000, criteria).
		optional("method", 200, d.Framework))
	p.recordLoss("a plan's setup, data, holdout and commit have no fields")
	for _, h := range b.Hypotheses {
		expected := p.padded("expected", cmp.Or(decision.RuleFor(d, h).Supported, b.Criterion))
		p.add(link{src: n, rel: "tests", dst: p.node(h), data: edgeData("expected", expected)})
	}
	p.finish(n)
}

func (p *replay) status(b *event.Status) {
	if b.To.IsOutcome() {
		p.claim(b)
		return
	}
	p.withdrawEarlier()
	h, why := p.node(b.Target), p.padded("why", b.Rationale)
	switch final := p.record.Latest(p.event.ID) == p.event; {
	case !final:
		p.recordLoss("a status that was corrected is left out, since it could not be taken back")
	case b.To == event.Abandoned && h != nil:
		p.withdraw(h, why)
	case b.To == event.Revised:
		if l := (link{src: p.node(b.RevisedTo), rel: "supersedes", dst: h, why: why}); p.allows(l) {
			p.link(l)
		}
	default:
		p.recordLoss("the status %s has no counterpart", b.To)
	}
}

// A measurement is a quantity of a rule with the result that it was read from.
type measurement struct {
	Name   string      `json:"name"`
	Value  canon.Value `json:"value"`
	Result event.ID    `json:"result"`
}

func (p *replay) claim(b *event.Status) {
	r := p.record
	kinds := map[event.Standing]string{event.Supported: "finding", event.NotSupported: "exclusion", event.Inconclusive: "inconclusive"}
	fields, stated := p.body().set("kind", "lead"), p.versionAtEvent(b.Target)
	if t := r.Test(b.Plan); t != nil {
		stated = cmp.Or(r.AsOf(b.Target, t.ID()), stated)
		p.describeTest(fields.set("kind", kinds[b.To]), t)
	}
	statement := string(b.Target)
	if stated != nil {
		statement = stated.Body().Gist()
	}
	n := p.putAs("claim", fields.required("statement", 1500, strings.ReplaceAll(string(b.To), "_", " ")+": "+statement))

	why := p.padded("why", b.Rationale)
	if h := event.As[event.Hypothesis](p.versionAtEvent(b.Target)); h != nil {
		p.add(link{src: n, rel: "answers", dst: p.node(h.Question)})
	}
	for _, id := range p.cited(b.Evidence) {
		supporter := p.node(id)
		if id.Type() == event.TypeRun {
			supporter = p.observedResult(id, why)
		}
		p.add(link{src: supporter, rel: "supports", dst: n, why: why})
		p.add(link{src: n, rel: "derived_from", dst: supporter})
	}
	if rel := map[event.Standing]string{event.Supported: "supports", event.NotSupported: "challenges"}[b.To]; rel != "" {
		p.add(link{src: n, rel: rel, dst: p.node(b.Target), why: why})
	}
	p.finish(n)
}

func (p *replay) describeTest(fields *body, t *record.Test) {
	var measurements []measurement
	for _, b := range t.Bindings() {
		if b.Value != "" {
			measurements = append(measurements, measurement{b.Name, b.Value, b.Matches[0].ID})
		}
	}
	var limitations []string
	for _, flag := range t.Flags(p.code) {
		limitations = append(limitations, flag.Words())
	}
	for _, e := range t.Deviations() {
		limitations = append(limitations, e.Body().Gist())
	}
	list(fields.optional("limitations", 1500, paragraphs(limitations...)), "measurements", 40, measurements)
}

// cited returns the evidence that the event names, with a run's results in its
// place if it has any. For an event's last version the graph knows which they are.
func (p *replay) cited(named []event.ID) []event.ID {
	if p.record.Latest(p.event.ID) == p.event {
		named = nil
		for _, edge := range p.graph.Basis(p.event.ID) {
			if edge.Relation != graph.Follows && edge.Relation != graph.Requires {
				named = append(named, edge.To)
			}
		}
	}
	var ids []event.ID
	for _, id := range named {
		if results := p.record.Results(id); len(results) > 0 {
			ids = append(ids, event.IDs(results)...)
		} else {
			ids = append(ids, id)
		}
	}
	return ids
}

// observedResult returns a status's rationale as an observation of a run without results.
func (p *replay) observedResult(run event.ID, rationale string) *Node {
	id := string(p.event.ID) + "-" + string(run)
	n := p.create(id, id, "result", p.body().set("kind", "observed").required("summary", 2000, rationale).String())
	p.add(link{src: n, rel: "derived_from", dst: p.node(run)})
	return n
}

func (p *replay) assumption(b *event.Assumption) {
	n := p.put(p.body().set("kind", "convention").required("statement", 1500, b.Gist()).optional("evidence_note", 1500, b.Category+", "+b.Check))
	if b.CheckEvidence != "" {
		p.add(link{src: n, rel: "derived_from", dst: p.node(b.CheckEvidence)})
	}
	p.finish(n)
}

func (p *replay) decision(b *event.Decision) {
	var reasons []string
	for _, id := range b.PromptedBy {
		if e := p.versionAtEvent(id); e != nil {
			reasons = append(reasons, string(id)+": "+e.Body().Gist())
		}
	}
	n := p.put(p.body().required("choice", 1500, b.Gist()).required("reasons", 3000, paragraphs(reasons...)))
	for _, id := range p.cited(b.PromptedBy) {
		p.add(link{src: n, rel: "based_on", dst: p.node(id)})
	}
	if b.Void != nil {
		p.recordLoss("that a plan is void is said only in the decision's text, and its claims still stand")
	}
	if len(b.Affects) > 0 {
		p.recordLoss("what a decision affects has no edge")
	}
	p.finish(n)
}
