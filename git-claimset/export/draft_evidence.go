package export

import (
	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/report"
)

// Evidence is the runs behind one claim.
type Evidence struct {
	ID               string       `json:"id"`
	Profile          string       `json:"profile"`
	Design           string       `json:"design,omitempty"`
	AnalyticApproach string       `json:"analytic_approach,omitempty"`
	DataSources      []string     `json:"data_sources,omitempty"`
	Cases            *int         `json:"n_participants_or_cases,omitempty"`
	Description      string       `json:"description"`
	Availability     Availability `json:"availability"`
	Observations
	Artefacts []string            `json:"artefacts,omitempty"`
	Setup     canon.Map[[]string] `json:"setup,omitempty"`
	Execution Execution           `json:"execution,omitempty"`
}

// Observations are the part of evidence that a test's quantities bind in.
type Observations struct {
	LabRuns []event.ID `json:"lab_runs"`
	Results []Result   `json:"results,omitempty"`
	Tables  []Table    `json:"tables,omitempty"`
}

// Availability says who can get at something.
type Availability struct {
	Level       string     `json:"level"`
	Reason      string     `json:"reason,omitempty"`
	ContentHash canon.Hash `json:"content_hash,omitempty"`
}

var public = Availability{Level: "public"}

// Execution says what the runs ran on.
type Execution struct {
	CodeVersion string      `json:"code_version,omitempty"`
	Software    canon.Value `json:"software,omitempty"`
	Notes       string      `json:"notes,omitempty"`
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
