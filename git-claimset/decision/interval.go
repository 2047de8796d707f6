package decision

import (
	"cmp"
	"fmt"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
)

// A Region is where the whole of an interval must lie to support a hypothesis.
type Region string

// The regions, each given by one number.
const (
	Below  Region = "below"
	Above  Region = "above"
	Within Region = "within" // of zero, on either side
)

// OnInterval returns the complete rule that supports a hypothesis if the 95%
// interval of a result is wholly in a region, and refutes it if wholly outside.
func OnInterval(of event.Quantity, region Region, limit canon.Value, sample string) *event.DecisionRule {
	d := &event.DecisionRule{Framework: "frequentist"}
	lower, upper := of, of
	lower.Field, upper.Field = "interval.lower", "interval.upper"
	d.Quantities.Set("lower", lower)
	d.Quantities.Set("upper", upper)
	test := canon.Text(fmt.Sprintf("the 95%% confidence interval of %s", of.Name()))
	if region == Within {
		// Each end of the interval is a one-sided test at half its level.
		d.Framework = "equivalence"
		d.Parameters = canon.Object{{Key: "alpha", Value: "0.025"}, {Key: "test", Value: test},
			{Key: "lower_bound", Value: "-" + limit}, {Key: "upper_bound", Value: limit}}
		d.Supported, d.NotSupported = "lower > lower_bound and upper < upper_bound", "lower > upper_bound or upper < lower_bound"
	} else {
		d.Parameters = canon.Object{{Key: "alpha", Value: "0.05"}, {Key: "test", Value: test},
			{Key: "sides", Value: `"two_sided"`}, {Key: "correction", Value: `"none"`}, {Key: "threshold", Value: limit}}
		d.Supported, d.NotSupported = "upper < threshold", "lower > threshold"
	}
	if region == Above {
		d.Supported, d.NotSupported = d.NotSupported, d.Supported
	}
	d.Parameters.Set("sample", canon.Text(cmp.Or(sample, "as the design says")))
	return d
}
