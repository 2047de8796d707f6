package export_test

import (
	"encoding/json"
	"maps"
	"reflect"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
)

// A reader knows a claimset only as JSON. It shares with the package nothing
// but the evaluation of expressions, so it is an independent judge of binding.
type reader struct {
	Claims   []readClaim
	Evidence []readEvidence
}

type readClaim struct {
	Hypothesis struct {
		LabEvent string `json:"lab_event"`
		Outcome  string
	}
	Support []struct{ Evidence string }
	Test    *struct {
		Parameters map[string]any
		Quantities map[string]struct {
			readObservation
			Field string
			Run   int
		}
		Supported    string
		NotSupported string `json:"not_supported"`
		LabPlan      string `json:"lab_plan"`
	}
}

type readObservation struct {
	Variable   string
	Conditions map[string]any
	Statistic  any
	Value      any
	Interval   map[string]any
}

type readEvidence struct {
	ID      string
	LabRuns []string `json:"lab_runs"`
	Results []readObservation
	Tables  []struct {
		Conditions map[string]any
		RowLabels  []string `json:"row_labels"`
		Columns    []json.RawMessage
		Rows       []struct{ Label, Values []any }
	}
}

func read(draft []byte) (r reader) {
	must(json.Unmarshal(draft, &r))
	return r
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func (e readEvidence) observations() []readObservation {
	all := e.Results
	for _, table := range e.Tables {
		for _, row := range table.Rows {
			for j, column := range table.Columns {
				cell := readObservation{Value: row.Values[j], Conditions: map[string]any{}}
				if json.Unmarshal(column, &cell.Variable) != nil {
					must(json.Unmarshal(column, &cell))
				}
				maps.Copy(cell.Conditions, table.Conditions)
				for k, key := range table.RowLabels {
					cell.Conditions[key] = row.Label[k]
				}
				if cell.Value != nil {
					all = append(all, cell)
				}
			}
		}
	}
	return all
}

// decide returns the outcome of a claim's test, and the values that it read.
func (r reader) decide(c readClaim) (outcome string, bound map[string]float64) {
	var evidence readEvidence
	for _, e := range r.Evidence {
		if e.ID == c.Support[0].Evidence {
			evidence = e
		}
	}
	bound = map[string]float64{}
	for name, q := range c.Test.Quantities {
		var found []any
		for _, o := range evidence.observations() {
			run, hasRun := o.Conditions["run"]
			matches := o.Variable == q.Variable && (q.Statistic == nil || reflect.DeepEqual(o.Statistic, q.Statistic)) &&
				(q.Run == 0 || !hasRun || run == evidence.LabRuns[q.Run-1])
			for key, value := range q.Conditions {
				matches = matches && reflect.DeepEqual(o.Conditions[key], value)
			}
			if end, ofInterval := strings.CutPrefix(q.Field, "interval."); matches && ofInterval {
				found = append(found, o.Interval[end])
			} else if matches {
				found = append(found, o.Value)
			}
		}
		if len(found) == 1 && found[0] != nil {
			bound[name] = found[0].(float64)
		}
	}
	if len(bound) < len(c.Test.Quantities) {
		return "inconclusive", bound
	}
	var values canon.Object
	for name, value := range bound {
		values.Set(name, canon.Float(value))
	}
	for name, value := range c.Test.Parameters {
		if number, ok := value.(float64); ok {
			values.Set(name, canon.Float(number))
		}
	}
	var held [2]bool
	for i, rule := range []string{c.Test.Supported, c.Test.NotSupported} {
		e, err := decision.ParseExpr(rule)
		must(err)
		if held[i], err = e.Holds(values); err != nil {
			return "inconclusive", bound
		}
	}
	switch held {
	case [2]bool{true, false}:
		return "supported", bound
	case [2]bool{false, true}:
		return "not_supported", bound
	}
	return "inconclusive", bound
}
