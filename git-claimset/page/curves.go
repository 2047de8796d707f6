package page

import (
	"html/template"
	"slices"

	"claimset/git-claimset/internal/plot"
	"claimset/git-claimset/internal/runtable"
	"claimset/git-claimset/internal/runview"
	"claimset/git-claimset/prose"
)

// curves are charts, with what their reader should know about them.
type curves struct {
	Charts  []template.HTML
	Remarks []string
}

// curves overlays the curves of a table's first rows.
func (p *page) curves(t *runtable.Table) (c curves) {
	viewer := runview.Viewer{Record: p.Record, Files: p.outputs}
	all := viewer.Charts(t)
	// Two points, such as the two values of a swept setting, are better read in a table.
	charts := slices.DeleteFunc(slices.Clone(all), func(chart plot.Chart) bool {
		return !slices.ContainsFunc(chart.Lines, func(l plot.Line) bool { return len(l.Points) > 2 })
	})
	if len(charts) == 0 && len(all) > 0 {
		return c
	}
	for _, chart := range charts {
		svg := chart.SVG()
		if !p.spend(int64(len(svg))) {
			viewer.Remarks = append(viewer.Remarks, "the page has no room for the curves of "+chart.Y)
			continue
		}
		c.Charts = append(c.Charts, template.HTML(svg)) // package plot escapes the labels
	}
	if p.Files != nil { // otherwise they would only say that no file was read
		c.Remarks = prose.Abridge(viewer.Remarks)
	}
	return c
}
