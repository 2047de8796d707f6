package report

import (
	"claimset/git-claimset/internal/convention"
	"claimset/git-claimset/internal/plot"
	"claimset/git-claimset/internal/runtable"
	"claimset/git-claimset/internal/runview"
	"claimset/git-claimset/record"
)

// These names let the commands reach the internal packages runtable, runview and plot.
type (
	// A RunQuery selects, orders and groups runs.
	RunQuery = runtable.Query
	// A RunSelection is the table of runs that answers a query.
	RunSelection = runtable.Selection
	// A RunColumn is a fact, a parameter or a result in a table of runs.
	RunColumn = runtable.Column
	// A RunGroup holds the rows that agree in some columns.
	RunGroup = runtable.Group
	// A RunViewer reads the curves of runs, and describes and compares runs.
	RunViewer = runview.Viewer
	// A RunDetail is one run or cell, in words.
	RunDetail = runview.Detail
	// A RunDiff is what differs between two runs or cells.
	RunDiff = runview.Diff
	// A RunChange is one named value that differs between two runs.
	RunChange = runview.Change
	// A RunNameError reports a name that matches no column, or several.
	RunNameError = runtable.NameError
	// A Measure says which values of a variable are better, and gives its other names.
	Measure = convention.Measure
	// A Direction is "lower" or "higher".
	Direction = convention.Direction
	// A Chart overlays curves, as text or as SVG.
	Chart = plot.Chart
	// A ChartLine is one curve of a chart.
	ChartLine = plot.Line
)

// SelectRuns answers a query about the runs of r. An error is a mistake in the query.
func SelectRuns(r *record.Record, q RunQuery) (*RunSelection, error) { return runtable.Select(r, q) }
