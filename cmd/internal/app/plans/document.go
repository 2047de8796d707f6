package plans

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"claimset/cmd/internal/app"
	"claimset/cmd/internal/planfile"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
)

// A document records the question, terms and hypotheses of a plan file. It reuses
// those that the record has in the same words.
type document struct {
	*planfile.File
	tx *lab.Tx
	by event.ID
}

func (d document) view() *record.Record { return d.tx.ViewOf(d.by) }

func onLine(line int, err error) error {
	if err == nil {
		return nil
	}
	return &planfile.Error{Line: line, Err: err}
}

// resolveLabels replaces each revision label that a plan file gives in place of an ID.
func (p *Request) resolveLabels(s *app.Session) (failure error) {
	if p.File == nil {
		return nil
	}
	resolve := func(text *string, line int) {
		id, err := s.ResolveLabel(*text)
		*text, failure = id, cmp.Or(failure, onLine(line, err))
	}
	resolve((*string)(&p.Approver), p.File.Line("approver"))
	resolve(&p.File.Question.Value, p.File.Question.Line)
	for i, h := range p.File.Hypotheses {
		resolve(&p.File.Hypotheses[i].Value, h.Line)
		for j := range h.PromptedBy {
			resolve((*string)(&h.PromptedBy[j]), h.Line)
		}
	}
	for _, t := range p.File.Terms {
		for j := range t.Broader {
			resolve((*string)(&t.Broader[j]), t.Line)
		}
	}
	return failure
}

// find returns the latest version of the last event with a body that same accepts, or nil.
func find[B any](r *record.Record, t event.Type, same func(*B) bool) *event.Event {
	for _, e := range slices.Backward(r.Current(t)) {
		if body := event.As[B](e); body != nil && same(body) {
			return e
		}
	}
	return nil
}

func sameWords(a, b string) bool { return slices.Equal(strings.Fields(a), strings.Fields(b)) }

// use returns the ID of an existing event, or else records a new one.
func (d document) use(existing *event.Event, body event.Body) (event.ID, error) {
	if existing != nil {
		return existing.ID, nil
	}
	e, err := d.tx.Append(lab.Draft{By: d.by, Body: body})
	if err != nil {
		return "", err
	}
	return e.ID, nil
}

// named returns the event that text names, or nil if text is not an ID.
func (d document) named(text string, t event.Type) (*event.Event, error) {
	if _, isID := event.ID(text).Parts(); !isID {
		return nil, nil
	}
	if e := d.view().Latest(event.ID(text)); e != nil && e.Type == t {
		return e, nil
	}
	return nil, rules.Refuse(rules.L12, "%s is not a %s of this record", text, t).Try("git claimset list --type %s", t)
}

// complete records what is new, and names it in the plan.
func (d document) complete(plan *event.Plan) error {
	question, err := d.question()
	if err != nil {
		return onLine(d.Question.Line, err)
	}
	if plan.Kind == event.Estimation {
		plan.Question = question
	}
	for _, t := range d.Terms {
		if err := d.term(t, plan); err != nil {
			return onLine(t.Line, err)
		}
	}
	for _, h := range d.Hypotheses {
		id, err := d.hypothesis(h, question)
		if err != nil {
			return onLine(h.Line, err)
		}
		plan.Hypotheses = append(plan.Hypotheses, id)
		if h.Supported+h.NotSupported != "" {
			plan.Decision = cmp.Or(plan.Decision, new(event.DecisionRule))
			plan.Decision.Rules.Set(string(id), event.OwnRules{Supported: h.Supported, NotSupported: h.NotSupported})
		}
	}
	return nil
}

func (d document) question() (event.ID, error) {
	text := d.Question.Value
	e, err := d.named(text, event.TypeQuestion)
	if err != nil || text == "" {
		return "", err
	}
	same := func(q *event.Question) bool { return sameWords(q.Text, text) }
	return d.use(cmp.Or(e, find(d.view(), event.TypeQuestion, same)), &event.Question{Text: text})
}

func (d document) findTerm(name string) *event.Event {
	return find(d.view(), event.TypeTerm, func(t *event.Term) bool { return sameWords(t.Term, name) })
}

func (d document) term(t planfile.Term, plan *event.Plan) error {
	e := d.findTerm(t.Term.Term)
	if old := event.As[event.Term](e); old != nil && (!sameWords(cmp.Or(t.Definition, old.Definition), old.Definition) || cmp.Or(t.Kind, old.Kind) != old.Kind) {
		return rules.Refuse(rules.Schema, "%s gives %q another kind or definition", e.ID, old.Term).
			Try("give only its name to use it, or correct it with git claimset term --supersedes %s", e.ID)
	}
	id, err := d.use(e, &t.Term)
	if err != nil || t.Role == "" {
		return err
	}
	s := cmp.Or(plan.Setup, new(event.Setup))
	role := map[string]*[]event.ID{"studied": &s.Studied, "cases": &s.Cases, "procedure": &s.Procedure, "lens": &s.Lens, "context": &s.Context}[t.Role]
	if role == nil {
		return rules.Refuse(rules.Schema, "the role of a term is one of %s, not %q", strings.Join(s.Roles().Keys(), ", "), t.Role)
	}
	plan.Setup, *role = s, append(*role, id)
	return nil
}

func (d document) hypothesis(h planfile.Hypothesis, question event.ID) (event.ID, error) {
	if e, err := d.named(h.Value, event.TypeHypothesis); err != nil {
		return "", err
	} else if e != nil {
		return e.ID, nil
	}
	statement, err := d.markTerms(h.Value)
	if err != nil {
		return "", err
	}
	r := d.view()
	existing := find(r, event.TypeHypothesis, func(old *event.Hypothesis) bool {
		return sameWords(old.Statement, statement) && (question == "" || r.Same(old.Question, question))
	})
	if existing == nil && question == "" {
		return "", rules.Refuse(rules.Schema, "a new hypothesis needs its question").Try("add the key question, with its text or ID")
	}
	body := &event.Hypothesis{Statement: statement, Question: question, Origin: event.APriori, PromptedBy: h.PromptedBy, Independence: h.Independence}
	if len(h.PromptedBy) > 0 {
		body.Origin = event.FromExploration
	}
	return d.use(existing, body)
}

// markTerms turns each [[name]] into [[TM1:name]], since a file cannot know the
// ID of a term that it defines.
func (d document) markTerms(statement string) (marked string, err error) {
	marked = regexp.MustCompile(`\[\[[^\[\]:]+\]\]`).ReplaceAllStringFunc(statement, func(mark string) string {
		name := strings.Trim(mark, "[]")
		if e := d.findTerm(name); e != nil {
			return "[[" + string(e.ID) + ":" + name + "]]"
		}
		err = rules.Refuse(rules.L21, "no term is called %q", name).Try("define it under terms")
		return mark
	})
	return marked, err
}

// earlierPlan returns the last plan that was recorded from the same file, and
// whether the new plan adds nothing to it.
func earlierPlan(r *record.Record, plan *event.Plan) (earlier *event.Event, same bool) {
	file := record.ExtrasOf(plan).File
	earlier = find(r, event.TypePlan, func(old *event.Plan) bool { return record.ExtrasOf(old).File.Path == file.Path })
	if earlier == nil {
		return nil, false
	}
	old := event.As[event.Plan](earlier)
	// Once a plan has been run, a later commit is no reason to record its file again.
	return earlier, canon.Equal(canon.Marshal(old), canon.Marshal(plan)) || hasRuns(r, earlier) && record.ExtrasOf(old).File == file
}

func hasRuns(r *record.Record, plan *event.Event) bool { return len(r.Test(plan.ID).Runs) > 0 }

// corrects reports whether a plan from the same file as an earlier one is a
// correction of it: the earlier has not been run, and is about the same question.
func corrects(r *record.Record, plan *event.Plan, earlier *event.Event) bool {
	questions := func(p *event.Plan) (ids []event.ID) {
		for _, id := range p.Hypotheses {
			if h := record.Body[event.Hypothesis](r, id); h != nil {
				ids = append(ids, r.Root(h.Question))
			}
		}
		if p.Question != "" {
			ids = append(ids, r.Root(p.Question))
		}
		slices.Sort(ids)
		return slices.Compact(ids)
	}
	return earlier != nil && !hasRuns(r, earlier) && slices.Equal(questions(plan), questions(event.As[event.Plan](earlier)))
}
