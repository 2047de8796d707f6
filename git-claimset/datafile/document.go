package datafile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/bulk"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
)

// readDocument reads JSON, YAML or TOML, or the part of it that FILE#KEY names.
func (r *reader) readDocument(f format, data []byte) error {
	document, err := f.parse(data, r.options.Encoding)
	if err != nil {
		return err
	}
	if r.part != "" {
		whole := document
		if document = lookUp(whole, r.part); document == "" {
			return fmt.Errorf("it has no key %q%s", r.part, firstKeys(whole))
		}
	}
	if document.Kind() == canon.KindList {
		return r.addList(document, "item")
	}
	keys, err := (&flattener{allowed: r.allowed}).flatten(document)
	if err != nil {
		return err
	}
	var tables, others canon.Object
	for _, e := range keys {
		if isTable(e.Value) {
			tables = append(tables, e)
		} else {
			others = append(others, e)
		}
	}
	if err := r.addKeys(others, point); err != nil {
		return err
	}
	return r.addMainTable(tables)
}

// lookUp returns the value at a path of keys joined by dots. A key may itself contain dots.
func lookUp(v canon.Value, path string) canon.Value {
	if found := v.Get(path); found != "" {
		return found
	}
	for key, member := range v.Members() {
		if rest, ok := strings.CutPrefix(path, key+"."); ok {
			if found := lookUp(member, rest); found != "" {
				return found
			}
		}
	}
	return ""
}

func firstKeys(v canon.Value) string {
	var keys []string
	for key := range v.Members() {
		if keys = append(keys, quote(key)); len(keys) == 20 {
			break
		}
	}
	if keys == nil {
		return ""
	}
	return "; its keys include " + strings.Join(keys, ", ")
}

// isTable reports whether v is a list of objects with a number in it.
func isTable(v canon.Value) bool {
	isOfObjects := strings.HasPrefix(string(v), "[{") // flatten has removed the white space
	return isOfObjects && holdsNumber(v)
}

func holdsNumber(v canon.Value) bool {
	for item := range v.Items() {
		if holdsNumber(item) {
			return true
		}
	}
	for _, member := range v.Members() {
		if holdsNumber(member) {
			return true
		}
	}
	return v.Kind() != canon.KindList && readCell(v, point).value != ""
}

// addKeys adds a result for each key whose value is a number.
func (r *reader) addKeys(keys canon.Object, mark decimalMark) error {
	conditions := conditionsOf(keys, r.isLabel)
	for _, e := range keys {
		switch cell, confirmed := readCell(e.Value, mark), r.isMeasure(e.Key); {
		case r.isLabel(e.Key):
		case event.Blank(e.Key) && cell.value != "":
			r.remark("%s gives no result: its key is empty", quote(e.Value.String()))
		case cell.kind == numberCell || confirmed && cell.value != "":
			if err := r.reserve(1, int64(len(e.Key)+len(e.Value)+len(conditions))); err != nil {
				return err
			}
			o := event.Observation{Named: event.Named{Variable: e.Key}, Conditions: conditions}
			cell.fill(&o)
			r.Observations = append(r.Observations, o)
		case cell.kind != textCell || confirmed:
			r.remark("%s gives no result: %s", quote(e.Key), cell.whyNoResult(e.Key, e.Value))
		}
	}
	return nil
}

// addMainTable reads the list of objects that is nearest to the top of a
// document, if there is just one. It names those that it leaves out.
func (r *reader) addMainTable(tables canon.Object) error {
	depth := func(e canon.Entry[canon.Value]) int { return strings.Count(e.Key, ".") }
	slices.SortStableFunc(tables, func(a, b canon.Entry[canon.Value]) int { return cmp.Compare(depth(a), depth(b)) })
	if len(tables) == 1 || len(tables) > 1 && depth(tables[0]) < depth(tables[1]) {
		if err := r.addTableBesideKeys(tables[0].Key, tables[0].Value); err != nil {
			return err
		}
		tables = tables[1:]
	}
	for _, e := range tables {
		r.remark("the table %s is left out; add %s to the file's name to read it", quote(e.Key), quote("#"+e.Key))
	}
	return nil
}

// addTableBesideKeys adds a table to the results that the document's other keys
// gave. A column with the name of such a key gets the table's key as a prefix, so
// that a plan which reads "loss" still finds only one result.
func (r *reader) addTableBesideKeys(key string, list canon.Value) error {
	before := len(r.Observations)
	if err := r.addList(list, quote(key)+" item"); err != nil {
		if before == 0 || isOverLimit(err) {
			return err
		}
		r.remark("the table %s is left out: %v", quote(key), err)
	}
	taken := make(map[string]bool, before)
	for _, o := range r.Observations[:before] {
		taken[o.Variable] = true
	}
	for i := before; i < len(r.Observations); i++ {
		if o := &r.Observations[i]; taken[o.Variable] {
			if err := r.reserve(0, int64(len(key))); err != nil {
				return err
			}
			o.Variable = key + "." + o.Variable
		}
	}
	return nil
}

// addList reads a list of objects as rows, unless it has the form of a results file.
func (r *reader) addList(list canon.Value, noun string) error {
	if ignored, ok := asResultsFile(list); ok {
		before := len(r.Observations)
		for _, key := range ignored {
			r.remark(`the key %s is not recorded; to make it a condition, put it under "conditions"`, quote(key))
		}
		if err := r.addEntries(bulk.Bytes(string(list))); err != nil {
			return err
		}
		return r.reserve(len(r.Observations)-before, int64(len(list)))
	}
	return r.addObjects(list, noun)
}

// addObjects reads a list of objects as rows.
func (r *reader) addObjects(list canon.Value, noun string) error {
	s, f := &rowSet{noun: noun}, &flattener{allowed: r.allowed}
	for item := range list.Items() {
		if len(s.rows) == maxRows {
			return errTooManyRows
		}
		cells, err := f.flatten(item)
		if err != nil {
			return fmt.Errorf("%s %d: %w", noun, len(s.rows)+1, err)
		}
		s.rows = append(s.rows, row{len(s.rows) + 1, cells})
	}
	return r.addRows(s)
}

// asResultsFile reports whether list has the form of $CLAIMSET_RESULTS, and
// returns the keys that this form ignores. A list that has such keys, and none that
// only a results file has (such as "conditions"), is read as a table instead.
func asResultsFile(list canon.Value) (ignored []string, ok bool) {
	first, particular := true, false
	for item := range list.Items() {
		if first && (item.Get("variable") == "" || item.Get("value") == "") {
			return nil, false
		}
		first = false
		for key := range item.Members() {
			switch key {
			case "variable", "value", "unit", "_row": // R's jsonlite adds the last
			case "quantity", "conditions", "interval", "uncertainty", "statistic", "approximate":
				particular = true
			default:
				if len(ignored) < 20 && !slices.Contains(ignored, key) {
					ignored = append(ignored, key)
				}
			}
		}
	}
	return ignored, !first && (particular || len(ignored) == 0)
}

func (r *reader) readJSONLines(data []byte) error {
	text, err := decodeText(data, r.options.Encoding)
	if err != nil {
		return err
	}
	s, f, number := &rowSet{noun: "line"}, &flattener{allowed: r.allowed}, 0
	for line := range strings.Lines(text) {
		if number++; number <= r.options.AfterLine || strings.TrimSpace(line) == "" {
			continue
		}
		if len(s.rows) == maxRows {
			return errTooManyRows
		}
		var cells canon.Object
		v, err := parseJSON(line, r.allowed)
		if err == nil {
			cells, err = f.flatten(v)
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
		s.rows = append(s.rows, row{number, cells})
	}
	return r.addRows(s)
}
