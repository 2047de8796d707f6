package page

import (
	"cmp"

	"claimset/git-claimset/event"
	"claimset/git-claimset/report"
)

// An outlineRow is a question, a hypothesis or a tracked event in the tree of questions.
type outlineRow struct {
	*event.Event
	Depth     int
	Badge     badge // empty unless it is a hypothesis
	Relations []string
}

// outline returns the tree of questions. Without links it would only repeat the
// answer, and is empty.
func (p *page) outline() list[outlineRow] {
	const maxDepth = 8 // deeper rows would leave no room for their text
	r, o := p.Record, report.OutlineOf(p.Record)
	var rows []outlineRow
	if len(o.Links) > 0 {
		for depth, b := range o.All() {
			rows = append(rows, outlineRow{Event: r.Get(b.Question), Depth: min(depth, maxDepth), Relations: o.Relations(b.Question)})
			for _, h := range b.Hypotheses {
				if shown := p.hypotheses[r.Root(h)]; shown != nil {
					rows = append(rows, outlineRow{cmp.Or(shown.Tested, shown.Event), min(depth, maxDepth) + 1, shown.Badge, o.Relations(h)})
				}
			}
		}
	}
	for _, l := range o.OtherLinks() {
		rows = append(rows, outlineRow{Event: r.Get(l.From), Relations: []string{"tracked in " + l.URL}})
	}
	return first(rows, 2*p.budget.items())
}
