// Package decision checks decision rules and applies them to results (§5.7.1
// to §5.7.3). It knows nothing of logs: it is given a rule and observations.
package decision

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
)

// A Rule is the complete rule that decides one hypothesis.
type Rule struct {
	Framework    string
	Parameters   canon.Object
	Quantities   canon.Map[event.Quantity]
	Supported    string
	NotSupported string
}

// RuleFor returns the shared parts of d together with hypothesis h's own, where
// h is spelled as the plan spells it.
func RuleFor(d *event.DecisionRule, h event.ID) Rule {
	own := d.Rules.Get(string(h))
	r := Rule{
		Framework:    cmp.Or(own.Framework, d.Framework),
		Parameters:   slices.Clone(d.Parameters),
		Quantities:   d.Quantities,
		Supported:    cmp.Or(own.Supported, d.Supported),
		NotSupported: cmp.Or(own.NotSupported, d.NotSupported),
	}
	for _, p := range own.Parameters {
		r.Parameters.Set(p.Key, p.Value)
	}
	return r
}

// Computed reports whether the rules are expressions rather than text.
func (r Rule) Computed() bool { return len(r.Quantities) > 0 }

// NumericParameters returns the parameters that an expression can use.
func (r Rule) NumericParameters() canon.Object {
	return slices.DeleteFunc(slices.Clone(r.Parameters), func(p canon.Entry[canon.Value]) bool {
		_, isNumber := p.Value.Float()
		return !isNumber || !IsName(p.Key)
	})
}

// exprs parses the two rules. It skips one that is not an expression, which
// Problems reports.
func (r Rule) exprs() []*Expr {
	var exprs []*Expr
	for _, text := range []string{r.Supported, r.NotSupported} {
		if e, err := ParseExpr(text); err == nil {
			exprs = append(exprs, e)
		}
	}
	return exprs
}

// Uses reports whether either rule uses name.
func (r Rule) Uses(name string) bool {
	return slices.ContainsFunc(r.exprs(), func(e *Expr) bool { return slices.Contains(e.Names(), name) })
}

// Thresholds returns the fixed numbers that the rules compare a quantity with.
func (r Rule) Thresholds(name string) []float64 {
	var found []float64
	for _, e := range r.exprs() {
		found = append(found, e.Thresholds(name, r.NumericParameters())...)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

var requiredParameters = map[string][]string{
	"frequentist": {"alpha", "test", "sides", "correction", "sample"},
	"equivalence": {"alpha", "test", "lower_bound", "upper_bound", "sample"},
	"bayesian":    {"prior", "threshold", "sample"},
}

// problems collects what is wrong with a rule.
type problems []string

func (p *problems) add(format string, args ...any) { *p = append(*p, fmt.Sprintf(format, args...)) }

// Problems returns what keeps a confirmatory plan's rule from being complete (L15).
func Problems(plan *event.Plan) []string {
	d := plan.Decision
	if d == nil {
		return []string{"a confirmatory plan needs a decision rule"}
	}
	var p problems
	for _, q := range d.Quantities {
		p = append(p, QuantityProblems(q.Key, q.Value, plan.RunsNeeded())...)
	}
	if len(d.Rules) == 0 {
		return append(p, RuleFor(d, "").problems()...)
	}
	if d.Supported != "" || d.NotSupported != "" {
		p.add("a plan has either one shared pair of rules or a pair for each hypothesis, not both")
	}
	for _, own := range d.Rules {
		if !slices.Contains(plan.Hypotheses, event.ID(own.Key)) {
			p.add("there are rules for %s, which the plan does not name", own.Key)
		}
	}
	for _, h := range plan.Hypotheses {
		if _, ok := d.Rules.Lookup(string(h)); !ok {
			p.add("%s has no rules of its own, although other hypotheses have", h)
			continue
		}
		for _, problem := range RuleFor(d, h).problems() {
			p.add("%s: %s", h, problem)
		}
	}
	return p
}

func (r Rule) problems() problems {
	p := r.parameterProblems()
	numeric := r.NumericParameters()
	for _, q := range r.Quantities {
		if _, clash := numeric.Lookup(q.Key); clash {
			p.add("%s is both a quantity and a parameter", q.Key)
		}
	}
	known := append(r.Quantities.Keys(), numeric.Keys()...)
	for _, rule := range [][2]string{{"supported", r.Supported}, {"not_supported", r.NotSupported}} {
		name, text := rule[0], rule[1]
		if event.Blank(text) {
			p.add("the %s rule is missing", name)
			continue
		}
		if !r.Computed() {
			continue
		}
		e, err := ParseExpr(text)
		if err != nil {
			p.add("the %s rule is not a valid expression: %v", name, err)
			continue
		}
		for _, used := range e.Names() {
			if !slices.Contains(known, used) {
				p.add("the %s rule uses %s, which is neither a quantity nor a numeric parameter (known: %s)", name, used, strings.Join(known, ", "))
			}
		}
	}
	return p
}

func (r Rule) parameterProblems() problems {
	var p problems
	if !slices.Contains(event.Frameworks, r.Framework) {
		p.add("the framework must be one of %s; for a plain threshold, give --framework deterministic", strings.Join(event.Frameworks, ", "))
	}
	given := func(name string) bool {
		v := r.Parameters.Get(name)
		return !v.IsNull() && !event.Blank(v.String())
	}
	for _, name := range requiredParameters[r.Framework] {
		if !given(name) {
			p.add("the %s framework needs the parameter %s", r.Framework, name)
		}
	}
	for _, name := range []string{"lower_bound", "upper_bound", "threshold"} {
		if _, ok := r.Parameters.Get(name).Float(); given(name) && !ok {
			p.add("the parameter %s must be a number", name)
		}
	}
	if alpha, _ := r.Parameters.Get("alpha").Float(); given("alpha") && (alpha <= 0 || alpha >= 1) {
		p.add("the parameter alpha must be a number between 0 and 1")
	}
	if given("sides") && !slices.Contains([]string{"two_sided", "greater", "less"}, r.Parameters.Get("sides").String()) {
		p.add("the parameter sides must be two_sided, greater or less")
	}
	lower, hasLower := r.Parameters.Get("lower_bound").Float()
	if upper, hasUpper := r.Parameters.Get("upper_bound").Float(); hasLower && hasUpper && lower >= upper {
		p.add("lower_bound must be below upper_bound")
	}
	return p
}

// QuantityProblems returns what is wrong with a quantity of a plan that is
// decided by the given number of runs.
func QuantityProblems(name string, q event.Quantity, runs int) []string {
	var p problems
	if !IsName(name) {
		p.add("%q cannot name a quantity: use a letter, then letters, digits or _", name)
	}
	if event.Blank(Variable(name, q)) {
		p.add("the quantity %s names no variable", name)
	}
	if !slices.Contains(fields, cmp.Or(q.Field, "value")) {
		p.add("the field of quantity %s must be one of %s", name, strings.Join(fields, ", "))
	}
	switch position := RunPosition(q); {
	case q.Run.IsNull() && runs > 1:
		p.add(`with %d deciding runs, the quantity %s must say which it reads, as in {"variable":"…","run":1}`, runs, name)
	case !q.Run.IsNull() && (position < 1 || position > runs):
		p.add("the run of quantity %s must be a whole number from 1 to %d", name, runs)
	}
	return p
}
