package event

import (
	"cmp"
	"strconv"
	"strings"
)

// An ID names an event (§4.2): a prefix and a number, as in RN4. It may begin
// with the log it was written in and end with a result's row: AC2.RN4.3.
type ID string

// InitID is the ID of a record's first event.
const InitID ID = "INIT"

// Parts are the pieces of an ID.
type Parts struct {
	Log    string // empty in the main log
	Prefix string
	Number int
	Row    int // 0 unless the ID names a row of a run's results
}

// ID puts the parts together.
func (p Parts) ID() ID {
	s := p.Prefix + strconv.Itoa(p.Number)
	if p.Log != "" {
		s = p.Log + "." + s
	}
	if p.Row > 0 {
		s += "." + strconv.Itoa(p.Row)
	}
	return ID(s)
}

// Parts splits id, and reports whether it is well formed. INIT has no parts.
func (id ID) Parts() (p Parts, ok bool) {
	rest, last := cutLast(string(id))
	if row, isRow := positive(last); isRow {
		p.Row = row
		rest, last = cutLast(rest)
	}
	letters := 0
	for letters < len(last) && 'A' <= last[letters] && last[letters] <= 'Z' {
		letters++
	}
	p.Log, p.Prefix = rest, last[:letters]
	p.Number, ok = positive(last[letters:])
	return p, ok && letters > 0 && id[0] != '.' && !strings.ContainsAny(rest, "./\\ \t\n")
}

func cutLast(s string) (rest, last string) {
	i := strings.LastIndexByte(s, '.')
	return s[:max(i, 0)], s[i+1:]
}

func positive(digits string) (int, bool) {
	if digits == "" || digits[0] < '1' || digits[0] > '9' {
		return 0, false
	}
	n, err := strconv.Atoi(digits)
	return n, err == nil
}

// Log returns the log prefix of id, or "" for the main log.
func (id ID) Log() string {
	p, _ := id.Parts()
	return p.Log
}

// Type returns the type that id's prefix stands for, or "" if it is no ID.
func (id ID) Type() Type {
	if id == InitID {
		return TypeInit
	}
	p, ok := id.Parts()
	switch {
	case !ok:
		return ""
	case p.Row > 0 && p.Prefix == TypeRun.Prefix():
		return TypeResult
	case p.Row > 0:
		return ""
	}
	return known.byPrefix[p.Prefix]
}

// Compare orders IDs with their numbers as numbers: AC2 before AC10.
func Compare(a, b ID) int {
	p, _ := a.Parts()
	q, _ := b.Parts()
	return cmp.Or(cmp.Compare(p.Log, q.Log), cmp.Compare(p.Prefix, q.Prefix), cmp.Compare(p.Number, q.Number), cmp.Compare(p.Row, q.Row), cmp.Compare(a, b))
}

// Join lists IDs, or any other words, with sep between them.
func Join[S ~string](words []S, sep string) string {
	var b strings.Builder
	for i, word := range words {
		if i > 0 {
			b.WriteString(sep)
		}
		b.WriteString(string(word))
	}
	return b.String()
}

// IDs returns the IDs of events.
func IDs(events []*Event) []ID {
	ids := make([]ID, len(events))
	for i, e := range events {
		ids[i] = e.ID
	}
	return ids
}
