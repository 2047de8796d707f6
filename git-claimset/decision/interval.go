package decision

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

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

// A Family is a set of results whose confidence intervals decide a test together.
type Family struct {
	Members []event.Quantity
	Region  Region
	Limit   canon.Value
	// Any says that one member in the region is enough. Otherwise all must be.
	Any bool
}

// OnInterval returns the complete rule that supports a hypothesis if the 95%
// interval of a result is wholly in a region, and refutes it if wholly outside.
func OnInterval(of event.Quantity, region Region, limit canon.Value, sample string) *event.DecisionRule {
	f := Family{Members: []event.Quantity{of}, Region: region, Limit: limit}
	d := f.defaults()
	d.Parameters.Set("sample", canon.Text(cmp.Or(sample, defaultSample)))
	f.complete(d)
	return d
}

const defaultSample = "as the design says"

// Rule returns the family's complete rule. The given parameters override the
// defaults. It is an error if the rule cannot follow one of them.
func (f Family) Rule(parameters canon.Object) (*event.DecisionRule, error) {
	d := f.defaults()
	for _, p := range parameters {
		d.Parameters.Set(p.Key, p.Value)
	}
	if err := f.check(d.Parameters); err != nil {
		return nil, err
	}
	f.complete(d)
	if max(len(d.Supported), len(d.NotSupported)) > MaxExprLength {
		return nil, fmt.Errorf("a rule has at most %d characters, which is too few for %d comparisons", MaxExprLength, len(f.Members))
	}
	return d, nil
}

// defaults returns a rule with only its framework and parameters.
func (f Family) defaults() *event.DecisionRule {
	d := &event.DecisionRule{Framework: "frequentist", Parameters: canon.Object{{Key: "alpha", Value: "0.05"}, {Key: "test"},
		{Key: "sides", Value: `"two_sided"`}, {Key: "correction", Value: `"none"`}, {Key: "threshold", Value: f.Limit}}}
	if f.Region == Within {
		// Each end of a 95% interval is a one-sided test at 0.025.
		d = &event.DecisionRule{Framework: "equivalence", Parameters: canon.Object{{Key: "alpha", Value: "0.025"}, {Key: "test"},
			{Key: "lower_bound", Value: "-" + f.Limit}, {Key: "upper_bound", Value: f.Limit}}}
	}
	d.Parameters.Set("sample", canon.Text(defaultSample))
	return d
}

func (f Family) check(parameters canon.Object) error {
	in, sides := f.intervals(parameters), parameters.Get("sides").String()
	switch {
	case in.Alpha < minAlpha || in.Alpha >= 1:
		return fmt.Errorf("alpha must be a number from %g to below 1, or below 0.5 in a one-sided or equivalence test", minAlpha)
	case !slices.Contains([]string{NoCorrection, Bonferroni, Holm}, in.Correction):
		return fmt.Errorf("the correction must be none, bonferroni or holm, not %q", in.Correction)
	case sides == "greater" && f.Region != Above || sides == "less" && f.Region != Below:
		return fmt.Errorf("a test with sides=%s cannot show that a value is %s %s", sides, f.Region, f.Limit)
	}
	for i, q := range f.Members {
		switch {
		case slices.ContainsFunc(f.Members[:i], func(other event.Quantity) bool { return canon.Equal(canon.Marshal(other), canon.Marshal(q)) }):
			return fmt.Errorf("%s is named twice", Describe("", q))
		case in.Correction == Holm && len(f.Members) > 1 && (!strings.HasPrefix(q.Name(), DifferencePrefix) || q.Run != f.Members[0].Run):
			return errors.New(`the holm correction sets each interval's level from the others, so all must be a "difference in …" that --compare computes in one run; for other intervals use bonferroni`)
		}
	}
	return nil
}

// complete adds the quantities and the two rules, and describes the test.
func (f Family) complete(d *event.DecisionRule) {
	in := f.intervals(d.Parameters)
	if d.Parameters.Get("test") == "" {
		d.Parameters.Set("test", canon.Text(in.describe()))
	}
	for i, q := range f.Members {
		for _, end := range []string{"lower", "upper"} {
			q.Field = "interval." + end
			d.Quantities.Set(f.name(end, i), q)
		}
	}
	d.Supported, d.NotSupported = f.expressions()
	if !in.NeedsCount() {
		return
	}
	var counts []string
	for _, q := range f.Members {
		if name := strings.TrimSuffix("too_narrow_"+string(q.Run), "_"); !slices.Contains(counts, name) {
			d.Quantities.Set(name, event.Quantity{Named: event.Named{Variable: TooNarrow}, Run: q.Run})
			counts = append(counts, name)
		}
	}
	none := strings.Join(counts, " + ") + " == 0"
	d.Supported, d.NotSupported = none+" and ("+d.Supported+")", none+" and ("+d.NotSupported+")"
}

// name returns the name of the quantity for one end of a member's interval.
func (f Family) name(end string, member int) string {
	if len(f.Members) == 1 {
		return end
	}
	return end + "_" + strconv.Itoa(member+1)
}

func (f Family) expressions() (supported, notSupported string) {
	var inside, outside []string
	for i := range f.Members {
		lower, upper := f.name("lower", i), f.name("upper", i)
		in, out := upper+" < threshold", lower+" > threshold"
		switch f.Region {
		case Above:
			in, out = out, in
		case Within:
			in, out = lower+" > lower_bound and "+upper+" < upper_bound", lower+" > upper_bound or "+upper+" < lower_bound"
			if f.Any && len(f.Members) > 1 {
				out = "(" + out + ")"
			}
		}
		inside, outside = append(inside, in), append(outside, out)
	}
	if f.Any {
		return strings.Join(inside, " or "), strings.Join(outside, " and ")
	}
	return strings.Join(inside, " and "), strings.Join(outside, " or ")
}

// Family returns the family that r was written from, if it was.
func (r Rule) Family() (f Family, ok bool) {
	for _, q := range r.Quantities {
		if q.Value.Field == "interval.lower" && strings.HasPrefix(q.Key, "lower") {
			q.Value.Field = ""
			f.Members = append(f.Members, q.Value)
		}
	}
	if len(f.Members) == 0 {
		return Family{}, false
	}
	for _, f.Region = range []Region{Below, Above, Within} {
		for _, f.Any = range []bool{false, true} {
			if text, _ := f.expressions(); r.Supported == text || strings.HasSuffix(r.Supported, " == 0 and ("+text+")") {
				if f.Limit = r.Parameters.Get("threshold"); f.Region == Within {
					f.Limit = r.Parameters.Get("upper_bound")
				}
				return f, true
			}
		}
	}
	return Family{}, false
}
