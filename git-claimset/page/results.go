package page

import (
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/resulttext"
)

// maxColumns is the most conditions, or variables, that a table sets side by side.
const maxColumns = 12

// resultTable returns the table of some results. Where they measure a few variables
// under many conditions, each variable is a column; otherwise each result is a row.
// The values of the conditions named by across get columns too, as the arms of a
// comparison should.
func (p *page) resultTable(results []decision.Candidate, across ...string) table {
	if g, ok := gridOf(results, across); ok {
		return p.gridTable(g)
	} else if len(across) > 0 {
		return p.resultTable(results)
	}
	t := table{Columns: []column{{Heading: "Result"}, {Heading: "Variable"}, {Heading: "Value", Numeric: true}}}
	for _, c := range results {
		t.add(row{Cells: []cell{{Text: string(c.ID)}, {Text: p.budget.clip(c.Label())}, p.resultCell(c)}})
	}
	return t
}

func (p *page) resultCell(c decision.Candidate) cell {
	text := valueOf(c.Observation)
	if c.Approximate == "true" {
		text = "≈ " + text
	}
	return cell{Text: p.budget.clip(text), Note: p.budget.clip(resulttext.Spread(c.Observation)), Anchor: string(p.anchor(c.ID))}
}

// A grid places results by their conditions and their variable.
type grid struct {
	constant      canon.Object // the conditions that all the results share
	keys, columns []string
	rows          []gridRow
}

type gridRow struct {
	conditions canon.Value
	results    []*decision.Candidate // nil where a column has none
}

// gridOf gives each variable a column, and reports whether that suits the results.
func gridOf(results []decision.Candidate, across []string) (g grid, ok bool) {
	if len(results) == 0 {
		return g, false
	}
	all := make(observations, len(results))
	for i, c := range results {
		all[i] = c.Observation
	}
	g.constant = all.constant()
	headings := make([]string, len(results))
	for i, c := range results {
		heading := []string{c.Name()}
		for key, value := range c.Conditions.Members() {
			switch {
			case g.constant.Get(key) != "":
			case slices.Contains(across, key):
				heading = append(heading, key+"="+value.String())
			default:
				g.keys = include(g.keys, key)
			}
		}
		headings[i] = strings.Join(heading, ", ")
		if g.columns = include(g.columns, headings[i]); len(g.keys) > maxColumns || len(g.columns) > maxColumns {
			return g, false
		}
	}
	if len(across) > 0 {
		slices.Sort(g.columns) // the arms of one variable stand together
	}
	rows := map[string]int{}
	for i, c := range results {
		var key strings.Builder
		for _, name := range g.keys {
			key.WriteString(string(c.Conditions.Get(name)) + "\x00")
		}
		if _, seen := rows[key.String()]; !seen {
			rows[key.String()], g.rows = len(g.rows), append(g.rows, gridRow{c.Conditions, make([]*decision.Candidate, len(g.columns))})
		}
		place := &g.rows[rows[key.String()]].results[slices.Index(g.columns, headings[i])]
		if *place != nil {
			return g, false
		}
		*place = &results[i]
	}
	return g, len(g.rows) > 1 && 2*len(results) >= len(g.rows)*len(g.columns)
}

func (p *page) gridTable(g grid) table {
	t := table{Caption: event.Pairs(g.constant)}
	for _, key := range g.keys {
		t.Columns = append(t.Columns, column{Heading: p.budget.clip(key)})
	}
	for _, heading := range g.columns {
		t.Columns = append(t.Columns, column{Heading: p.budget.clip(heading), Numeric: true})
	}
	for _, r := range g.rows {
		cells := make([]cell, len(t.Columns))
		for i, key := range g.keys {
			if value := r.conditions.Get(key); value != "" {
				cells[i].Text = p.budget.clip(value)
			}
		}
		for i, c := range r.results {
			if c != nil {
				cells[len(g.keys)+i] = p.resultCell(*c)
			}
		}
		t.add(row{Cells: cells})
	}
	return t
}

func include(set []string, member string) []string {
	if slices.Contains(set, member) {
		return set
	}
	return append(set, member)
}
