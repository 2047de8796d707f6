package concern

import (
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
)

// claimChanged looks for corrections, after the plan, of whatever gives the test
// its meaning: its hypotheses, their question, and their terms.
func (f *finder) claimChanged(t *test) {
	r := f.Record
	context := append(t.Plan.Setup.Terms(), t.Plan.Question)
	for _, c := range t.claims() {
		then := r.AsOf(c.hypothesis(), t.ID())
		if concern := f.correctedSincePlan(t, then, !f.retested(c)); concern != nil {
			concern.about(c.hypothesis())
		}
		if h := event.As[event.Hypothesis](then); h != nil {
			for _, ref := range event.Refs(h) {
				if ref.Field != "prompted_by" {
					context = append(context, ref.ID)
				}
			}
		}
	}
	context = append(context, f.termsOfQuantities(t)...)
	seen := map[event.ID]bool{}
	for _, id := range context {
		if root := r.Root(id); !seen[root] {
			seen[root] = true
			f.correctedSincePlan(t, r.AsOf(id, t.ID()), true)
		}
	}
}

// termsOfQuantities returns the corrected terms that define a variable which the plan reads.
func (f *finder) termsOfQuantities(t *test) (terms []event.ID) {
	for _, q := range t.Plan.Quantities() {
		terms = append(terms, f.correctedTerms[q.Value.Name()]...)
	}
	return terms
}

// retested reports whether a later test decided the hypothesis in its present words.
func (f *finder) retested(c claim) bool {
	r := f.Record
	return slices.ContainsFunc(f.otherTests(c), func(other claim) bool {
		return other.from == f.here && other.Decided() && other.void == nil && !other.gaveNoResults() && r.Same(other.hypothesis(), c.hypothesis()) &&
			r.AsOf(c.hypothesis(), other.ID()) == r.Latest(c.hypothesis())
	})
}

// correctedSincePlan adds a concern if then, the version that the plan saw, no longer
// says what its latest version does.
func (f *finder) correctedSincePlan(t *test, then *event.Event, matters bool) *Concern {
	if then == nil {
		return nil
	}
	now := f.Record.Latest(then.ID)
	if now == then {
		return nil
	}
	before, after, events := meaning(then), meaning(now), ids(then.ID, now.ID)
	var c *Concern
	switch {
	case then.Withheld() || now.Withheld():
		return f.add(t, Note, Unchecked, events, "%s corrects %s after the plan, and one of them is withheld", now.ID, then.ID)
	case !onlyTypos(before, after):
		state := "are untested"
		if !matters {
			state = "have a test of their own"
		}
		c = f.add(t, seriousIf(matters), ClaimChanged, events, "%s was planned when the %s %s read %s; the new words of %s %s: %s",
			t.ID(), then.Type, then.ID, quote(before), now.ID, state, quote(after))
	case f.restructured(then, now) != "":
		c = f.add(t, seriousIf(matters), ClaimChanged, events, "%s changed %s of %s after %s was planned", now.ID, f.restructured(then, now), then.ID, t.ID())
	case before != after:
		return f.add(t, Note, ClaimChanged, events, "%s corrects the spelling of %s after the plan: %s is now %s", now.ID, then.ID, quote(before), quote(after))
	default:
		return nil
	}
	if len(t.runs) == 0 {
		c.try("to test the new words, write the plan again with --supersedes %s", t.ID())
	} else {
		c.try("restore the old words with --supersedes %s, and record the new ones as a new %s", now.ID, now.Type)
	}
	return c
}

// meaning returns the words of a hypothesis, a question or a term.
func meaning(e *event.Event) string {
	if term := event.As[event.Term](e); term != nil {
		return term.Term + ": " + term.Definition
	}
	return e.Body().Gist()
}

// reworded reports whether two readable versions differ by more than a typo.
func reworded(then, now *event.Event) bool {
	return then != nil && then != now && !then.Withheld() && !now.Withheld() && !onlyTypos(meaning(then), meaning(now))
}

// restructured names what has changed in a hypothesis besides its words, or returns
// "". Adding terms or a structure to the same words is no change.
func (f *finder) restructured(then, now *event.Event) string {
	r, a, b := f.Record, event.As[event.Hypothesis](then), event.As[event.Hypothesis](now)
	if a == nil || b == nil {
		return ""
	}
	lacking := func(old, current []event.ID) bool {
		return slices.ContainsFunc(old, func(id event.ID) bool { _, kept := r.Among(current, id); return !kept })
	}
	switch {
	case !r.Same(a.Question, b.Question):
		return "the question"
	case a.Origin == event.FromExploration && lacking(a.PromptedBy, b.PromptedBy), a.Origin == event.FromExploration && b.Origin != a.Origin:
		return "the origin in exploration"
	case lacking(marked(a), marked(b)):
		return "the terms"
	case a.About != nil && b.About != nil && f.structure(then) != f.structure(now):
		return "the subject, relation or object"
	}
	return ""
}

func marked(h *event.Hypothesis) (terms []event.ID) {
	event.ReplaceMarks(h.Statement, func(m event.Mark) string {
		terms = append(terms, m.ID)
		return ""
	})
	return terms
}

// structure returns a hypothesis's about, with each term under its first ID.
func (f *finder) structure(e *event.Event) canon.Value {
	h := event.Decode(e.Type, e.Raw).(*event.Hypothesis)
	h.About.Refs(func(ref event.Ref) event.ID { return f.Record.Root(ref.ID) })
	return canon.Marshal(h.About)
}
