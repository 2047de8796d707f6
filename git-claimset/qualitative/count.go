package qualitative

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/memo"
)

// A Count asks how much of the coded material carries some codes.
type Count struct {
	Codes []event.ID `json:"codes"`
	// Match is any (the default) or all.
	Match string `json:"match,omitempty"`
	// Unit is what must carry the codes: a source (the default) or a coding.
	Unit string `json:"unit,omitempty"`
	// DistinctBy is what is counted among those units; by default, themselves.
	DistinctBy string `json:"distinct_by,omitempty"`
	// Where leaves out the codings that differ from it.
	Where canon.Object `json:"where,omitempty"`
}

const (
	matchAny = "any"
	matchAll = "all"
	bySource = "source"
	byCoding = "coding"
)

// Choices returns the values that match, unit and distinct_by can have.
func Choices() (match, unit, distinctBy []string) {
	return []string{matchAny, matchAll}, []string{bySource, byCoding}, distinctions.Keys()
}

// WithDefaults returns c with every choice spelled out.
func (c Count) WithDefaults() Count {
	c.Match = cmp.Or(c.Match, matchAny)
	c.Unit = cmp.Or(c.Unit, bySource)
	c.DistinctBy = cmp.Or(c.DistinctBy, c.Unit)
	return c
}

// Variable returns the variable under which the count of this name is reported.
func Variable(name string) string { return "count: " + name }

var leadingYear = memo.Regexp(`^[0-9]{4}`)

// ParseCount reads a count, and says what is wrong with it.
func ParseCount(v canon.Value) (c Count, problems []string) {
	problem := func(format string, args ...any) { problems = append(problems, fmt.Sprintf(format, args...)) }
	oneOf := func(what, value string, allowed ...string) {
		if !slices.Contains(allowed, value) {
			problem("%s must be one of %s, not %q", what, strings.Join(allowed, ", "), value)
		}
	}
	if err := canon.Unmarshal(v, &c); err != nil {
		return Count{}, []string{err.Error()}
	}
	for _, key := range canon.UnknownKeys[Count](v) {
		problem("a count has no part called %q", key)
	}
	if len(c.Codes) == 0 {
		problem("codes must list at least one code")
	}
	full := c.WithDefaults()
	match, unit, distinctBy := Choices()
	oneOf("match", full.Match, match...)
	oneOf("unit", full.Unit, unit...)
	if c.DistinctBy != "" {
		oneOf("distinct_by", c.DistinctBy, distinctBy...)
	}
	for _, condition := range c.Where {
		oneOf("a key of where", condition.Key, filters.Keys()...)
		if strings.HasPrefix(condition.Key, "published_") && !leadingYear().MatchString(condition.Value.String()) {
			problem("%s must be a year or a date such as 2026-10-15, not %s", condition.Key, condition.Value)
		}
	}
	return c, problems
}

// countParts returns a plan's counts as they are written, in either form.
func countParts(plan *event.Plan) canon.Object {
	return append(part(plan.Blocks, countsKey, "").Object(), oldCounts(plan)...)
}

// oldCounts returns the counts in a plan's quantities, the form before v0.20.
func oldCounts(plan *event.Plan) canon.Object {
	var counts canon.Object
	for _, q := range quantities(plan) {
		if !q.Value.Count.IsNull() {
			counts.Set(q.Key, q.Value.Count)
		}
	}
	return counts
}

func quantities(plan *event.Plan) canon.Map[event.Quantity] {
	if plan.Decision == nil {
		return nil
	}
	return plan.Decision.Quantities
}

// Counts returns a plan's well-formed counts by name.
func Counts(plan *event.Plan) canon.Map[Count] {
	var counts canon.Map[Count]
	for _, written := range countParts(plan) {
		if count, problems := ParseCount(written.Value); len(problems) == 0 {
			counts.Set(written.Key, count)
		}
	}
	return counts
}

// OnlyCounts reports whether a plan has quantities, and the counter reports them all.
func OnlyCounts(plan *event.Plan) bool {
	all := quantities(plan)
	return len(all) > 0 && !slices.ContainsFunc(all, func(q canon.Entry[event.Quantity]) bool { return !isCount(q.Value) })
}

func isCount(q event.Quantity) bool {
	return !q.Count.IsNull() || strings.HasPrefix(q.Name(), Variable(""))
}

// PlaceCounts moves a plan's counts from its quantities, where the user types
// them, to where a record with these features keeps them.
func PlaceCounts(plan *event.Plan, f event.Features) {
	if !f.Extensions || len(oldCounts(plan)) == 0 {
		return
	}
	setPart(&plan.Blocks, countsKey, countParts(plan))
	for i, entry := range quantities(plan) {
		if q := &plan.Decision.Quantities[i].Value; !q.Count.IsNull() {
			q.Count, q.Named = "", f.Name(Variable(entry.Key))
		}
	}
}

// visitCounts visits the codes that a plan counts. A count is written again
// only if one of them is replaced.
func visitCounts(body event.Body, v event.Visitor) {
	visit := func(count *canon.Value) bool {
		var codes []event.ID
		if canon.Unmarshal(count.Get("codes"), &codes) != nil {
			return false
		}
		before := slices.Clone(codes)
		if v.Each("counts", codes, event.TypeTerm); slices.Equal(codes, before) {
			return false
		}
		*count = with(*count, "codes", codes)
		return true
	}
	plan := body.(*event.Plan)
	for i := range quantities(plan) {
		visit(&plan.Decision.Quantities[i].Value.Count)
	}
	counts := part(plan.Blocks, countsKey, "").Object()
	for i := range counts {
		if visit(&counts[i].Value) {
			setPart(&plan.Blocks, countsKey, counts)
		}
	}
}
