package plancmd

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/plans"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/rules"
)

// ruleFlags are the flags that make up a plan's decision rule (§5.7.1).
type ruleFlags struct {
	file, framework                                 string
	parameters, quantities, supported, notSupported []string
	interval                                        intervalFlags
}

func (r *ruleFlags) declare(f *command.Flags) {
	r.interval.declare(f)
	command.Choice(f, &r.framework, "framework", event.Frameworks, "how the test is judged")
	f.Each(&r.parameters, "parameter", "something that the analysis fixes, as `NAME=VALUE`; rules can use those that are numbers")
	f.Each(&r.quantities, "quantity", "a result that the rules use, as `NAME=VARIABLE`, or NAME={…} with variable, conditions, field and run")
	f.Each(&r.supported, "supported", "the `RULE` that supports the hypotheses; begin it with \"H1:\" to give it to one")
	f.Each(&r.notSupported, "not-supported", "the `RULE` that refutes them, given in the same way")
	f.Text(&r.file, "decision", "a JSON `FILE` that holds the decision rule; single flags override its parts")
	f.Labelled("supported", "not-supported")
}

// build returns the rule of a plan that names these hypotheses, or nil if no
// part of one was given.
func (r *ruleFlags) build(c *command.Call, hypotheses []event.ID) (*event.DecisionRule, error) {
	parameters, err := command.ParsePairs("parameter", r.parameters)
	if err != nil {
		return nil, plans.InPart(err, "parameter")
	}
	d, err := r.interval.build(parameters)
	switch spelledOut := r.file != "" || len(slices.Concat(r.supported, r.notSupported)) > 0; {
	case err != nil:
		return nil, err
	case d != nil && spelledOut:
		return nil, plans.InPart(app.Usagef("--on writes the rules, so it does not go with --supported, --not-supported or --decision"), "on")
	case d == nil && !spelledOut && r.framework == "" && len(r.parameters)+len(r.quantities)+r.interval.minUnits == 0:
		return nil, nil
	case d == nil:
		d = new(event.DecisionRule)
	}
	if r.file != "" {
		if err := readRule(r.file, d); err != nil {
			return nil, plans.InPart(rules.Refuse(rules.L15, "--decision %s: %v", r.file, err), "decision")
		}
	}
	for i, own := range d.Rules {
		if d.Rules[i].Key, err = c.Session().ResolveLabel(own.Key); err != nil {
			return nil, err
		}
	}
	d.Framework = cmp.Or(r.framework, d.Framework)
	for _, p := range parameters {
		if len(r.interval.on) == 0 { // otherwise the rule was written from them
			d.Parameters.Set(p.Key, p.Value)
		}
	}
	if n := r.interval.minUnits; n > 0 {
		d.Parameters.Set("min_units", canon.Int(n))
	}
	for _, text := range r.quantities {
		name, value, err := command.CutPair("quantity", text)
		if err != nil {
			return nil, plans.InPart(err, "quantity")
		}
		q, err := parseQuantity(value)
		if err != nil {
			return nil, plans.InPart(rules.Refuse(rules.L15, "--quantity %s: %v", name, err).
				Try(`write NAME=VARIABLE, or 'NAME={"variable":"…","conditions":{…},"field":"…","run":1}'`), "quantity")
		}
		if _, taken := d.Quantities.Lookup(name); taken && len(r.interval.on) > 0 {
			return nil, plans.InPart(app.Usagef("--on writes the quantity %s, so --quantity cannot", name), "quantity")
		}
		d.Quantities.Set(name, q)
	}
	// assign gives each rule to the hypothesis that it begins with, or else to all.
	assign := func(texts []string, shared *string, part func(*event.OwnRules) *string) {
		for _, text := range texts {
			h, rule := app.CutHypothesis(text, hypotheses)
			if h == "" {
				*shared = rule
				continue
			}
			own := d.Rules.Get(string(h))
			*part(&own) = rule
			d.Rules.Set(string(h), own)
		}
	}
	assign(r.supported, &d.Supported, func(own *event.OwnRules) *string { return &own.Supported })
	assign(r.notSupported, &d.NotSupported, func(own *event.OwnRules) *string { return &own.NotSupported })
	return d, nil
}

func parseQuantity(text string) (q event.Quantity, err error) {
	err = parseNamed("a quantity", text, &q, &q.Named)
	return q, err
}

func readRule(path string, d *event.DecisionRule) error {
	v, err := app.ReadJSON(path)
	if err != nil {
		return err
	}
	err = cmp.Or(canon.Unmarshal(v, d), onlyKeysOf[event.DecisionRule]("a decision rule", v))
	for name, q := range v.Get("quantities").Members() {
		err = cmp.Or(err, onlyKeysOf[event.Quantity]("the quantity "+name, q))
	}
	for h, own := range v.Get("rules").Members() {
		err = cmp.Or(err, onlyKeysOf[event.OwnRules]("the entry for "+h, own))
	}
	return err
}

// parseNamed reads a JSON object into whole, or else a variable's name into its part named.
func parseNamed[T any](what, text string, whole *T, named *event.Named) error {
	if text = strings.TrimSpace(text); !strings.HasPrefix(text, "{") {
		named.Variable = text
		return nil
	}
	v, err := canon.Parse(text)
	if err != nil {
		return err
	}
	return cmp.Or(canon.Unmarshal(v, whole), onlyKeysOf[T](what, v))
}

// onlyKeysOf refuses a key that T lacks. Ignoring a mistyped key would silently
// change the test, and a plan gets one attempt.
func onlyKeysOf[T any](what string, v canon.Value) error {
	if unknown := canon.UnknownKeys[T](v); len(unknown) > 0 {
		return fmt.Errorf("%s cannot have the key %q", what, unknown[0])
	}
	return nil
}
