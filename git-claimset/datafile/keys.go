package datafile

import (
	"fmt"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/internal/limit"
	"claimset/git-claimset/results"
)

// Keys reads a JSON, YAML or TOML file, chosen by the extension of name, and
// returns its values with nested keys joined by dots. A list is one value.
func Keys(name string, data []byte) (canon.Object, error) {
	document, err := formatOf(name).parse(data, "")
	if err != nil {
		return nil, err
	}
	return (&flattener{allowed: limit.For(len(data))}).flatten(document)
}

// A flattener joins nested keys with dots. Its limits apply to all the objects
// that it is given together.
type flattener struct {
	allowed limit.Expansion
	cells   int
	size    int64
}

func (f *flattener) flatten(object canon.Value) (canon.Object, error) {
	if object.Kind() != canon.KindObject {
		return nil, fmt.Errorf("it holds %s, where keys with values are expected", object.Kind())
	}
	before := f.cells
	if err := f.measure(object, 0, 1); err != nil {
		return nil, err
	} else if f.cells-before > results.MaxEntries {
		return nil, limitError{results.MaxEntries, "keys"}
	}
	flat := appendFlat(make(canon.Object, 0, f.cells-before), nil, object)
	if key := firstDuplicate(flat.Keys()); key != "" {
		return nil, fmt.Errorf("it has two values for %s", quote(key))
	}
	return flat, nil
}

// measure counts the values in an object, and the length of their full keys.
func (f *flattener) measure(object canon.Value, prefix, depth int) error {
	if depth > maxDepth {
		return errTooDeep
	}
	for key, member := range object.Members() {
		if member.Kind() == canon.KindObject {
			if err := f.measure(member, prefix+len(key)+1, depth+1); err != nil {
				return err
			}
		} else if f.cells, f.size = f.cells+1, f.size+int64(prefix+len(key)); f.cells > maxCells {
			return errTooManyCells
		}
	}
	return f.allowed.Check(f.size, "its nested keys are joined")
}

func appendFlat(flat canon.Object, prefix []byte, object canon.Value) canon.Object {
	for key, member := range object.Members() {
		if member.Kind() == canon.KindObject {
			inner := append(append(prefix, key...), '.')
			flat, prefix = appendFlat(flat, inner, member), inner[:len(prefix)] // keep the buffer if it grew
		} else {
			flat = append(flat, canon.Entry[canon.Value]{Key: string(prefix) + key, Value: member.Compact()})
		}
	}
	return flat
}
