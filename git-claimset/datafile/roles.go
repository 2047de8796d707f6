package datafile

import (
	"fmt"
	"slices"
	"strings"
)

// assignRoles decides which columns are measurements and which are conditions.
// Numbers are measurements and text is a condition; the rest of this file is
// about the columns that lie in between.
func (r *reader) assignRoles(s *rowSet, cs *columns) error {
	withNumbers := 0
	for _, c := range cs.all {
		if c.confirmed = r.isMeasure(c.name); c.confirmed || c.count[numberCell] > 0 && !r.isLabel(c.name) && !slices.Contains(s.rowNames, c.name) {
			withNumbers++
		}
	}
	for i, c := range cs.all {
		numbers, marked, ambiguous, text := c.count[numberCell], c.count[markedCell], c.count[ambiguousCell], c.count[textCell]
		switch {
		case c.confirmed:
		case r.isLabel(c.name) || slices.Contains(s.rowNames, c.name):
			c.role = asCondition
		case numbers > 0 && text > 0:
			// Class names such as 0, 1 and "macro avg", or a setting such as "sqrt" or 0.5.
			if namesRows := i == 0 && !c.hasFractions && withNumbers > 1; !namesRows && !isParameter(c.name) {
				return s.mixedError(c, len(cs.all))
			}
			r.makeCondition(c, "both numbers and text")
		case numbers > 0 || ambiguous+text == 0:
		case text > marked+ambiguous || isParameter(c.name):
			c.role = asCondition
		case withNumbers == 0 && (i > 0 || len(cs.all) == 1):
			c.confirmed = true // the table has no other measurements
		case ambiguous > 0:
			r.makeCondition(c, "values such as "+quote(c.first[ambiguousCell].value.String()))
		default:
			r.makeCondition(c, "values such as "+quote(c.first[markedCell].value.String()))
		}
	}
	r.recogniseLongTable(cs)
	return nil
}

// isParameter reports whether a column is one of the settings in the output of
// scikit-learn's searches, hyperfine or pytest-benchmark.
func isParameter(name string) bool {
	return strings.HasPrefix(name, "param_") || strings.HasPrefix(name, "parameters.") || strings.HasPrefix(name, "params.")
}

// makeCondition makes a condition of a column that could be a measurement, and says so.
func (r *reader) makeCondition(c *column, holds string) {
	c.role = asCondition
	r.remark("the column %s holds %s, and is recorded as a condition; %s records its numbers as results, and %s confirms it as a condition",
		quote(c.name), holds, option("measure", c.name), option("label", c.name))
}

func (s *rowSet) mixedError(c *column, width int) error {
	first := c.first[textCell]
	advice := fmt.Sprintf("%s records the numbers, and %s makes the column a condition", option("measure", c.name), option("label", c.name))
	if width == 2 && s.noun == "line" {
		advice += "; if each line is a key and its value, give --header none"
	}
	return fmt.Errorf("%s %d has %s in the column %s, which otherwise holds numbers; %s", s.noun, first.row, quote(first.value.String()), quote(c.name), advice)
}

// recogniseLongTable handles the output of melt in pandas and R, in which the
// column "variable" names the number in the column "value".
func (r *reader) recogniseLongTable(cs *columns) {
	find := func(name string, want role) int {
		return slices.IndexFunc(cs.all, func(c *column) bool { return strings.EqualFold(c.name, name) && c.role == want && !r.isLabel(c.name) })
	}
	variable, value := find("variable", asCondition), find("value", asMeasure)
	if variable < 0 || value < 0 {
		return
	}
	cs.all[variable].role, cs.all[value].isValue = asVariable, true
	if unit := find("unit", asCondition); unit > value {
		cs.all[unit].role = asUnit
	}
	// The columns that identify a row, such as a seed, come before the variable.
	for _, c := range cs.all[:min(variable, value)] {
		if c.role == asMeasure && !c.confirmed && c.count[numberCell] > 0 {
			r.makeCondition(c, "numbers")
		}
	}
}
