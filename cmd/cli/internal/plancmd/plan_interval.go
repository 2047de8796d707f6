package plancmd

import (
	"fmt"
	"strings"

	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/plans"
	"claimset/cmd/internal/escape"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/experiment"
	"claimset/git-claimset/lab"
)

// intervalFlags write a whole decision rule from some results and one number.
type intervalFlags struct {
	on, forEach          []string
	below, above, within string
	anyOf                bool
	correct              string
	minUnits             int
}

func (i *intervalFlags) declare(f *command.Flags) {
	f.Each(&i.on, "on", "write the rule from the confidence interval of this `VARIABLE`, or of {…} with variable and conditions")
	f.Text(&i.below, "below", "with --on: supported if the whole interval is below `X`, not supported if it is wholly above")
	f.Text(&i.above, "above", "with --on: supported if the whole interval is above `X`, not supported if it is wholly below")
	f.Text(&i.within, "within", "with --on: supported if the whole interval is within `M` of zero, not supported if it is wholly outside")
	f.Each(&i.forEach, "for-each", "repeat each --on for these values of a condition, as `NAME=VALUE,…`")
	f.Switch(&i.anyOf, "any", "with several comparisons: one that holds is enough; otherwise all must")
	command.Choice(f, &i.correct, "correct", []string{decision.Bonferroni, decision.Holm, decision.NoCorrection}, "correct alpha for the number of comparisons")
	f.IntVar(&i.minUnits, "min-units", 0, "refuse a sweep that has fewer than `N` units")
}

// build returns the rule with these parameters, or nil if none was asked for.
func (i *intervalFlags) build(given canon.Object) (*event.DecisionRule, error) {
	family := decision.Family{Any: i.anyOf}
	regions := 0
	for name, text := range map[decision.Region]string{decision.Below: i.below, decision.Above: i.above, decision.Within: i.within} {
		if text != "" {
			family.Region, family.Limit, regions = name, canon.Guess(text), regions+1
		}
	}
	switch number, isNumber := family.Limit.Float(); {
	case i.minUnits < 0:
		return nil, plans.InPart(app.Usagef("--min-units takes a positive number"), "min-units")
	case len(i.on) == 0 && (len(i.forEach) > 0 || i.anyOf || i.correct != ""):
		return nil, plans.InPart(app.Usagef("--for-each, --any and --correct go with --on"), "rule", "on")
	case len(i.on) == 0 && regions == 0:
		return nil, nil
	case len(i.on) == 0 || regions != 1:
		return nil, plans.InPart(app.Usagef("--on goes with exactly one of --below, --above and --within"), "on")
	case !isNumber:
		return nil, plans.InPart(app.Usagef("--%s takes a number such as 0.05 or -1e-3, not %q", family.Region, family.Limit.String()), string(family.Region))
	case family.Region == decision.Within && number <= 0:
		return nil, plans.InPart(app.Usagef("--within takes a margin above zero"), "within")
	}
	var err error
	if family.Members, err = i.members(); err != nil {
		return nil, err
	}
	var parameters canon.Object
	if i.minUnits > 0 {
		parameters.Set("sample", canon.Text(fmt.Sprintf("at least %d units", i.minUnits)))
	}
	for _, p := range given {
		parameters.Set(p.Key, p.Value)
	}
	if i.correct != "" {
		if other := given.Get("correction"); other != "" && !strings.EqualFold(other.String(), i.correct) {
			return nil, plans.InPart(app.Usagef("--correct says %s, and the parameter correction says %s", i.correct, other), "correct")
		}
		parameters.Set("correction", canon.Text(i.correct))
	}
	d, err := family.Rule(parameters)
	if err != nil {
		return nil, plans.InPart(app.Usagef("--on: %v", err), "rule", "on")
	}
	return d, nil
}

// members returns a quantity for each --on under each combination of --for-each.
func (i *intervalFlags) members() (members []event.Quantity, err error) {
	for _, text := range i.on {
		q, err := parseQuantity(text)
		if err != nil {
			return nil, plans.InPart(app.Usagef("--on: %v", err), "on")
		}
		each, err := experiment.ForEach(q, i.forEach)
		if err != nil {
			return nil, plans.InPart(app.Usagef("%v", err), "for-each")
		}
		members = append(members, each...)
	}
	return members, nil
}

// sayRule shows a rule that the user did not spell out.
func sayRule(c *command.Call, d *event.DecisionRule) {
	rule := decision.RuleFor(d, "")
	if f, ok := rule.Family(); ok && len(f.Members) > 1 {
		c.Say(lab.Info, "%s", familyInWords(f, d))
	} else {
		c.Say(lab.Info, "%s", ruleAsWritten(d))
	}
	c.Session().Warn(rule.FamilyWarnings()...)
}

// familyInWords describes the rule of several comparisons, whose expressions are too long to read.
func familyInWords(f decision.Family, d *event.DecisionRule) string {
	supports, refutes := "every", "any"
	if f.Any {
		supports, refutes = refutes, supports
	}
	region, opposite := fmt.Sprintf("%s %s", f.Region, f.Limit), "outside that"
	switch f.Region {
	case decision.Above:
		opposite = "below it"
	case decision.Below:
		opposite = "above it"
	case decision.Within:
		region += " of zero"
	}
	text := fmt.Sprintf("the rule reads %s:", escape.Line(d.Parameters.Get("test").String()))
	for _, q := range f.Members {
		text += "\n  " + escape.Line(decision.Describe("", q))
	}
	return text + fmt.Sprintf("\nsupported if %s interval is wholly %s\nnot supported if %s interval is wholly %s\notherwise inconclusive", supports, region, refutes, opposite)
}

func ruleAsWritten(d *event.DecisionRule) string {
	text := fmt.Sprintf("the rule (%s):\nsupported if: %s\nnot supported if: %s\notherwise inconclusive", d.Framework, d.Supported, d.NotSupported)
	for _, q := range d.Quantities {
		text += fmt.Sprintf("\nwhere %s is %s", q.Key, escape.Line(decision.Describe(q.Key, q.Value)))
	}
	return text + "\nwith " + escape.Line(event.Pairs(d.Parameters))
}
