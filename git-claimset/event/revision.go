package event

import (
	"strconv"
	"strings"
)

// A Revision labels an event by its place in a chain of corrections: if PL3
// corrects PL1, it is PL1.R2. Labels are typed and shown, and never stored.
type Revision struct {
	Root   ID
	Number int // from 1, which is the root itself
}

// ParseRevision reads a label, and reports whether s has the form of one.
func ParseRevision(s string) (Revision, bool) {
	root, last := cutLast(s)
	digits, marked := strings.CutPrefix(last, "R")
	n, err := strconv.ParseUint(digits, 10, 31)
	return Revision{ID(root), int(n)}, marked && err == nil && ID(root).Type() != ""
}

func (r Revision) String() string { return string(r.Root) + ".R" + strconv.Itoa(r.Number) }
