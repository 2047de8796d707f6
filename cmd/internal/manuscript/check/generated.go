package check

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"claimset/cmd/internal/manuscript"
	"claimset/cmd/internal/manuscript/document"
	"claimset/git-claimset/event"
)

// checkGenerated makes a generated block again, and compares the two.
func (c *checker) checkGenerated(b document.Block) {
	recipe, sum, err := manuscript.Unwrap(b)
	if err != nil {
		c.problem(b.Position, Edited, "the generated text was edited: %v", err)
		return
	}
	if recipe.Study != c.record.Study() {
		return // it is checked against its own study
	}
	hint := "write it again: " + recipe.Command(b.File)
	fresh, err := recipe.Generate(c.record, filepath.Dir(b.File))
	if err != nil {
		c.problem(b.Position, OutOfDate, "the generated text is out of date, and cannot be made again: %v", err)
		return
	}
	if has := manuscript.Sum(b.Body); has != manuscript.Sum(fresh.Body) {
		line, wanted := firstDifference(b.Body, fresh.Body)
		at := document.Position{File: b.File, Line: b.Line + line}
		if has == sum {
			c.problem(at, OutOfDate, "the generated text is out of date; the record now gives: %s", wanted).Hint = hint
		} else {
			c.problem(at, Edited, "the generated text was edited; the record gives: %s", wanted).Hint = hint
		}
	}
	c.use(b.Position, "the table", fresh.Runs)
	for _, name := range slices.Sorted(maps.Keys(fresh.Names)) {
		at, used := c.document.Names[name]
		if recipe.Format == manuscript.JSON { // a program reads it, and may use any name
			at, used = b.Position, true
		}
		if named := fresh.Names[name]; used && strings.Contains(b.Body, named.Line) {
			c.use(at, name, named.Runs)
		}
	}
	for _, use := range c.document.Levelled {
		if named := fresh.Names[use.Name]; named.Level != 0 && strings.Contains(b.Body, named.Line) && !describes(use.Level, named.Level) {
			c.wrongLevel(use.Position, use.Name, named.Level, use.Level)
		}
	}
}

// use notes that the paper shows something that was generated from runs.
func (c *checker) use(at document.Position, what string, runs []event.ID) {
	if fault := c.fault(runs); fault != "" {
		c.problem(at, FaultyRun, "%s comes from %s", what, fault)
	}
	c.noteReported(runs)
}

// firstDifference returns the number of the first line at which two texts differ
// in more than spacing, and that line of the second.
func firstDifference(old, fresh string) (int, string) {
	oldLines, freshLines := strings.Split(old, "\n"), strings.Split(fresh, "\n")
	for i, line := range freshLines {
		if i == len(oldLines) || !slices.Equal(strings.Fields(line), strings.Fields(oldLines[i])) {
			return i + 1, cmp.Or(strings.TrimSpace(line), "no such line")
		}
	}
	return len(freshLines), "no such line"
}
