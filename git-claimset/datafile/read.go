package datafile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/results"
)

// Options say how a file is read.
type Options struct {
	// Labels name the columns or keys that are conditions even if they hold numbers.
	Labels []string
	// AfterLine leaves out the rows of a table that begin on or before this line.
	AfterLine int
}

// Numbers holds the results that were read from a file.
type Numbers struct {
	Observations []event.Observation
	// Remarks name the values that were left out but may have been meant as results.
	Remarks []string
}

// A row is one line of a table, or one item of a list of objects.
type row struct {
	number  int // of the line or item, from 1
	cells   canon.Object
	skipped string // why the row is not data, such as "a total"
}

// IsTable reports whether a file of this name is read line by line.
func IsTable(name string) bool { return formatOf(name).rows != nil }

// Read reads the numbers in a file. The extension of name selects the format.
func Read(name string, data []byte, o Options) (*Numbers, error) {
	if err := CheckName(name); err != nil {
		return nil, err
	}
	f, n := formatOf(name), new(Numbers)
	text, err := f.text(data)
	if err != nil {
		return nil, err
	}
	if f.rows != nil {
		var rows []row
		if rows, err = f.rows(text, o.Labels); err == nil {
			err = n.addRows("line", slices.DeleteFunc(rows, func(r row) bool { return r.number <= o.AfterLine }), o.Labels)
		}
	} else {
		var document canon.Value
		if document, err = f.document(text); err == nil {
			err = n.addDocument(document, o.Labels)
		}
	}
	switch {
	case err != nil:
		return nil, err
	case len(n.Observations) > results.MaxEntries:
		return nil, errTooMany
	case len(n.Observations) == 0:
		return nil, errors.New(strings.Join(append([]string{"it holds no numbers"}, n.Remarks[:min(len(n.Remarks), 3)]...), "; "))
	}
	return n, nil
}

var errTooMany = fmt.Errorf("it has more than the limit of %d numbers", results.MaxEntries)

// Entries reads a file in the form of $CLAIMSET_RESULTS.
func Entries(data []byte) (*Numbers, error) {
	n := new(Numbers)
	return n, n.addEntries(data)
}

func (n *Numbers) addEntries(data []byte) error {
	entries, err := results.Parse(data)
	for _, e := range entries {
		if e.Problem == "" {
			n.Observations = append(n.Observations, e.Observation)
		} else {
			n.remark("entry %d gives no result: %s", e.Index, e.Problem)
		}
	}
	return err
}

func (n *Numbers) remark(format string, args ...any) {
	n.Remarks = append(n.Remarks, fmt.Sprintf(format, args...))
}

func (n *Numbers) add(variable string, value canon.Value, conditions canon.Value) {
	n.Observations = append(n.Observations, event.Observation{Named: event.Named{Variable: variable}, Value: value, Conditions: conditions})
}

func (n *Numbers) addDocument(document canon.Value, labels []string) error {
	if document.Kind() == canon.KindList {
		return n.addList(document, labels)
	}
	keys, err := flatten(document)
	if err != nil {
		return err
	}
	isLabel := func(key string) bool { return slices.Contains(labels, key) }
	conditions := conditionsOf(keys, isLabel)
	for _, e := range keys {
		value := results.Unwrap(e.Value)
		_, finite := value.Float()
		switch {
		case isLabel(e.Key):
		case finite:
			n.add(e.Key, value, conditions)
		case value.Kind() == canon.KindList:
			n.remark("%q gives no result: it is a list", e.Key)
		case value.Kind() == canon.KindNumber || isMissing(value):
			n.remark("%q gives no result: it is %s", e.Key, string(value))
		case looksNumeric(value.String()):
			n.remark("%q gives no result: %s is text, not a number", e.Key, string(value))
		}
	}
	return nil
}

// addList reads a list of objects as rows, unless it has the form of a results file.
func (n *Numbers) addList(list canon.Value, labels []string) error {
	var rows []row
	for item := range list.Items() {
		if len(rows) == 0 && item.Get("variable") != "" && item.Get("value") != "" {
			return n.addEntries([]byte(list))
		}
		cells, err := flatten(item)
		if err != nil {
			return fmt.Errorf("item %d: %w", len(rows)+1, err)
		}
		rows = append(rows, row{number: len(rows) + 1, cells: cells})
	}
	return n.addRows("item", rows, labels)
}

func jsonLines(text string, _ []string) (rows []row, err error) {
	number := 0
	for line := range strings.Lines(text) {
		if number++; strings.TrimSpace(line) == "" {
			continue
		}
		r := row{number: number}
		v, err := parseJSON(line)
		if err == nil {
			r.cells, err = flatten(v)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
		if rows = append(rows, r); len(rows) > results.MaxEntries {
			return nil, errTooMany
		}
	}
	return rows, nil
}

// addRows makes the numeric columns variables, and the others conditions.
func (n *Numbers) addRows(noun string, rows []row, labels []string) error {
	numeric, textual := map[string]bool{}, map[string]bool{}
	for _, r := range rows {
		for _, cell := range r.cells {
			switch kind := cell.Value.Kind(); {
			case slices.Contains(labels, cell.Key):
				textual[cell.Key] = true
			case kind == canon.KindNumber:
				numeric[cell.Key] = true
			case kind != canon.KindList && !isMissing(cell.Value):
				textual[cell.Key] = true
			}
		}
	}
	isCondition := func(column string) bool { return textual[column] && !numeric[column] }
	for _, r := range rows {
		if r.skipped != "" {
			n.remark("%s %d is left out, as %s", noun, r.number, r.skipped)
		}
		conditions := conditionsOf(r.cells, isCondition)
		for _, cell := range r.cells {
			_, finite := cell.Value.Float()
			switch kind := cell.Value.Kind(); {
			case isCondition(cell.Key):
			case finite:
				n.add(cell.Key, cell.Value, conditions)
			case kind == canon.KindList:
				n.remark("%s %d: %q gives no result: it is a list", noun, r.number, cell.Key)
			case kind == canon.KindNumber || isMissing(cell.Value):
				n.remark("%s %d: %q gives no result: it is %s", noun, r.number, cell.Key, cell.Value)
			default:
				return fmt.Errorf("%s %d has %.40q in the column %q, which otherwise holds numbers; correct it, or make the column a condition with --label",
					noun, r.number, cell.Value.String(), cell.Key)
			}
		}
	}
	return nil
}

func conditionsOf(cells canon.Object, isCondition func(key string) bool) canon.Value {
	var conditions canon.Object
	for _, cell := range cells {
		if cell.Value = results.Unwrap(cell.Value); isCondition(cell.Key) && !cell.Value.IsNull() {
			conditions = append(conditions, cell)
		}
	}
	if len(conditions) == 0 {
		return ""
	}
	return canon.Marshal(conditions)
}

// isMissing reports whether v is how a program or a spreadsheet says "no number".
func isMissing(v canon.Value) bool {
	switch text := v.String(); strings.ToLower(text) {
	case "", "null", "na", "n/a", "nan", "-nan", "inf", "-inf", "infinity", "-infinity", "-", "–", "—", "#n/a", "#div/0!", "#value!", "#num!", "#ref!":
		return true
	default:
		return text == "None"
	}
}
