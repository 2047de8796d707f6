package export

import (
	"net/url"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/evidence"
	"claimset/git-claimset/memo"
)

// lint lists the rules that the draft breaks although its record is valid.
// Problems that are visible only in the record's original text are listed
// earlier, when that text is copied.
func (b *builder) lint() {
	d := &b.Draft
	b.lintPaper()
	for _, definition := range d.Definitions {
		b.lintDefinition(definition)
	}
	byID := d.observations()
	for _, c := range d.Claims {
		b.lintClaim(&c)
		b.lintTest(&c, byID)
	}
	for _, e := range d.Evidence {
		b.lintEvidence(&e)
	}
	for _, l := range d.Limitations {
		b.lintProse("limitations."+l.ID+".statement", l.Statement)
	}
	for _, a := range d.Artefacts {
		b.lintArtefact(&a)
	}
	// What blocks a submission comes first.
	slices.SortStableFunc(b.Completion, func(x, y Item) int { return min(len(y.Rule), 1) - min(len(x.Rule), 1) })
}

func (b *builder) lintPaper() {
	p := b.Draft.Paper
	if p.Title == "" {
		b.ruleBroken("19", "paper.title", "give a title; the record's is withheld")
	}
	if len(p.Study) == 1 {
		b.ruleBroken("56", "paper.study", "a study's name has at least two characters")
	}
	if covers := p.Exploration.Covers; covers != nil && slices.ContainsFunc(papers(b.record), func(p *event.Paper) bool { return len(p.Name) == 1 }) {
		b.ruleBroken("55", "paper.exploration.covers", "a paper's name has at least two characters; record the paper again with --supersedes")
	}
	if !slices.ContainsFunc(b.Draft.Contributors, func(c Contributor) bool { return slices.Contains(c.Positions, author) }) {
		b.ruleBroken("16", "contributors", "name an author; only an agent that wrote to the record is exported as one")
	}
	for _, c := range b.Draft.Contributors {
		if c.Type == event.Organisation {
			b.ruleBroken("14", "contributors."+c.ID+".positions", "an organisation can only be conversion_guarantor")
		}
	}
}

var referenceID = memo.Regexp(`^\s*B[0-9]+\s*$`)

func (b *builder) lintDefinition(d Definition) {
	where := "definitions." + d.ID
	b.lintProse(where+".definition", d.Definition)
	if referenceID().MatchString(d.Source) {
		b.ruleBroken("51", where+".source", "%q is plain text in the record, but a claimset reads it as a reference's ID", d.Source)
	}
	reached := slices.Clone(d.Broader)
	for i := 0; i < len(reached); i++ {
		broader := b.Draft.Definitions[slices.IndexFunc(b.Draft.Definitions, func(d Definition) bool { return d.ID == reached[i] })]
		if i < len(d.Broader) && broader.Kind != d.Kind {
			b.ruleBroken("68", where+".broader", "%s is of kind %s, not %s", broader.ID, broader.Kind, d.Kind)
		}
		reached = appendNew(reached, broader.Broader...)
	}
	if slices.Contains(reached, d.ID) {
		b.ruleBroken("68", where+".broader", "the links lead back to %s", d.ID)
	}
}

var instruction = memo.Regexp(`(?i)\b(?:(?:ignore\s+(?:all|any|previous|prior)|you\s+(?:should|must|are)|as\s+an\s+ai|system\s+prompt|disregard|` +
	`follow\s+these|do\s+not\s+tell|respond\s+with)\b|(?:language\s+model,|assistant:)\w)`)

func (b *builder) lintProse(where, text string) {
	if phrase := instruction().FindString(text); phrase != "" {
		b.ruleBroken("safe-ingest", where, "reword %q, which reads as an instruction", phrase)
	}
}

func (b *builder) lintClaim(c *Claim) {
	if b.lintProse(c.where("statement"), string(c.Statement)); c.Statement == "" {
		b.ruleBroken("1", c.where("statement"), "give a statement; the record's is withheld")
	}
	if len(c.Support) == 0 {
		b.ruleBroken("2", c.where("support"), "say what the claim rests on; its status cites no run or result")
	}
	if strings.HasPrefix(c.Planning, "confirmatory") && c.Test == nil {
		b.ruleBroken("47", c.where("test"), "a confirmatory claim needs its test, which is withheld or was planned before plans had decision rules")
	}
}

// lintTest decides a claim's test again, from the draft alone.
func (b *builder) lintTest(c *Claim, byID map[string]Observations) {
	r, ok := c.recompute(byID)
	if !ok {
		return
	}
	for _, q := range c.Test.Quantities {
		if slices.ContainsFunc(q.Value.Conditions, func(c canon.Entry[canon.Value]) bool { return !evidence.ValidCondition(c) }) {
			b.ruleBroken("81", c.where("test"), "a condition of the quantity %s is not a number, a boolean or text", q.Key)
		}
		if problem := evidence.StatisticProblem(q.Value.Statistic); problem != "" {
			b.ruleBroken("87", c.where("test"), "the quantity %s: %s", q.Key, problem)
		}
	}
	unbound := slices.DeleteFunc(r.bindings, func(binding decision.Binding) bool { return binding.Problem == "" })
	for _, binding := range unbound {
		if len(binding.Matches) > 1 || c.Hypothesis.Outcome != event.Inconclusive {
			b.ruleBroken("91", c.where("test"), "%s", binding.Problem)
		} else {
			b.tell(c.where("test"), "why the test is inconclusive: %s", binding.Problem)
		}
	}
	switch {
	case len(unbound) > 0:
	case !r.evaluable:
		b.ruleBroken("92", c.where("test"), "%s", r.problems[0])
	case r.outcome != c.Hypothesis.Outcome:
		b.ruleBroken("92", c.where("test"), "the draft's values give %s, not the recorded %s", r.outcome, c.Hypothesis.Outcome)
	}
}

func (b *builder) lintEvidence(e *Evidence) {
	where := "evidence." + e.ID
	if len(e.Setup) == 0 {
		b.ruleBroken("61", where+".setup", "name the definitions that were studied, by role; no plan of its runs does")
	}
	for _, r := range e.Results { // whatever is malformed was kept out of the tables
		for _, problem := range evidence.Problems(&r.Observation, r.Conditions.Object()) {
			b.ruleBroken(problem.Key, where+".results."+r.ID, "%s", problem.Value)
		}
	}
}

func (b *builder) lintArtefact(a *Artefact) {
	where := "artefacts." + a.ID
	if (a.Kind == "figure" || a.Kind == "table") && event.Blank(a.Description) {
		b.ruleBroken("1", where+".description", "describe the %s", a.Kind)
	}
	if a.Kind == "figure" {
		b.ruleBroken("67", where+".function", "say whether the figure is a data_plot, a specimen or a diagram")
	}
	asked := slices.ContainsFunc(b.Completion, func(i Item) bool { return i.Where == where+".uri" })
	if u, err := url.Parse(a.URI); !asked && a.URI != "" && (err != nil || !u.IsAbs()) {
		b.todo(where+".uri", "a local file: give its address, or submit it with git claimset package")
	}
}
