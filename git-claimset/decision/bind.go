package decision

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
)

var fields = strings.Fields(`value value.limit value.min value.max interval.lower interval.upper
	uncertainty.sd uncertainty.se uncertainty.stat uncertainty.sys uncertainty.total uncertainty.unspecified`)

// A Candidate is a result that a quantity may bind.
type Candidate struct {
	ID  event.ID
	Run int // position of its run among the deciding runs, from 1
	*event.Observation
}

// Variable returns the variable that the quantity with this name binds.
func Variable(name string, q event.Quantity) string {
	if !q.Count.IsNull() {
		return "count: " + name
	}
	return q.Name()
}

// RunPosition returns which deciding run q reads, or 0 for any.
func RunPosition(q event.Quantity) int {
	n, _ := strconv.Atoi(string(q.Run))
	return n
}

// Matches reports whether c has the quantity's run, variable and conditions.
func Matches(name string, q event.Quantity, c Candidate) bool {
	if c.Name() != Variable(name, q) || RunPosition(q) != 0 && RunPosition(q) != c.Run {
		return false
	}
	for _, condition := range q.Conditions {
		if !canon.Equal(condition.Value, c.Conditions.Get(condition.Key)) {
			return false
		}
	}
	return true
}

// A Binding is the result that one quantity of a rule refers to, or why there is none.
type Binding struct {
	Name    string
	Matches []Candidate
	Value   canon.Value // empty if the quantity is unbound
	Problem string      // why it is unbound
}

// Bind finds the one result that each quantity refers to.
func Bind(quantities canon.Map[event.Quantity], candidates []Candidate) []Binding {
	bindings := make([]Binding, len(quantities))
	for i, q := range quantities {
		bindings[i] = BindOne(q.Key, q.Value, candidates)
	}
	return bindings
}

// BindOne is Bind for one quantity.
func BindOne(name string, q event.Quantity, candidates []Candidate) Binding {
	b := Binding{Name: name}
	for _, c := range candidates {
		if Matches(name, q, c) {
			b.Matches = append(b.Matches, c)
		}
	}
	switch len(b.Matches) {
	case 0:
		b.Problem = fmt.Sprintf("%s: no result matches %s", name, Describe(name, q))
	case 1:
		if b.Value = Field(b.Matches[0].Observation, q.Field); b.Value == "" {
			b.Problem = fmt.Sprintf("%s: %s has no number at %s", name, b.Matches[0].ID, cmp.Or(q.Field, "value"))
		}
	default:
		b.Problem = fmt.Sprintf("%s: %d results match %s, and exactly one must", name, len(b.Matches), Describe(name, q))
	}
	return b
}

// Describe says in words what a quantity reads.
func Describe(name string, q event.Quantity) string {
	text := strconv.Quote(Variable(name, q))
	if len(q.Conditions) > 0 {
		text += " [" + event.Pairs(q.Conditions) + "]"
	}
	if q.Field != "" && q.Field != "value" {
		text = q.Field + " of " + text
	}
	if RunPosition(q) > 0 {
		text += " in run " + string(q.Run)
	}
	return text
}

// Field returns the number at a field of o, or the empty Value.
func Field(o *event.Observation, field string) canon.Value {
	var v canon.Value
	switch part, key, _ := strings.Cut(cmp.Or(field, "value"), "."); part {
	case "value":
		if v = o.Value; key != "" {
			v = v.Get(key)
		}
	case "interval":
		v = o.Interval.Get(key)
	case "uncertainty":
		seen := false
		for component := range o.Uncertainty.Items() {
			if component.Get("kind").String() != key {
				continue
			}
			if seen {
				return ""
			}
			seen, v = true, component.Get("value")
		}
	}
	if _, ok := v.Float(); !ok {
		return ""
	}
	return v
}

// Decide gives the outcome of a computed rule (§5.7.3), with the reasons if the
// rules could not be evaluated or contradict each other.
func (r Rule) Decide(bindings []Binding) (event.Standing, []string) {
	var p problems
	values := r.NumericParameters()
	for _, b := range bindings {
		if b.Problem != "" {
			p = append(p, b.Problem)
		}
		values.Set(b.Name, b.Value)
	}
	if len(p) > 0 {
		return event.Inconclusive, p
	}
	holds := func(name, text string) bool {
		held := false
		e, err := ParseExpr(text)
		if err == nil {
			held, err = e.Holds(values)
		}
		if err != nil {
			p.add("the %s rule cannot be evaluated: %v", name, err)
		}
		return held
	}
	supported, refuted := holds("supported", r.Supported), holds("not_supported", r.NotSupported)
	switch {
	case len(p) > 0:
	case supported && refuted:
		p.add("both rules hold")
	case supported:
		return event.Supported, nil
	case refuted:
		return event.NotSupported, nil
	}
	return event.Inconclusive, p
}
