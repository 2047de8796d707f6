package plancmd

import (
	"fmt"

	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app"
	"claimset/cmd/internal/escape"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
)

// intervalFlags write a whole decision rule from one result and one number.
type intervalFlags struct {
	on                   string
	below, above, within string
	minUnits             int
}

func (i *intervalFlags) declare(f *command.Flags) {
	f.Text(&i.on, "on", "write the rule from the 95% interval of this `VARIABLE`, or of {…} with variable and conditions")
	f.Text(&i.below, "below", "with --on: supported if the whole interval is below `X`, not supported if it is wholly above")
	f.Text(&i.above, "above", "with --on: supported if the whole interval is above `X`, not supported if it is wholly below")
	f.Text(&i.within, "within", "with --on: supported if the whole interval is within `M` of zero, not supported if it is wholly outside")
	f.IntVar(&i.minUnits, "min-units", 0, "refuse a sweep that has fewer than `N` units")
}

// build returns the rule, or nil if none was asked for.
func (i *intervalFlags) build() (*event.DecisionRule, error) {
	var region decision.Region
	var limit canon.Value
	regions := 0
	for name, text := range map[decision.Region]string{decision.Below: i.below, decision.Above: i.above, decision.Within: i.within} {
		if text != "" {
			region, limit, regions = name, canon.Guess(text), regions+1
		}
	}
	switch number, isNumber := limit.Float(); {
	case i.minUnits < 0:
		return nil, app.Usagef("--min-units takes a positive number")
	case i.on == "" && regions == 0:
		return nil, nil
	case i.on == "" || regions != 1:
		return nil, app.Usagef("--on goes with exactly one of --below, --above and --within")
	case !isNumber:
		return nil, app.Usagef("--%s takes a number such as 0.05 or -1e-3, not %q", region, limit.String())
	case region == decision.Within && number <= 0:
		return nil, app.Usagef("--within takes a margin above zero")
	}
	q, err := parseQuantity(i.on)
	if err != nil {
		return nil, app.Usagef("--on: %v", err)
	}
	sample := ""
	if i.minUnits > 0 {
		sample = fmt.Sprintf("at least %d units", i.minUnits)
	}
	return decision.OnInterval(q, region, limit, sample), nil
}

// sayRule shows a rule that the user did not spell out.
func sayRule(c *command.Call, d *event.DecisionRule) {
	text := fmt.Sprintf("the rule (%s):\nsupported if: %s\nnot supported if: %s\notherwise inconclusive", d.Framework, d.Supported, d.NotSupported)
	for _, q := range d.Quantities {
		text += fmt.Sprintf("\nwhere %s is %s", q.Key, escape.Line(decision.Describe(q.Key, q.Value)))
	}
	c.Say(lab.Info, "%s\nwith %s", text, escape.Line(event.Pairs(d.Parameters)))
}
