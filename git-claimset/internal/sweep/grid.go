package sweep

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/condition"
)

// maxCells is the size of the largest sweep.
const maxCells = 10_000

// An Axis is a name with the values that a sweep gives it, as they were typed.
type Axis struct {
	Name   string
	Values []string
}

func (a *Axis) String() string { return a.Name + "=" + strings.Join(a.Values, ",") }

// Has reports whether v is one of the values.
func (a *Axis) Has(v canon.Value) bool {
	return slices.ContainsFunc(a.Values, func(word string) bool { return condition.Key(canon.AsTyped(word)) == condition.Key(v) })
}

// A Grid is every combination of the values of its axes. Without axes it has
// one cell, which is the plain run.
type Grid []*Axis

// ParseGrid reads each NAME=VALUE,VALUE or NAME=FIRST..LAST.
func ParseGrid(each []string) (g Grid, err error) {
	for _, text := range each {
		a, err := ParseAxis("--each", text)
		switch {
		case err != nil:
			return nil, err
		case g.Axis(a.Name) != nil:
			return nil, fmt.Errorf("--each names %s twice; give its values in one list", a.Name)
		case a.Name == condition.Comparator:
			return nil, fmt.Errorf("--each cannot vary %q, which names the other side of a difference", a.Name)
		case g.Size()*len(a.Values) > maxCells:
			return nil, fmt.Errorf("the sweep has more than the limit of %d cells", maxCells)
		}
		g = append(g, a)
	}
	return g, nil
}

// ParseAxis reads one NAME=VALUE,VALUE or NAME=FIRST..LAST that was given to a flag.
func ParseAxis(flag, text string) (*Axis, error) {
	name, list, _ := strings.Cut(text, "=")
	words, err := splitValues(list)
	a := &Axis{strings.TrimSpace(name), words}
	if err != nil || a.Name == "" || strings.ContainsAny(a.Name, "{}") {
		return nil, fmt.Errorf("%s takes NAME=VALUE,VALUE,… or NAME=FIRST..LAST, not %q", flag, text)
	}
	seen := map[string]bool{}
	for _, word := range words {
		id := condition.Key(canon.AsTyped(word))
		if seen[id] {
			return nil, fmt.Errorf("%s %s has the value %s twice", flag, a.Name, canon.AsTyped(word))
		}
		seen[id] = true
	}
	return a, nil
}

// splitValues returns the values of an axis: a list, or whole numbers as in 1..10.
// A range stops one past the limit, which is enough to have it refused.
func splitValues(list string) (words []string, err error) {
	from, to, _ := strings.Cut(strings.TrimSpace(list), "..")
	first, badFirst := strconv.ParseInt(from, 10, 64)
	last, badLast := strconv.ParseInt(to, 10, 64)
	switch {
	case badFirst != nil || badLast != nil:
		return condition.Split(list, ',')
	case first > last:
		return nil, errors.New("the range is empty")
	}
	for n := first; ; n++ {
		if words = append(words, strconv.FormatInt(n, 10)); n == last || len(words) > maxCells {
			return words, nil
		}
	}
}

// Axis returns the axis with this name, or nil.
func (g Grid) Axis(name string) *Axis {
	if i := slices.IndexFunc(g, func(a *Axis) bool { return a.Name == name }); i >= 0 {
		return g[i]
	}
	return nil
}

// Size returns the number of cells.
func (g Grid) Size() int {
	n := 1
	for _, a := range g {
		n *= len(a.Values)
	}
	return n
}

// Seeds returns the values of an axis called seed, if they are whole numbers.
func (g Grid) Seeds() (seeds []canon.Value) {
	if a := g.Axis("seed"); a != nil {
		for _, word := range a.Values {
			if !canon.AsTyped(word).IsInt() {
				return nil
			}
			seeds = append(seeds, canon.AsTyped(word))
		}
	}
	return seeds
}

// Unused returns the axes that have no placeholder in a command.
func (g Grid) Unused(command []string) Grid {
	return slices.DeleteFunc(slices.Clone(g), func(a *Axis) bool {
		return !slices.Equal(Cell{{Key: a.Name}}.Command(command), command)
	})
}

// CheckPlaceholders reports a misspelt placeholder: the command has one that matches
// no axis, and lacks one for some axis. Other braces may belong to the command.
func (g Grid) CheckPlaceholders(command []string) error {
	unused := g.Unused(command)
	if len(unused) == 0 {
		return nil
	}
	placeholder := regexp.MustCompile(`(?:^|[^$])(\{[\pL_][\pL\d_.-]*\})`)
	if m := placeholder.FindStringSubmatch(strings.Join(g.Cell(0).WithRunDir("").Command(command), " ")); m != nil {
		return fmt.Errorf("the command has %s, which no --each fills, and has no {%s}", m[1], unused[0].Name)
	}
	return nil
}

// A Cell gives each axis one of its values.
type Cell canon.Map[string]

// Cell returns the cell with this number, from 0. The last axis changes fastest.
func (g Grid) Cell(n int) Cell {
	c := make(Cell, len(g))
	for i, a := range slices.Backward(g) {
		c[i].Key, c[i].Value = a.Name, a.Values[n%len(a.Values)]
		n /= len(a.Values)
	}
	return c
}

// Conditions returns the cell as the conditions of a result.
func (c Cell) Conditions() canon.Object {
	conditions := make(canon.Object, len(c))
	for i, e := range c {
		conditions[i].Key, conditions[i].Value = e.Key, canon.AsTyped(e.Value)
	}
	return conditions
}

func (c Cell) String() string { return event.Pairs(c.Conditions()) }

// Fill replaces each {NAME} with the cell's value. It leaves ${NAME} for the shell.
func (c Cell) Fill(text string) string {
	var pairs []string
	for _, e := range c {
		placeholder := "{" + e.Key + "}"
		pairs = append(pairs, "$"+placeholder, "$"+placeholder, placeholder, e.Value)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// Command fills in each word of a command.
func (c Cell) Command(template []string) []string {
	command := make([]string, len(template))
	for i, word := range template {
		command[i] = c.Fill(word)
	}
	return command
}
