package qualitative

import (
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
)

// A Tally is the answer to a Count.
type Tally struct {
	// Value is the number of distinct things among the units that qualify.
	Value int
	// Units is how many qualify.
	Units int
	// Missing is how many of those have no value for distinct_by.
	Missing int
}

// A unit is a coding, or a source with its codings pooled.
type unit struct {
	id     event.ID
	source ListedSource
	codes  []event.ID
}

// distinctions are the values of distinct_by. Each gives a unit's key, or "".
var distinctions = canon.Map[func(*unit) string]{
	{Key: bySource, Value: func(u *unit) string { return string(u.source.ID) }},
	{Key: byCoding, Value: func(u *unit) string { return string(u.id) }},
	{Key: "author", Value: func(u *unit) string { return u.source.Author }},
	{Key: "year", Value: func(u *unit) string { return u.source.published(len("2026")) }},
	{Key: "venue", Value: func(u *unit) string { return u.source.Venue }},
}

// filters are the keys of where. Each reports whether a coding is kept.
var filters = canon.Map[func(c ListedCoding, s ListedSource, want string) bool]{
	{Key: "pass", Value: func(c ListedCoding, _ ListedSource, want string) bool { return equalsText(c.Pass, want) }},
	{Key: "unit", Value: func(c ListedCoding, _ ListedSource, want string) bool { return equalsText(c.Unit, want) }},
	{Key: "coder", Value: func(c ListedCoding, _ ListedSource, want string) bool { return string(c.Coder) == want }},
	{Key: "venue", Value: func(_ ListedCoding, s ListedSource, want string) bool { return s.Venue == want }},
	{Key: "published_from", Value: func(_ ListedCoding, s ListedSource, bound string) bool {
		return s.PublishedAt != "" && s.published(len(bound)) >= bound
	}},
	{Key: "published_to", Value: func(_ ListedCoding, s ListedSource, bound string) bool {
		return s.PublishedAt != "" && s.published(len(bound)) <= bound
	}},
}

// equalsText compares v as text, so that pass 1 and pass "1" are the same.
func equalsText(v canon.Value, want string) bool { return !v.IsNull() && v.String() == want }

// published returns the first n characters of the source's date.
func (s ListedSource) published(n int) string {
	return string(s.PublishedAt[:min(n, len(s.PublishedAt))])
}

// Tally answers a count that ParseCount accepts, whose codes are given by their
// first IDs. A code stands for its narrower codes too.
func (s *Snapshot) Tally(c Count) Tally {
	c = c.WithDefaults()
	broader := map[event.ID][]event.ID{}
	for _, code := range s.Codes {
		broader[code.ID] = code.Broader
	}
	var t Tally
	keyOf, keys := distinctions.Get(c.DistinctBy), map[string]bool{}
	for _, u := range s.units(c) {
		covered := reach(u.codes, broader)
		lacking := slices.DeleteFunc(slices.Clone(c.Codes), func(code event.ID) bool { return covered[code] })
		if len(lacking) == len(c.Codes) || c.Match == matchAll && len(lacking) > 0 {
			continue
		}
		t.Units++
		if key := keyOf(u); key != "" {
			keys[key] = true
		} else {
			t.Missing++
		}
	}
	t.Value = len(keys)
	return t
}

// units groups the codings that c keeps.
func (s *Snapshot) units(c Count) map[event.ID]*unit {
	sources := map[event.ID]ListedSource{}
	for _, source := range s.Sources {
		sources[source.ID] = source
	}
	units := map[event.ID]*unit{}
	for _, coding := range s.Codings {
		source := sources[coding.Source]
		source.ID = coding.Source // a withheld source is not listed, and still counts
		if slices.ContainsFunc(c.Where, func(w canon.Entry[canon.Value]) bool {
			return !filters.Get(w.Key)(coding, source, w.Value.String())
		}) {
			continue
		}
		id := coding.Source
		if c.Unit == byCoding {
			id = coding.ID
		}
		if units[id] == nil {
			units[id] = &unit{id: id, source: source}
		}
		units[id].codes = append(units[id].codes, coding.Codes...)
	}
	return units
}
