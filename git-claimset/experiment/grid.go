package experiment

import (
	"encoding/csv"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
)

// maxCells is the size of the largest sweep.
const maxCells = 10_000

// An axis is a name with the values that a sweep gives it, as they were typed.
type axis struct {
	name  string
	words []string
}

func (a *axis) String() string { return a.name + "=" + strings.Join(a.words, ",") }

func (a *axis) has(v canon.Value) bool {
	return slices.ContainsFunc(a.words, func(word string) bool { return identity(canon.Guess(word)) == identity(v) })
}

// A grid is every combination of the values of its axes. Without axes it has
// one cell, which is the plain run.
type grid []*axis

func parseGrid(each []string) (g grid, err error) {
	for _, text := range each {
		name, list, _ := strings.Cut(text, "=")
		words, err := splitValues(list)
		a := &axis{strings.TrimSpace(name), words}
		switch {
		case err != nil || a.name == "" || strings.ContainsAny(a.name, "{}"):
			return nil, fmt.Errorf("--each takes NAME=VALUE,VALUE,… or NAME=FIRST..LAST, not %q", text)
		case g.axis(a.name) != nil:
			return nil, fmt.Errorf("--each names %s twice; give its values in one list", a.name)
		case a.name == comparatorKey:
			return nil, fmt.Errorf("--each cannot vary %q, which names the other side of a difference", a.name)
		case g.size()*len(words) > maxCells:
			return nil, fmt.Errorf("the sweep has more than the limit of %d cells", maxCells)
		}
		seen := map[string]bool{}
		for _, word := range words {
			id := identity(canon.Guess(word))
			if seen[id] {
				return nil, fmt.Errorf("--each %s has the value %s twice", a.name, canon.Guess(word))
			}
			seen[id] = true
		}
		g = append(g, a)
	}
	return g, nil
}

// splitValues returns the values of an axis: a list, or whole numbers as in 1..10.
// A range stops one past the limit, which is enough to have it refused.
func splitValues(list string) (words []string, err error) {
	from, to, _ := strings.Cut(strings.TrimSpace(list), "..")
	first, badFirst := strconv.ParseInt(from, 10, 64)
	last, badLast := strconv.ParseInt(to, 10, 64)
	switch {
	case badFirst != nil || badLast != nil:
		return splitList(list, ',')
	case first > last:
		return nil, errors.New("the range is empty")
	}
	for n := first; ; n++ {
		if words = append(words, strconv.FormatInt(n, 10)); n == last || len(words) > maxCells {
			return words, nil
		}
	}
}

// splitList splits a list of words, none empty, in which quotes protect the separator.
func splitList(list string, separator rune) ([]string, error) {
	reader := csv.NewReader(strings.NewReader(strings.ReplaceAll(list, "\n", " ")))
	reader.Comma, reader.TrimLeadingSpace = separator, true
	words, err := reader.Read()
	for i := range words {
		if words[i] = strings.TrimSpace(words[i]); words[i] == "" {
			return nil, errors.New("a value is empty")
		}
	}
	return words, err
}

func (g grid) axis(name string) *axis {
	if i := slices.IndexFunc(g, func(a *axis) bool { return a.name == name }); i >= 0 {
		return g[i]
	}
	return nil
}

func (g grid) size() int {
	n := 1
	for _, a := range g {
		n *= len(a.words)
	}
	return n
}

// seeds returns the values of an axis called seed, if they are whole numbers.
func (g grid) seeds() (seeds []canon.Value) {
	if a := g.axis("seed"); a != nil {
		for _, word := range a.words {
			if !canon.Guess(word).IsInt() {
				return nil
			}
			seeds = append(seeds, canon.Guess(word))
		}
	}
	return seeds
}

// unused returns the axes that change nothing in a command.
func (g grid) unused(command []string) grid {
	return slices.DeleteFunc(slices.Clone(g), func(a *axis) bool {
		return !slices.Equal(cell{{Key: a.name}}.command(command), command)
	})
}

// checkPlaceholders refuses what must be a misspelling: a placeholder that no
// axis fills, while an axis fills none. Braces alone may be the command's own.
func (g grid) checkPlaceholders(command []string) error {
	unused := g.unused(command)
	if len(unused) == 0 {
		return nil
	}
	placeholder := regexp.MustCompile(`(?:^|[^$])(\{[\pL_][\pL\d_.-]*\})`)
	if m := placeholder.FindStringSubmatch(strings.Join(g.cell(0).command(command), " ")); m != nil {
		return fmt.Errorf("the command has %s, which no --each fills, and has no {%s}", m[1], unused[0].name)
	}
	return nil
}

// A cell gives each axis one of its values.
type cell canon.Map[string]

// cell returns the cell with this number, from 0. The last axis changes fastest.
func (g grid) cell(n int) cell {
	c := make(cell, len(g))
	for i, a := range slices.Backward(g) {
		c[i].Key, c[i].Value = a.name, a.words[n%len(a.words)]
		n /= len(a.words)
	}
	return c
}

func (c cell) conditions() canon.Object {
	conditions := make(canon.Object, len(c))
	for i, e := range c {
		conditions[i].Key, conditions[i].Value = e.Key, canon.Guess(e.Value)
	}
	return conditions
}

func (c cell) String() string { return event.Pairs(c.conditions()) }

// fill puts the cell's values in place of each {NAME}. A ${NAME} is the shell's.
func (c cell) fill(text string) string {
	var pairs []string
	for _, e := range c {
		placeholder := "{" + e.Key + "}"
		pairs = append(pairs, "$"+placeholder, "$"+placeholder, placeholder, e.Value)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

func (c cell) command(template []string) []string {
	command := make([]string, len(template))
	for i, word := range template {
		command[i] = c.fill(word)
	}
	return command
}
