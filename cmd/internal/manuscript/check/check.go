// Package check compares a manuscript with the record that it reports.
package check

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"claimset/cmd/internal/manuscript/document"
	"claimset/git-claimset/event"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
)

// A Report is what the check found.
type Report struct {
	OK       bool      `json:"ok"`
	Problems []Problem `json:"problems"`
	Matches  []Match   `json:"matches"`
	// Skipped counts the numbers that were not taken for results, or are marked as from elsewhere.
	Skipped int `json:"skipped"`
}

// A Code names a kind of problem.
type Code string

// The kinds of problem.
const (
	Unmatched     Code = "unmatched"      // no result gives the number
	WrongLevel    Code = "wrong_level"    // the interval has another level of confidence
	FaultyRun     Code = "faulty_run"     // it comes from a void, retracted or failed run
	Edited        Code = "edited"         // generated text was changed by hand
	OutOfDate     Code = "out_of_date"    // the record now gives other text
	UnknownFigure Code = "unknown_figure" // no run wrote the figure
	OmittedTest   Code = "omitted_test"   // a planned test is not reported
)

// A Problem is a place at which the paper departs from the record.
type Problem struct {
	document.Position
	Code    Code   `json:"code"`
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
}

// A Match is a number that the record gives.
type Match struct {
	document.Position
	Text     string     `json:"text"`
	Source   string     `json:"source"`
	Value    float64    `json:"value"`
	Runs     []event.ID `json:"runs"`
	Strength Strength   `json:"strength"`
	// Chance is the share of nearby numbers, written to the same precision, that would match as well.
	Chance float64 `json:"chance"`
	// Doubt says why a match is weak, if that is not for chance alone.
	Doubt string `json:"doubt,omitempty"`
}

// Options say what the manuscript should report.
type Options struct {
	// Main is the file at which an omission is reported.
	Main string
	// Paper limits the planned tests to those of one paper's questions. It may be nil.
	Paper *event.Paper
	// Elsewhere lists numbers, as they are written, that come from outside the record.
	Elsewhere []string
}

type checker struct {
	Report
	*matcher
	record   *record.Record
	document *document.Document
	// reported has the runs that the paper clearly takes something from.
	reported map[event.ID]bool
}

// Manuscript checks a document against a record.
func Manuscript(r *record.Record, d *document.Document, o Options) Report {
	c := &checker{Report: Report{Skipped: d.Skipped}, matcher: newMatcher(r), record: r, document: d, reported: map[event.ID]bool{}}
	for _, n := range d.Numbers {
		if number := c.read(n); number.checked() && !slices.Contains(o.Elsewhere, n.Text) {
			c.checkNumber(number)
		} else {
			c.Skipped++
		}
	}
	for _, block := range d.Blocks {
		c.checkGenerated(block)
	}
	c.checkFigures()
	slices.SortStableFunc(c.Problems, func(a, b Problem) int { return comparePositions(a.Position, b.Position) })
	slices.SortStableFunc(c.Matches, func(a, b Match) int { return comparePositions(a.Position, b.Position) })
	c.checkTests(o)
	c.OK = len(c.Problems) == 0
	return c.Report
}

func comparePositions(a, b document.Position) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
}

func (c *checker) problem(at document.Position, code Code, format string, args ...any) *Problem {
	c.Problems = append(c.Problems, Problem{Position: at, Code: code, Message: fmt.Sprintf(format, args...)})
	return &c.Problems[len(c.Problems)-1]
}

func (c *checker) checkNumber(n *reading) {
	match, found := n.best(math.Abs(n.Value))
	if !found {
		p := c.problem(n.Position, Unmatched, "no result gives %s", n.Text)
		if other, found := n.negated().best(math.Abs(n.Value)); found && other.fit > 0 {
			p.Message += fmt.Sprintf("; with the other sign it is %s", other)
		} else if nearest, found := n.nearest(); found {
			p.Message += fmt.Sprintf("; the nearest is %s, %s", prose.Number(nearest.x*nearest.scale), nearest)
		}
		p.Hint = "at: " + excerpt(n.Number)
		return
	}
	if match.kind == setting {
		c.Skipped++
		return
	}
	if fault := c.fault(match.runs); fault != "" {
		c.problem(n.Position, FaultyRun, "%s comes only from %s: %s", n.Text, fault, match).Hint = "at: " + excerpt(n.Number)
		return
	}
	strength, chance := n.strength(match)
	doubt := n.doubt(match)
	if !n.OwnLevel { // the level may be another interval's
		doubt = cmp.Or(doubt, n.levelDoubt(match))
	}
	if doubt != "" {
		strength = Weak
	}
	// A weak match may not be this interval at all, so its level is only one more doubt.
	if strength != Weak && !n.allowsLevel(match.value) {
		interval := *match.value
		interval.part = "the interval"
		c.wrongLevel(n.Position, interval.String(), match.level, n.Levels[0])
	} else {
		c.Matches = append(c.Matches, Match{n.Position, n.Text, match.String(), match.x, match.runs, strength, chance, cmp.Or(doubt, n.levelDoubt(match))})
	}
	if strength == Strong && (match.fit > 0 || n.significant(3)) {
		c.noteReported(match.runs)
	}
}

// excerpt returns the words around a number, by which to find it in a converted file.
func excerpt(n document.Number) string {
	const shown = 6
	before, after, found := strings.Cut(n.Context, strings.TrimLeft(n.Text, "-+"))
	if n.InTable || !found {
		return prose.Brief(n.Context, 80)
	}
	left, right := strings.Split(before, " "), strings.Split(after, " ")
	return strings.Join(left[max(0, len(left)-shown):], " ") + strings.TrimLeft(n.Text, "-+") + strings.Join(right[:min(shown, len(right))], " ")
}

func (c *checker) noteReported(runs []event.ID) {
	for _, run := range runs {
		c.reported[run] = true
	}
}

// Lines returns the report as text: the problems, the weak matches or all, and a summary.
func (r Report) Lines(all bool) (lines []string) {
	for _, p := range r.Problems {
		if lines = append(lines, fmt.Sprintf("%s: %s", p.Position, p.Message)); p.Hint != "" {
			lines = append(lines, "  "+p.Hint)
		}
	}
	counts := map[Strength]int{}
	for _, m := range r.Matches {
		if counts[m.Strength]++; all || m.Strength == Weak {
			line := fmt.Sprintf("%s: %s match: %s is %s", m.Position, m.Strength, m.Text, m.Source)
			if m.Doubt != "" {
				line += ", but " + m.Doubt
			}
			lines = append(lines, line)
		}
	}
	outcome := "OK"
	if !r.OK {
		outcome = "FAILED: " + prose.Count(len(r.Problems), "problem")
	}
	return append(lines, fmt.Sprintf("%s; %s matched (%d strong, %d fair, %d weak), %d passed over",
		outcome, prose.Count(len(r.Matches), "typed number"), counts[Strong], counts[Fair], counts[Weak], r.Skipped))
}
