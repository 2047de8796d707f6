package export

import (
	"claimset/git-claimset/canon"
	"claimset/git-claimset/internal/evidence"
)

// Evidence describes the runs behind one claim.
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

// The types that hold the results of a piece of evidence.
type (
	// Observations holds the evidence's runs (LabRuns), Results and Tables.
	Observations = evidence.Observations
	// A Result is an observation, with an ID, that is not in a table.
	Result = evidence.Result
	// A Table holds observations as the cells of its Rows and Columns.
	Table = evidence.Table
	// A Row has an ID, a Label and one of its Values for each column.
	Row = evidence.Row
	// A Column has a Variable, and may have Conditions and a Statistic.
	Column = evidence.Column
)
