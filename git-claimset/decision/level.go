package decision

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
)

// The corrections for the number of comparisons in a family.
const (
	NoCorrection = "none"
	Bonferroni   = "bonferroni"
	Holm         = "holm"
)

const (
	// DifferencePrefix begins the name of the result that compares two arms in a variable.
	DifferencePrefix = "difference in "
	// TooNarrow is the result that counts a run's intervals whose level is lower than
	// the plan asks. A rule cannot read an interval's level, so it reads this.
	TooNarrow = "intervals below the planned level"
	// DefaultLevel is the level of an interval unless a plan, or the interval, gives another.
	DefaultLevel = 0.95

	// minAlpha keeps a level, which is 1 − alpha, precise in a double.
	minAlpha = 1e-12
)

// Intervals says which confidence intervals a rule reads, and at what level.
type Intervals struct {
	Of []event.Quantity `json:"of"`
	// Limits are the numbers that each interval is compared with.
	Limits []canon.Value `json:"limits"`
	// Alpha is for both ends of an interval together, before any correction.
	Alpha      float64 `json:"alpha"`
	Correction string  `json:"correction"`
}

// Intervals returns what r asks of its intervals, or nil if r was not written from a Family.
func (r Rule) Intervals() *Intervals {
	f, ok := r.Family()
	if !ok {
		return nil
	}
	if in := f.intervals(r.Parameters); in.Alpha > 0 && in.Alpha < 1 {
		return in
	}
	return nil
}

func (f Family) intervals(parameters canon.Object) *Intervals {
	in := &Intervals{Of: f.Members, Limits: []canon.Value{parameters.Get("threshold")}, Correction: NoCorrection}
	if v := parameters.Get("correction"); !v.IsNull() {
		in.Correction = strings.ToLower(v.String())
	}
	if f.Region == Within {
		in.Limits = []canon.Value{parameters.Get("lower_bound"), parameters.Get("upper_bound")}
	}
	in.Alpha, _ = parameters.Get("alpha").Float()
	if sides := parameters.Get("sides").String(); f.Region == Within || sides == "greater" || sides == "less" {
		in.Alpha *= 2
	}
	return in
}

// Level returns the confidence level that each interval needs. Under Holm's
// correction it is that of the first step, and later steps need less.
func (in *Intervals) Level() float64 {
	if in.Correction == NoCorrection {
		return 1 - in.Alpha
	}
	return 1 - in.Alpha/float64(len(in.Of))
}

// Stepwise reports whether the intervals' levels depend on the results.
func (in *Intervals) Stepwise() bool { return in.Correction == Holm && len(in.Of) > 1 }

// IsDefault reports whether every interval is at DefaultLevel.
func (in *Intervals) IsDefault() bool {
	return math.Abs(in.Level()-DefaultLevel) < minAlpha && !in.Stepwise()
}

// NeedsCount reports whether an interval at DefaultLevel would be too narrow, so
// that the rule must read the result TooNarrow.
func (in *Intervals) NeedsCount() bool { return in.Level() > DefaultLevel+minAlpha }

// Member returns the position in Of of the first quantity that matches o, or -1.
func (in *Intervals) Member(o *event.Observation) int {
	return slices.IndexFunc(in.Of, func(q event.Quantity) bool { return Matches("", q, Candidate{Run: RunPosition(q), Observation: o}) })
}

// Accepts reports whether the level of o's interval is at least Level. It allows
// for a level that was rounded, such as 0.9833 for 1 − 0.05/3.
func (in *Intervals) Accepts(o *event.Observation) bool {
	level := LevelOf(o)
	return level < 1 && 1-level <= 1.01*(1-in.Level())
}

// LevelOf returns the level of o's interval, which is DefaultLevel if it gives none.
func LevelOf(o *event.Observation) float64 {
	level, _ := o.Interval.Get("level").Float()
	return cmp.Or(level, DefaultLevel)
}

// Percent returns a confidence level as people write it: "95%", "99.17%".
func Percent(level float64) string {
	decimals := max(1, 2-int(math.Floor(math.Log10(max(100*(1-level), minAlpha)))))
	return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(100*level, 'f', decimals, 64), "0"), ".") + "%"
}

func (in *Intervals) describe() string {
	var names []string
	for _, q := range in.Of {
		if !slices.Contains(names, q.Name()) {
			names = append(names, q.Name())
		}
	}
	of := strings.Join(names, ", ")
	switch {
	case in.Stepwise():
		return fmt.Sprintf("%d confidence intervals of %s, at Holm's levels from %s to %s", len(in.Of), of, Percent(in.Level()), Percent(1-in.Alpha))
	case len(in.Of) > 1:
		return fmt.Sprintf("%d confidence intervals of %s, each at %s", len(in.Of), of, Percent(in.Level()))
	}
	return fmt.Sprintf("the %s confidence interval of %s", Percent(in.Level()), of)
}

// FamilyWarnings returns what the writer of a rule from a Family may have overlooked.
func (r Rule) FamilyWarnings() (warnings []string) {
	f, _ := r.Family()
	in := r.Intervals()
	if in == nil {
		return nil
	}
	computed := !slices.ContainsFunc(in.Of, func(q event.Quantity) bool { return !strings.HasPrefix(q.Name(), DifferencePrefix) })
	if f.Any && len(in.Of) > 1 && in.Correction == NoCorrection {
		warnings = append(warnings, fmt.Sprintf("any of %d comparisons may support this and alpha is not corrected, so chance alone will do so more often than alpha says: add --correct holm", len(in.Of)))
	}
	if in.NeedsCount() && !computed {
		warnings = append(warnings, fmt.Sprintf("the script must give its intervals at %s and say so, in \"level\" or a column conf.level; otherwise the test is inconclusive", Percent(in.Level())))
	}
	if test := r.Parameters.Get("test").String(); computed && test != in.describe() {
		warnings = append(warnings, fmt.Sprintf("--compare computes Student's or Welch's t interval; if %q is another test, the script must compute the interval", test))
	}
	return warnings
}
