package runtable

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
)

// A filter compares a column with a value, as in "lr<0.1".
type filter struct{ name, operator, value string }

// operators lists the longer ones first, since the shorter are their prefixes.
var operators = []string{"<=", ">=", "!=", "==", "<", ">", "="}

// parseFilters reads comparisons. One text may hold several, joined by "and".
func parseFilters(texts []string) (filters []filter, err error) {
	for _, text := range texts {
		whole, ok := parseFilter(text)
		if !ok {
			return nil, fmt.Errorf("%q is not a comparison such as 'lr<0.1' or model=svm", text)
		}
		var parts []filter
		for part := range strings.SplitSeq(text, " and ") {
			f, ok := parseFilter(part)
			if !ok { // the word belongs to a name or a value
				parts = []filter{whole}
				break
			}
			parts = append(parts, f)
		}
		filters = append(filters, parts...)
	}
	return filters, nil
}

func parseFilter(text string) (f filter, ok bool) {
	i := indexOutsideBrackets(text, "<>!=")
	if i < 0 {
		return f, false
	}
	for _, operator := range operators {
		if value, found := strings.CutPrefix(text[i:], operator); found {
			f = filter{strings.TrimSpace(text[:i]), operator, strings.TrimSpace(value)}
			if n := len(f.value); n >= 2 && f.value[0] == f.value[n-1] && strings.ContainsAny(f.value[:1], `"'`) {
				f.value = f.value[1 : n-1]
			}
			return f, f.name != "" && f.value != "" && !strings.ContainsAny(value[:1], "<>=")
		}
	}
	return f, false
}

// apply returns the rows that meet the filter. A row without a value meets only "!=".
func (f filter) apply(t *Table) (*Table, error) {
	c, err := t.Column(f.name)
	if err != nil {
		return nil, err
	}
	limit, isNumber := number(canon.Text(f.value))
	ordering := strings.ContainsAny(f.operator, "<>")
	if ordering && !isNumber && t.any(func(r *Row) bool { return r.Value(c).Kind() == canon.KindNumber }) {
		return nil, fmt.Errorf("%s holds numbers, and %q is not one", c.Name, f.value)
	}
	typed := canon.AsTyped(f.value)
	// 3.10 means that version if some row has it, and otherwise the number 3.1.
	exactly := !isNumber || t.any(func(r *Row) bool { return same(r.Value(c), typed) })
	return t.With(slices.DeleteFunc(slices.Clone(t.Rows), func(r *Row) bool {
		v := r.Value(c)
		x, hasNumber := number(v)
		switch {
		case !ordering:
			equal := same(v, typed) || !exactly && v.Kind() == canon.KindNumber && x == limit || r.alsoCalled(c, f.value)
			return equal == (f.operator == "!=")
		case isNumber:
			return !hasNumber || !f.holds(cmp.Compare(x, limit))
		}
		return v == "" || !f.holds(cmp.Compare(v.String(), f.value))
	})), nil
}

// alsoCalled reports whether text is the row's value in a column as JSON gives it:
// a run without its cell, or a commit in full.
func (r *Row) alsoCalled(c *Column, text string) bool {
	return c == RunColumn && text == string(r.Event.ID) || c.is(CommitColumn) && text != "" && text == r.Run.CodeVersion
}

// holds reports whether the filter accepts a value that compares with its own as order says.
func (f filter) holds(order int) bool {
	return order < 0 && f.operator[0] == '<' || order > 0 && f.operator[0] == '>' || order == 0 && strings.HasSuffix(f.operator, "=")
}
