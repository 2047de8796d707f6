// Package canon reads and writes JSON exactly as Python's json module does,
// because the record's hashes are defined by it (§4.1).
//
// That dialect differs from encoding/json in ways that change a hash: 1.0 is
// not 1, integers have any size, floats are written as repr writes them, NaN and
// Infinity are values, keys are case-sensitive and the last duplicate wins, and
// only quotes, backslashes and control characters are escaped.
package canon

import (
	"iter"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// A Value is the text of one well-formed JSON value, without space around it.
// The empty Value stands for an absent one. Parts of a Value share its memory,
// so reading a large log copies nothing.
type Value string

// Null is JSON's null.
const Null Value = "null"

// A Kind is the JSON type of a Value.
type Kind string

// The kinds. Their values are the words that error messages use.
const (
	KindNull   Kind = "null"
	KindBool   Kind = "true or false"
	KindNumber Kind = "a number"
	KindText   Kind = "text"
	KindList   Kind = "a list"
	KindObject Kind = "an object"
)

// Kind returns the type of v. An absent value is null.
func (v Value) Kind() Kind {
	if v == "" {
		return KindNull
	}
	switch v[0] {
	case 'n':
		return KindNull
	case 't', 'f':
		return KindBool
	case '"':
		return KindText
	case '[':
		return KindList
	case '{':
		return KindObject
	}
	return KindNumber
}

// IsNull reports whether v is null or absent.
func (v Value) IsNull() bool { return v == "" || v == Null }

// Text returns s as a JSON string.
func Text(s string) Value { return Value(AppendText(nil, s)) }

// Float returns f as a JSON float: 1 is written 1.0.
func Float(f float64) Value { return Value(appendFloat(nil, f)) }

// Int returns n as a JSON integer.
func Int(n int) Value { return Value(strconv.Itoa(n)) }

// Guess reads a word from the command line: JSON if it parses, otherwise text.
func Guess(s string) Value {
	v, err := Parse(s)
	if err != nil || !v.Finite() {
		return Text(s)
	}
	return v.Compact()
}

// Text returns the string that v holds.
func (v Value) Text() (string, bool) {
	if v.Kind() != KindText {
		return "", false
	}
	return unquote(string(v)), true
}

// String returns v for people to read: text without its quotes, else JSON.
func (v Value) String() string {
	if s, ok := v.Text(); ok {
		return s
	}
	return string(v.Compact())
}

// Float returns the finite number that v holds.
func (v Value) Float() (float64, bool) {
	if v.Kind() != KindNumber {
		return 0, false
	}
	f, err := strconv.ParseFloat(string(v), 64)
	return f, err == nil && !math.IsNaN(f) && !math.IsInf(f, 0)
}

// IsInt reports whether v is a number written without fraction or exponent.
func (v Value) IsInt() bool {
	for i := range len(v) {
		if c := v[i]; (c < '0' || c > '9') && c != '-' {
			return false
		}
	}
	return v != ""
}

// Exact returns the finite number that v holds without rounding an integer.
// True and false are 1 and 0, as in Python.
func (v Value) Exact() (*big.Rat, bool) {
	switch {
	case v == "true":
		return big.NewRat(1, 1), true
	case v == "false":
		return new(big.Rat), true
	case v.IsInt():
		return new(big.Rat).SetString(string(v))
	}
	f, ok := v.Float()
	if !ok {
		return nil, false
	}
	return new(big.Rat).SetFloat64(f), true
}

// Finite reports whether v holds no NaN or infinity at any depth.
func (v Value) Finite() bool {
	if v.Kind() == KindNumber {
		_, ok := v.Float()
		return ok
	}
	for item := range v.Items() {
		if !item.Finite() {
			return false
		}
	}
	for _, member := range v.Members() {
		if !member.Finite() {
			return false
		}
	}
	return true
}

// Items yields the items of a list, and nothing for any other value.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if v.Kind() == KindList {
			s := scanner{text: string(v)}
			s.list(yield)
		}
	}
}

// Members yields the members of an object as written, and nothing for any
// other value.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if v.Kind() == KindObject {
			s := scanner{text: string(v)}
			s.object(yield)
		}
	}
}

// Get returns an object's member, or the empty Value. Of equal keys, the last counts.
func (v Value) Get(key string) Value {
	if v.Kind() != KindObject {
		return ""
	}
	var found Value
	s := scanner{text: string(v)}
	s.object(func(k string, member Value) bool {
		if k != key {
			return true
		}
		found = member
		// Read on only if the rest could hold the key again, perhaps written with escapes.
		rest := s.text[s.pos:]
		return strings.Contains(rest, key) || strings.Contains(rest, `\`)
	})
	return found
}

// Equal compares as Python's == does: 1, 1.0 and true are equal, "1" is not.
func Equal(a, b Value) bool {
	switch {
	case a == b || a.IsNull() && b.IsNull():
		return true
	case a.Kind() == KindText && b.Kind() == KindText:
		return unquote(string(a)) == unquote(string(b))
	}
	x, okX := a.Exact()
	y, okY := b.Exact()
	if okX && okY {
		return x.Cmp(y) == 0
	}
	return a.Canonical() == b.Canonical()
}
