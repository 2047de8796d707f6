// Package results reads the numbers that a run wrote (§5.10.1).
package results

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"claimset/git-claimset/bulk"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/limit"
)

const (
	// FileName is the file in which a run reports its results.
	FileName = "results.json"
	// MaxEntries is the most results that one run may report.
	MaxEntries = 1_000_000
	// MaxFileSize is the largest results file that is read, in bytes.
	MaxFileSize = limit.Ceiling
	// maxEntrySize leaves room for the header within a line of the log.
	maxEntrySize = event.MaxLine - 4096

	expectedForm = `one list such as [{"variable": "loss", "value": 0.31}]`
)

// An Entry is one item of a results file.
type Entry struct {
	Index int // from 0
	// Observation is the entry as it is recorded.
	event.Observation
	// AsWritten is the entry before R's one-element lists were unwrapped.
	AsWritten event.Observation
	// Problem says why the entry gives no result, or is "".
	Problem string
}

// Text returns the text of a file that may begin with a byte-order mark.
func Text(data []byte) (string, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return bulk.Text(text), err
}

// ParseJSON parses a JSON file that may begin with a byte-order mark.
func ParseJSON(data []byte) (canon.Value, error) {
	text, err := Text(data)
	if err != nil {
		return "", err
	}
	return canon.Parse(text)
}

// Parse reads a results file: a list of entries, or one entry alone. An
// invalid entry has its Problem set, and does not affect the others.
func Parse(data []byte) ([]Entry, error) {
	items, err := splitEntries(data)
	if err != nil {
		return nil, err
	}
	entries := make([]Entry, len(items))
	event.InParallel(len(items), func(i int) { entries[i] = readEntry(i, items[i]) })
	return entries, nil
}

// ParseSeq is like Parse, but holds only a few entries in memory at a time. A
// million entries take 300 MB, however small the compressed file is.
func ParseSeq(data []byte) (iter.Seq[Entry], error) {
	items, err := splitEntries(data)
	if err != nil {
		return nil, err
	}
	return func(yield func(Entry) bool) {
		batch := make([]Entry, min(len(items), 1<<14))
		for first := 0; first < len(items); first += len(batch) {
			batch = batch[:min(len(batch), len(items)-first)]
			event.InParallel(len(batch), func(i int) { batch[i] = readEntry(first+i, items[first+i]) })
			for _, entry := range batch {
				if !yield(entry) {
					return
				}
			}
		}
	}, nil
}

func splitEntries(data []byte) (items []canon.Value, err error) {
	v, err := ParseJSON(data)
	switch {
	case err != nil:
		return nil, fmt.Errorf("it is not JSON: %w; it must be %s", err, expectedForm)
	case v.Get("value") != "":
		return []canon.Value{v}, nil
	case v.Kind() != canon.KindList:
		return nil, errors.New("it must be " + expectedForm)
	}
	for item := range v.Items() {
		if items = append(items, item); len(items) > MaxEntries {
			return nil, fmt.Errorf("it has more than the limit of %d entries", MaxEntries)
		}
	}
	return items, nil
}

func readEntry(index int, v canon.Value) Entry {
	e := Entry{Index: index}
	if v.Kind() != canon.KindObject {
		e.Problem = "it is not an object"
		return e
	}
	// A number can be five times as long when it is recorded, as 1e15 is.
	if len(v) > maxEntrySize || len(v) > maxEntrySize/5 && len(v.Compact()) > maxEntrySize {
		e.Problem = fmt.Sprintf("it is longer than the limit of %d MB", event.MaxLine>>20)
		return e
	}
	var variable, quantity canon.Value
	raw := &e.AsWritten
	fields := map[string]*canon.Value{
		"variable": &variable, "quantity": &quantity, "value": &raw.Value, "unit": &raw.Unit, "interval": &raw.Interval,
		"uncertainty": &raw.Uncertainty, "statistic": &raw.Statistic, "approximate": &raw.Approximate, "conditions": &raw.Conditions,
	}
	for key, member := range v.Members() {
		if field := fields[key]; field != nil && member != canon.Null {
			*field = member
		}
	}
	if variable == "" {
		variable = quantity
	}
	raw.Variable, _ = variable.Text()
	e.Observation = event.Observation{
		Value: Unwrap(raw.Value), Unit: Unwrap(raw.Unit), Interval: unwrapMembers(raw.Interval), Uncertainty: unwrapComponents(raw.Uncertainty),
		Statistic: Unwrap(raw.Statistic), Approximate: Unwrap(raw.Approximate), Conditions: unwrapMembers(raw.Conditions),
	}
	e.Variable, _ = Unwrap(variable).Text()
	if e.Problem = Problem(&e.Observation); e.Problem == "" && !v.Finite() {
		e.Problem = "it holds NaN or an infinite number"
	}
	return e
}

// Unwrap returns the element of a one-element list, which is how R's jsonlite
// writes a scalar. It returns any other value unchanged.
func Unwrap(v canon.Value) canon.Value {
	if v.Kind() == canon.KindList {
		if items := slices.Collect(v.Items()); len(items) == 1 {
			return items[0]
		}
	}
	return v
}

func unwrapMembers(v canon.Value) canon.Value {
	for _, member := range v.Members() {
		if Unwrap(member) == member {
			continue
		}
		members := v.Object()
		for i := range members {
			members[i].Value = Unwrap(members[i].Value)
		}
		return canon.Marshal(members)
	}
	return v
}

func unwrapComponents(v canon.Value) canon.Value {
	if v.Kind() != canon.KindList {
		return v
	}
	components := slices.Collect(v.Items())
	for i := range components {
		components[i] = unwrapMembers(components[i])
	}
	return canon.Marshal(components)
}

// Problem says why an observation cannot be a result, or returns "".
func Problem(o *event.Observation) string {
	_, finite := o.Value.Float()
	switch {
	case event.Blank(o.Name()):
		return `it has no "variable" that is text`
	case o.Value == "":
		return `it has no "value"`
	case !finite && len(o.Value) <= 30:
		return fmt.Sprintf("its value %s is not a finite number", string(o.Value.Compact()))
	case !finite:
		return "its value is not a finite number"
	}
	return UncertaintyProblem(o.Uncertainty)
}

// UncertaintyProblem says why an uncertainty is not well formed, or returns "".
func UncertaintyProblem(v canon.Value) string {
	if v.IsNull() {
		return ""
	}
	type component struct {
		Kind  string      `json:"kind"`
		Value canon.Value `json:"value"`
		Plus  canon.Value `json:"plus"`
		Minus canon.Value `json:"minus"`
		Level canon.Value `json:"level"`
		Label canon.Value `json:"label"`
	}
	nonNegative := func(v canon.Value) bool {
		f, ok := v.Float()
		return ok && f >= 0
	}
	seen := map[string]bool{}
	for item := range v.Items() {
		var c component
		err := canon.Unmarshal(item, &c)
		level, _ := c.Level.Float()
		label, _ := c.Label.Text()
		symmetric, asymmetric := nonNegative(c.Value) && c.Plus+c.Minus == "", c.Value == "" && nonNegative(c.Plus) && nonNegative(c.Minus)
		switch {
		case err != nil || !slices.Contains(event.UncertaintyKinds, c.Kind):
			return "each part of its uncertainty needs a kind: " + event.Join(event.UncertaintyKinds, ", ")
		case len(canon.UnknownKeys[component](item)) > 0:
			return "its uncertainty has the unknown key " + canon.UnknownKeys[component](item)[0]
		case !symmetric && !asymmetric:
			return "its uncertainty needs a value, or plus and minus, that are numbers not below 0"
		case c.Level != "" && (level <= 0 || level >= 1):
			return "the level of its uncertainty must lie between 0 and 1"
		case c.Label != "" && event.Blank(label):
			return "the label of its uncertainty must be text"
		case seen[c.Kind+":"+label]:
			return "parts of its uncertainty that share a kind need different labels"
		}
		seen[c.Kind+":"+label] = true
	}
	if len(seen) == 0 {
		return `its uncertainty must be a list such as [{"kind": "se", "value": 0.1}]`
	}
	return ""
}
