package page

import (
	"cmp"
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/runtable"
	"claimset/git-claimset/prose"
)

// An exploration is one table of the exploratory runs: what varies among them, and
// what came out.
type exploration struct {
	Runs   int
	Table  table
	Hidden []string // the columns that have no room
	// Undirected is set if no term says which way some result is better.
	Undirected bool
	Curves     curves
}

// exploration returns the table of the runs, best first if the record says what is best.
func (p *page) exploration(runs []*event.Event) *exploration {
	t := runtable.Of(p.Record, runs)
	s := &runtable.Selection{Table: t, Shown: t.DefaultColumns()}
	x := &exploration{Runs: len(runs)}
	// Results that only a few runs have come last, and so are the first to be left out.
	filled := map[*runtable.Column]int{}
	for _, c := range s.Shown {
		for _, row := range t.Rows {
			if row.Value(c) != "" {
				filled[c]++
			}
		}
	}
	slices.SortStableFunc(s.Shown, func(a, b *runtable.Column) int {
		if a.Kind != b.Kind || a.Kind == runtable.Fact {
			return cmp.Compare(columnOrder(a), columnOrder(b))
		}
		return cmp.Compare(filled[b], filled[a])
	})
	if i := slices.IndexFunc(s.Shown, func(c *runtable.Column) bool { return c.Better != "" }); i >= 0 {
		s.SortedBy = s.Shown[i]
		t = t.Sorted(s.SortedBy)
	} else {
		slices.Reverse(t.Rows)
	}
	var columns []*runtable.Column
	kept := first(s.Priority(), maxColumns).Items
	for i, c := range s.Shown {
		if !slices.Contains(kept, i) {
			x.Hidden = append(x.Hidden, c.Name)
			continue
		}
		columns, x.Undirected = append(columns, c), x.Undirected || c.IsResult() && c.Better == ""
	}
	x.Hidden = prose.Abridge(x.Hidden)

	marks := marksOf(t, columns)
	var rows []*runtable.Row
	for i, row := range t.Rows {
		if i < p.budget.items() || slices.ContainsFunc(columns, func(c *runtable.Column) bool { return marks[place{row, c}] != "" }) {
			rows = append(rows, row)
		}
	}
	x.Table = p.runTable(rows, columns, marks)
	x.Table.More, x.Table.Caption = len(t.Rows)-len(rows), "The latest first"
	if s.SortedBy != nil {
		x.Table.Caption = "The best " + s.SortedBy.Name + " first"
	}
	// A run that has no room for its details is found by its row.
	for i, row := range rows {
		x.Table.Rows[i].Cells[0].Anchor = string(p.anchor(row.Event.ID))
	}
	x.Curves = p.curves(t)
	return x
}

// columnOrder puts facts first, then parameters, results and the command.
func columnOrder(c *runtable.Column) int {
	if c == runtable.CommandColumn {
		return 3
	}
	return slices.Index([]runtable.Kind{runtable.Fact, runtable.Parameter, runtable.Result}, c.Kind)
}

// A place is where a row and a column meet.
type place struct {
	row    *runtable.Row
	column *runtable.Column
}

// marksOf marks the best value of each result. Where no term says which way is
// better, it marks both ends, since calling the highest loss the best would mislead.
func marksOf(t *runtable.Table, columns []*runtable.Column) map[place]string {
	marks := map[place]string{}
	for _, c := range columns {
		if !c.IsResult() {
			continue
		}
		switch best, worst := t.Extremes(c); {
		case best == worst:
		case c.Better != "":
			marks[place{best, c}] = "best"
		default:
			marks[place{best, c}], marks[place{worst, c}] = "highest", "lowest"
		}
	}
	return marks
}

// runTable lays out some rows of a table of runs.
func (p *page) runTable(rows []*runtable.Row, columns []*runtable.Column, marks map[place]string) (t table) {
	const longest = 120 // characters
	for _, c := range columns {
		t.Columns = append(t.Columns, column{Heading: prose.Brief(c.Heading(), longest), Numeric: c.IsResult()})
	}
	for _, r := range rows {
		cells := make([]cell, len(columns))
		for i, c := range columns {
			if cells[i] = (cell{Text: c.Format(r.Value(c)), Mark: marks[place{r, c}]}); len(cells[i].Text) > longest {
				cells[i].Text = prose.Brief(cells[i].Text, longest)
			}
			if c == runtable.RunColumn {
				cells[i].Link = p.href(r.Event.ID)
			}
		}
		t.add(row{Faded: r.Retracted || r.Run.ExitStatus != event.Success, Cells: cells})
	}
	return t
}
