// Package evidence handles the results in a claimset's evidence. It arranges
// them in tables, checks that they are well formed, and finds the values of a
// test's quantities in them as a reader of the claimset would.
//
// "Rule n" in this package is a rule of the claimset specification.
package evidence

import (
	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/report"
)

// Conditions that have a special meaning in a claimset.
const (
	// RunKey says which of the evidence's runs a result comes from.
	RunKey = "run"
	// StatisticKey names the statistic that a result reports.
	StatisticKey = "statistic"
)

// Observations are the part of evidence that a test's quantities bind in.
type Observations struct {
	LabRuns []event.ID `json:"lab_runs"`
	Results []Result   `json:"results,omitempty"`
	Tables  []Table    `json:"tables,omitempty"`
}

// A Result is an observation that stands outside any table.
type Result struct {
	ID string `json:"id"`
	event.Observation
	Ext canon.Object `json:"ext,omitempty"`
}

// A Table holds observations as cells, each under the conditions of its table,
// row and column together.
type Table struct {
	ID          string            `json:"id"`
	Description string            `json:"description"`
	Conditions  canon.Object      `json:"conditions,omitempty"`
	RowLabels   []string          `json:"row_labels"`
	Columns     []Column          `json:"columns"`
	Units       []report.Optional `json:"units,omitempty"`
	Artefact    string            `json:"artefact,omitempty"`
	Rows        []Row             `json:"rows"`
}

// A Row has one label for each of its table's RowLabels, and one value or null
// for each column.
type Row struct {
	ID     string        `json:"id"`
	Label  []canon.Value `json:"label"`
	Values []canon.Value `json:"values"`
}

// A Column is written as its variable alone, if it has nothing else.
type Column struct {
	Variable   string       `json:"variable"`
	Conditions canon.Object `json:"conditions,omitempty"`
	Statistic  canon.Value  `json:"statistic,omitempty"`
}

type columnObject Column

// AppendJSON implements canon.Marshaler.
func (c Column) AppendJSON(dst []byte) []byte {
	if len(c.Conditions) == 0 && c.Statistic == "" {
		return append(dst, canon.Marshal(c.Variable)...)
	}
	return append(dst, canon.Marshal(columnObject(c))...)
}

// DecodeJSON implements canon.Unmarshaler.
func (c *Column) DecodeJSON(v canon.Value) error {
	if variable, ok := v.Text(); ok {
		*c = Column{Variable: variable}
		return nil
	}
	return canon.Unmarshal(v, (*columnObject)(c))
}
