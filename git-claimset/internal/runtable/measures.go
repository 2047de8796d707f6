package runtable

import (
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/convention"
	"claimset/git-claimset/record"
)

// A Measure is a variable, with what the record's terms say about it.
type Measure struct {
	Name string
	convention.Measure
}

// Measures finds a measure by its name or any of its aliases.
type Measures map[string]*Measure

// MeasuresOf reads the terms of a record. If several terms have one name, their
// aliases add up and the latest direction counts.
func MeasuresOf(r *record.Record) Measures {
	measures := Measures{}
	for _, e := range r.Current(event.TypeTerm) {
		term := event.As[event.Term](e)
		if term == nil {
			continue
		}
		said, m := convention.MeasureIn(term.Definition), measures[term.Term]
		if m == nil {
			m = &Measure{Name: term.Term}
		}
		if said.Better != "" {
			m.Better = said.Better
		}
		m.Aliases = append(m.Aliases, said.Aliases...)
		for _, name := range slices.Concat([]string{m.Name}, m.Aliases) {
			measures[name] = m
		}
	}
	return measures
}

// Of returns the measure that a variable belongs to. Without a term, that is the variable alone.
func (m Measures) Of(variable string) Measure {
	if known := m[variable]; known != nil {
		return *known
	}
	return Measure{Name: variable}
}
