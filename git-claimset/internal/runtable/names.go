package runtable

import (
	"fmt"
	"slices"
	"strings"
)

// splitNames splits lists of names at the commas that are not within a name's brackets.
func splitNames(lists []string) (names []string) {
	for _, list := range lists {
		for list != "" {
			end := indexOutsideBrackets(list+",", ",")
			if end < 0 {
				end = len(list)
			}
			if name := strings.TrimSpace(list[:end]); name != "" {
				names = append(names, name)
			}
			list = list[min(end+1, len(list)):]
		}
	}
	return names
}

func indexOutsideBrackets(text, chars string) int {
	depth := 0
	return strings.IndexFunc(text, func(r rune) bool {
		switch r {
		case '[':
			depth++
		case ']':
			depth--
		}
		return depth <= 0 && strings.ContainsRune(chars, r)
	})
}

// A NameError reports a name that matches no column, or several where one is needed.
type NameError struct {
	Name      string
	Ambiguous bool
	// Candidates holds the names that match, or all names if none does.
	Candidates []string
}

func (e *NameError) Error() string {
	if e.Ambiguous {
		return fmt.Sprintf("%q could mean several columns", e.Name)
	}
	return fmt.Sprintf("no run has a parameter or result called %q", e.Name)
}

func (t *Table) unknown(name string) error {
	return &NameError{Name: name, Candidates: Names(t.Columns)}
}

// Names returns the names of columns.
func Names(columns []*Column) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.Name
	}
	return names
}

// Column returns the one column that a name means. A variable's name or alias is
// enough if the rows have it under only one set of conditions.
func (t *Table) Column(name string) (*Column, error) {
	matches := t.matching(name)
	if len(matches) > 1 {
		if used := slices.DeleteFunc(t.OfKind(Result), func(c *Column) bool { return !slices.Contains(matches, c) }); len(used) > 0 {
			matches = used
		}
	}
	switch len(matches) {
	case 0:
		return nil, t.unknown(name)
	case 1:
		return matches[0], nil
	}
	return nil, &NameError{name, true, Names(matches)}
}

// matching returns the column with exactly this name, or else those of the variable
// with this name or alias. A name that ends in * matches all that start like it.
// A fact also answers to run.NAME, since a query may not know whether NAME is taken.
func (t *Table) matching(name string) []*Column {
	if i := slices.IndexFunc(t.Columns, func(c *Column) bool { return c.Name == name || c.Heading() == name }); i >= 0 {
		return []*Column{t.Columns[i]}
	}
	prefix, isPattern := strings.CutSuffix(name, "*")
	return slices.DeleteFunc(slices.Clone(t.Columns), func(c *Column) bool {
		switch {
		case isPattern && strings.HasPrefix(c.Name, prefix):
			return slices.ContainsFunc(minorFacts, c.is)
		case c.Kind == Fact:
			return name != factPrefix+c.Name
		}
		return c.Variable != name && !slices.Contains(c.Aliases, name)
	})
}
