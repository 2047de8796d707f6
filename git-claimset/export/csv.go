package export

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/prose"
)

var resultsColumns = []DataColumn{
	{Name: "lab_result", Dimension: "result ID"},
	{Name: "run", Dimension: "run ID"},
	{Name: "quantity", Dimension: "variable"},
	{Name: "conditions", Dimension: "conditions"},
	{Name: "value", Variable: "recorded value"},
}

// resultsArtefact returns the ID that the results file will get, and marks the
// file as needed. The ID holds because no other artefact is added before the file.
func (b *builder) resultsArtefact() string {
	b.resultsFile = nextID("A", b.Draft.Artefacts)
	return b.resultsFile
}

// addResultsFile adds the CSV of every result at full precision, if evidence names it.
func (b *builder) addResultsFile() {
	if b.resultsFile == "" {
		return
	}
	rows := [][]string{nil}
	for _, column := range resultsColumns {
		rows[0] = append(rows[0], column.Name)
	}
	runs := b.record.All(event.TypeRun)
	results, _ := b.record.Candidates(runs)
	for _, c := range results {
		conditions := "{}"
		if !c.Conditions.IsNull() {
			conditions = c.Conditions.Sorted()
		}
		rows = append(rows, []string{prose.SpreadsheetText(string(c.ID)), prose.SpreadsheetText(string(runs[c.Run-1].ID)), prose.SpreadsheetText(c.Name()), prose.SpreadsheetText(conditions), c.Value.Sorted()})
	}
	var text bytes.Buffer
	_ = csv.NewWriter(&text).WriteAll(rows) // a buffer cannot fail
	file := "files/" + cmp.Or(Stem(b.File), "claimset") + ".results.csv"
	b.Files.Set(file, text.Bytes())
	b.addArtefact(Artefact{
		Kind: "data", URI: file, Availability: public, Version: canon.Sum(text.Bytes()), Columns: resultsColumns,
		Description: fmt.Sprintf("The record's %s at full precision. Text that a spreadsheet would run as a formula has an apostrophe put before it.",
			prose.Count(len(results), "result")),
	})
}
