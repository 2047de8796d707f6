package runtable

import (
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/condition"
	"claimset/git-claimset/prose"
)

// A group's mean and n mislead if its rows are not independent measurements of one
// thing. The user chose the rows, so these checks remark and leave nothing out.

// remarkOnMixtures names what differs within a group, other than its repetitions.
func (s *Selection) remarkOnMixtures() {
	isMixed := func(c *Column) bool {
		return slices.ContainsFunc(s.Groups, func(g Group) bool { return s.With(g.Rows).Varies(c) })
	}
	if mixed := slices.DeleteFunc(s.Varying(), func(c *Column) bool { return IsRepetition(c.Name) || !isMixed(c) }); len(mixed) > 0 {
		s.Remarks = append(s.Remarks, "the rows of a group also differ in "+strings.Join(prose.Abridge(Names(mixed)), ", "))
	}
	if i := slices.IndexFunc(s.Columns, func(c *Column) bool { return c.is(LabelColumn) }); i >= 0 && isMixed(LabelColumn) {
		s.Remarks = append(s.Remarks, fmt.Sprintf("a group pools exploratory and confirmatory runs; add %s to --group-by", s.Columns[i].Name))
	}
}

// remarkOnRepeats points out the rows that repeat an earlier one of their group.
func (s *Selection) remarkOnRepeats() {
	parameters := s.OfKind(Parameter)
	var repeats []string
	for _, g := range s.Groups {
		first := map[string]*Row{}
		for _, row := range g.Rows {
			// Without a seed, to run again is the way to get another measurement.
			if !row.hasSeed() || len(row.Results) == 0 {
				continue
			}
			if key := row.setup(parameters); first[key] == nil {
				first[key] = row
			} else {
				repeats = append(repeats, row.ID()+" repeats "+first[key].ID())
			}
		}
	}
	const named = 3
	if len(repeats) > named {
		repeats = append(repeats[:named], fmt.Sprintf("and %d more", len(repeats)-named))
	}
	if len(repeats) > 0 {
		s.Remarks = append(s.Remarks, "a group counts the same seed and conditions more than once: "+strings.Join(repeats, ", "))
	}
}

func (r *Row) hasSeed() bool {
	for c := range r.values {
		if c.Kind == Parameter && isSeed(c.Name) {
			return true
		}
	}
	return len(r.Run.Seeds) > 0
}

// setup returns a key that rows share if they have the same command, seeds and
// parameters, in whatever order, and whether or not a sweep filled them in.
func (r *Row) setup(parameters []*Column) string {
	_, parts := parseArguments(r.Command, nil)
	for _, c := range parameters {
		parts = append(parts, condition.Key(r.Value(c)))
	}
	if r.Cell == 0 && len(r.Run.Seeds) > 1 { // a single seed is a parameter, and so is a cell's
		parts = append(parts, event.Join(r.Run.Seeds, ","))
	}
	return strings.Join(parts, "\x00")
}

// IsRepetition reports whether a parameter usually tells repetitions apart, and is
// not a setting that could explain a difference.
func IsRepetition(name string) bool {
	return isSeed(name) || slices.Contains([]string{"fold", "rep", "repeat", "trial"}, strings.ToLower(name))
}

func isSeed(name string) bool {
	name = strings.ToLower(name)
	return strings.HasSuffix(name, "seed") || name == "random_state"
}
