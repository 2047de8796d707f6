package runtable

import (
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
)

// rowJSON is the shape of a row that scripts rely on.
type rowJSON struct {
	Run        event.ID     `json:"run"`
	Cell       int          `json:"cell,omitempty"`
	Name       canon.Value  `json:"name,omitempty"`
	Status     string       `json:"status"`
	Label      event.Label  `json:"label"`
	Plan       event.ID     `json:"plan,omitempty"`
	Started    event.Time   `json:"started"`
	Duration   canon.Value  `json:"duration,omitempty"`
	By         event.ID     `json:"by"`
	Commit     string       `json:"commit,omitempty"`
	Dirty      bool         `json:"dirty"`
	Command    []string     `json:"command"`
	Parameters canon.Object `json:"parameters"`
	Results    canon.Object `json:"results"`
}

type groupJSON struct {
	Group   canon.Object           `json:"group"`
	Runs    []string               `json:"runs"`
	Results canon.Map[summaryJSON] `json:"results"`
}

type summaryJSON struct {
	Mean float64  `json:"mean"`
	SD   *float64 `json:"sd"` // null for a single value
	N    int      `json:"n"`
}

// AppendJSON writes a list of the rows, or of the groups. A row has all its
// parameters and results, unless the query named columns.
func (s *Selection) AppendJSON(dst []byte) []byte {
	columns := s.Columns
	if s.chosen {
		columns = s.Shown
	}
	if len(s.GroupedBy) > 0 {
		return append(dst, canon.Marshal(s.groupsJSON(columns))...)
	}
	position := map[*Column]int{}
	for i, c := range columns {
		position[c] = i
	}
	rows := make([]rowJSON, len(s.Rows))
	for i, r := range s.Rows {
		row := rowJSON{
			Run: r.Event.ID, Cell: r.Cell, Name: r.Value(NameColumn), Status: r.Status(), Label: r.Run.Label, Plan: r.Run.Plan,
			Started: r.Run.StartedAt, Duration: r.Value(SecondsColumn), By: r.Event.By,
			Commit: r.Run.CodeVersion, Dirty: r.Run.IsDirty(), Command: r.Command,
		}
		var own []int
		for c := range r.values {
			if at, shown := position[c]; shown {
				own = append(own, at)
			}
		}
		slices.Sort(own)
		for _, at := range own {
			entry := canon.Entry[canon.Value]{Key: columns[at].Name, Value: r.values[columns[at]]}
			if columns[at].Kind == Parameter {
				row.Parameters = append(row.Parameters, entry)
			} else {
				row.Results = append(row.Results, entry)
			}
		}
		rows[i] = row
	}
	return append(dst, canon.Marshal(rows)...)
}

func (s *Selection) groupsJSON(columns []*Column) []groupJSON {
	groups := make([]groupJSON, len(s.Groups))
	for i, g := range s.Groups {
		for j, c := range s.GroupedBy {
			if g.Key[j] != "" {
				groups[i].Group.Set(c.Name, g.Key[j])
			}
		}
		for _, row := range g.Rows {
			groups[i].Runs = append(groups[i].Runs, row.ID())
		}
		for _, c := range columns {
			if summary := g.Summary(c); c.IsResult() && summary.N > 0 {
				one := summaryJSON{Mean: summary.Mean, N: summary.N}
				if summary.N > 1 {
					one.SD = &summary.SD
				}
				groups[i].Results = append(groups[i].Results, canon.Entry[summaryJSON]{Key: c.Name, Value: one})
			}
		}
	}
	return groups
}
