package record

import (
	"cmp"
	"slices"

	"claimset/git-claimset/event"
)

// Init returns the body of the init event; it is empty if that is withheld.
func (r *Record) Init() event.Init {
	if init := Body[event.Init](r, event.InitID); init != nil {
		return *init
	}
	return event.Init{}
}

// Relocations returns the lab's moves, oldest first.
func (r *Record) Relocations() []*event.Relocation {
	var moves []*event.Relocation
	for _, e := range r.Current(event.TypeRelocation) {
		if move := event.As[event.Relocation](e); move != nil {
			moves = append(moves, move)
		}
	}
	return moves
}

// Study returns the study's name, from init or the latest move that gives one.
func (r *Record) Study() string {
	name := r.Init().Study
	for _, move := range r.Relocations() {
		name = cmp.Or(move.Study, name)
	}
	return name
}

// ActorKind returns the kind of an actor, or "" if that is withheld.
func (r *Record) ActorKind(id event.ID) event.ActorKind {
	if actor := Body[event.Actor](r, id); actor != nil {
		return actor.Kind
	}
	return ""
}

// Declared reports whether the record has declared an extension. A withheld
// declaration may be that of any.
func (r *Record) Declared(name string) bool {
	return slices.ContainsFunc(r.All(event.TypeExtension), func(e *event.Event) bool {
		declaration := event.As[event.Extension](e)
		return e.Withheld() || declaration != nil && declaration.Name == name
	})
}

// Statuses returns the statuses of a hypothesis. A correction takes the
// position of the status that it corrects (§9).
func (r *Record) Statuses(hypothesis event.ID) []*event.Event {
	return slices.Clone(r.statusesOf(hypothesis))
}

// statusesOf updates the index with new statuses, and rebuilds it after a correction.
func (r *Record) statusesOf(hypothesis event.ID) []*event.Event {
	target := func(e *event.Event) event.ID {
		if status := event.As[event.Status](e); status != nil {
			return r.Root(status.Target)
		}
		return ""
	}
	r.indexMu.Lock()
	defer r.indexMu.Unlock()
	all := r.byType[event.TypeStatus]
	if slices.ContainsFunc(all[r.statuses.seen:], func(e *event.Event) bool { return e.Supersedes != "" }) {
		r.statuses = index{}
		r.statuses.update(r.Current(event.TypeStatus), target)
		r.statuses.seen = len(all)
	}
	if r.statuses.update(all, target); hypothesis == "" {
		return nil
	}
	return r.statuses.groups[r.Root(hypothesis)]
}

// Standing returns the current status of a hypothesis, and the event that set it.
func (r *Record) Standing(hypothesis event.ID) (event.Standing, *event.Event) {
	if e := last(r.statusesOf(hypothesis)); e != nil {
		return event.As[event.Status](e).To, e
	}
	return event.Open, nil
}

// OpenHypotheses returns the hypotheses that have no final status.
func (r *Record) OpenHypotheses() []*event.Event {
	return slices.DeleteFunc(r.Current(event.TypeHypothesis), func(h *event.Event) bool {
		standing, _ := r.Standing(h.ID)
		return !standing.IsOpen()
	})
}

// Hypotheses returns the hypotheses that address a question.
func (r *Record) Hypotheses(question event.ID) []*event.Event {
	return slices.DeleteFunc(r.Current(event.TypeHypothesis), func(e *event.Event) bool {
		h := event.As[event.Hypothesis](e)
		return h == nil || !r.Same(h.Question, question)
	})
}

// Unreported returns the hypotheses with a result whose question no paper
// reports, once the record has papers (§5.17).
func (r *Record) Unreported() []*event.Event {
	var reported []event.ID
	papers := r.Current(event.TypePaper)
	for _, e := range papers {
		paper := event.As[event.Paper](e)
		if paper == nil {
			return nil
		}
		reported = append(reported, paper.Questions...)
	}
	return slices.DeleteFunc(r.Current(event.TypeHypothesis), func(e *event.Event) bool {
		h := event.As[event.Hypothesis](e)
		if h == nil || len(papers) == 0 {
			return true
		}
		_, inPaper := r.Among(reported, h.Question)
		standing, _ := r.Standing(e.ID)
		hasVerdict := slices.ContainsFunc(r.Statuses(e.ID), func(s *event.Event) bool { return event.As[event.Status](s).Plan != "" })
		return inPaper || !standing.IsOutcome() && !hasVerdict
	})
}

// OpenDisputes returns the checks that dispute something and have no resolution.
func (r *Record) OpenDisputes() []*event.Event {
	return slices.DeleteFunc(r.Current(event.TypeCheck), func(e *event.Event) bool { return !IsOpenDispute(e) })
}

// IsOpenDispute reports whether e disputes something and has no resolution.
func IsOpenDispute(e *event.Event) bool {
	check := event.As[event.Check](e)
	return check != nil && check.Outcome == event.Disputed && check.Resolution == ""
}
