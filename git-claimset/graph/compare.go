package graph

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/compare"
	"claimset/git-claimset/record"
)

// A Reproduction compares each result of a rerun with the original's.
type Reproduction struct {
	Original event.ID `json:"original"`
	Rerun    event.ID `json:"rerun"` // empty if it was not recorded
	Agrees   bool     `json:"agrees"`
	Results  []Beside `json:"results"`
	// Problem says why the runs do not agree, where their results do not show it.
	Problem string `json:"problem,omitempty"`
}

// Beside is one result in both runs. A value is absent if that run lacks it.
type Beside struct {
	Result   string      `json:"result"`
	Original canon.Value `json:"original"`
	Rerun    canon.Value `json:"rerun"`
	Agrees   bool        `json:"agrees"`
	// Ignored is set if a difference in this result is no failure.
	Ignored bool `json:"ignored,omitempty"`
}

// Compare pairs the results of two runs by variable and conditions, in order.
func Compare(r *record.Record, original, rerun *event.Event, tolerance float64) Reproduction {
	return CompareAcross(r, original, r, rerun, tolerance)
}

// CompareAcross is Compare for a rerun that is in a temporary record, and so has no ID to show.
func CompareAcross(r *record.Record, original *event.Event, other *record.Record, rerun *event.Event, tolerance float64) Reproduction {
	c := Reproduction{Original: original.ID, Rerun: rerun.ID, Agrees: true}
	before, complete := r.Candidates([]*event.Event{original})
	after, _ := other.Candidates([]*event.Event{rerun})
	name := string(rerun.ID)
	if other != r {
		c.Rerun, name = "", "the rerun"
	}
	pairs, extra := pairResults(before, after)
	counts := countedResults(r, original, event.As[event.Run](rerun))
	for _, p := range pairs {
		row := Beside{Result: p.original.Label(), Original: p.original.Value, Agrees: p.agrees(tolerance), Ignored: !counts(p.original)}
		if p.rerun.Observation != nil {
			row.Rerun = p.rerun.Value
		}
		c.Results = append(c.Results, row)
	}
	// An earlier release recorded comparisons without these, and they add nothing to check.
	supplementary := func(c decision.Candidate) bool { return compare.IsSupplementary(c.Name()) }
	if !slices.ContainsFunc(before, supplementary) {
		extra = slices.DeleteFunc(extra, supplementary)
	}
	for _, b := range extra {
		c.Results = append(c.Results, Beside{Result: b.Label(), Rerun: b.Value, Ignored: !counts(b)})
	}
	switch was, now := event.As[event.Run](original).ExitStatus, event.As[event.Run](rerun).ExitStatus; {
	case was != now:
		c.Problem = fmt.Sprintf("%s ended as %s, and %s as %s", original.ID, was, name, now)
	case !complete:
		c.Problem = fmt.Sprintf("some results of %s are withheld or absent", original.ID)
	case len(before) == 0:
		c.Problem = fmt.Sprintf("%s has no results to compare with", original.ID)
	case !slices.ContainsFunc(before, counts):
		c.Problem = fmt.Sprintf("no result of %s is left to compare", original.ID)
	default:
		c.Problem = otherOutcome(r, original, pairs)
	}
	c.Agrees = c.Problem == ""
	for _, row := range c.Results {
		c.Agrees = c.Agrees && (row.Agrees || row.Ignored)
	}
	return c
}

// otherOutcome says how the verdict of the plan that original decides would differ
// with the rerun's values, as it can even within a tolerance, or returns "".
func otherOutcome(r *record.Record, original *event.Event, pairs []pair) string {
	t := decidedBy(r, original)
	if t == nil {
		return ""
	}
	rerun := map[event.ID]*event.Observation{}
	for _, p := range pairs {
		rerun[p.original.ID] = p.rerun.Observation
	}
	candidates, _ := r.Candidates(t.Runs)
	for i, c := range candidates {
		candidates[i].Observation = cmp.Or(rerun[c.ID], c.Observation)
	}
	for _, v := range t.Verdicts() {
		if !v.Rule.Computed() {
			continue
		}
		if outcome, _ := v.Rule.Decide(decision.Bind(v.Rule.Quantities, candidates)); outcome != v.Outcome {
			return fmt.Sprintf("with its values, %s would be %s", t.ID(), outcome)
		}
	}
	return ""
}

// agreeingRows is the most agreeing results that a table shows.
const agreeingRows = 10

// Lines returns the comparison as a table, and its outcome. Every result that
// differs has a row.
func (c Reproduction) Lines() []string {
	agreeing, rerun := 0, cmp.Or(string(c.Rerun), "the rerun")
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintf(table, "result\t%s\t%s\n", c.Original, rerun) // writing to a strings.Builder cannot fail
	for _, row := range c.Results {
		if row.Agrees {
			if agreeing++; agreeing > agreeingRows {
				continue
			}
		}
		mark := "DIFFERS"
		if row.Agrees {
			mark = "agrees"
		} else if row.Ignored {
			mark = "differs, which does not count"
		}
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", strings.Join(strings.Fields(row.Result), " "), cmp.Or(row.Original, "-"), cmp.Or(row.Rerun, "-"), mark)
	}
	_ = table.Flush()
	if agreeing > agreeingRows {
		fmt.Fprintf(&text, "%d results agree in all; --json lists them\n", agreeing)
	}
	outcome := fmt.Sprintf("%s reproduces %s", rerun, c.Original)
	if !c.Agrees {
		outcome = strings.TrimSuffix(fmt.Sprintf("%s does not reproduce %s: %s", rerun, c.Original, c.Problem), ": ")
	}
	return strings.Split(text.String()+outcome, "\n")
}
