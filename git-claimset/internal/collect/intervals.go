package collect

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/memo"
)

var (
	// endNames are what programs call the two ends of a confidence interval, with
	// dots for any separator. The longer come first, since a name is matched by its end.
	endNames = [][2]string{
		{"conf.low", "conf.high"}, {"conf.int.lower", "conf.int.upper"}, {"ci.lower", "ci.upper"}, {"ci.low", "ci.high"},
		{"lower.ci", "upper.ci"}, {"lower.cl", "upper.cl"}, {"lwr", "upr"}, {"lower", "upper"},
	}
	// estimateNames are what they call the value that the interval is around.
	estimateNames = []string{"estimate", "coef", "coef.", "emmean", "diff", "fit", "mean", "value"}
	// quantileName matches the columns of R's confint, "2.5 %", and of statsmodels, "[0.025".
	quantileName = memo.Regexp(`^(?:([\d.]+) %|\[(0\.\d+)|(0\.\d+)\])$`)
)

// A row holds the results that share their conditions, by their folded names.
type row map[string]*event.Observation

var separators = strings.NewReplacer("_", ".", " ", ".", "-", ".")

func foldName(name string) string {
	return strings.ToLower(separators.Replace(name))
}

// withIntervals gives each estimate the interval that its row has in other columns.
// Those columns stay results too.
func withIntervals(observations []event.Observation) []event.Observation {
	if !hasLowerEnd(observations) {
		return observations
	}
	observations = slices.Clone(observations)
	rows, ambiguous := map[canon.Value]row{}, map[canon.Value]bool{}
	for i, o := range observations {
		if rows[o.Conditions] == nil {
			rows[o.Conditions] = row{}
		}
		name := foldName(o.Name())
		ambiguous[o.Conditions] = ambiguous[o.Conditions] || rows[o.Conditions][name] != nil
		rows[o.Conditions][name] = &observations[i]
	}
	for conditions, r := range rows {
		if !ambiguous[conditions] {
			r.addNamedIntervals()
			r.addQuantileInterval()
		}
	}
	return observations
}

// hasLowerEnd reports whether any result may be the lower end of an interval.
func hasLowerEnd(observations []event.Observation) bool {
	seen := map[string]bool{} // a long table has few names
	for _, o := range observations {
		if seen[o.Name()] {
			continue
		}
		seen[o.Name()] = true
		name := foldName(o.Name())
		if quantileName().MatchString(o.Name()) || slices.ContainsFunc(endNames, func(ends [2]string) bool { return strings.HasSuffix(name, ends[0]) }) {
			return true
		}
	}
	return false
}

// addNamedIntervals reads columns such as conf.low, and such as acc_ci_low for acc.
func (r row) addNamedIntervals() {
	for _, ends := range endNames {
		for name, lower := range r {
			prefix, found := strings.CutSuffix(name, ends[0])
			if !found || prefix != "" && !strings.HasSuffix(prefix, ".") {
				continue
			}
			var level canon.Value
			if o := cmp.Or(r[prefix+"conf.level"], r["conf.level"]); o != nil {
				level = o.Value
			}
			setInterval(r.estimate(prefix), lower, r[prefix+ends[1]], level)
		}
	}
}

// addQuantileInterval reads two columns that are named by their quantiles, which give the level.
func (r row) addQuantileInterval() {
	var ends []*event.Observation
	quantiles := map[*event.Observation]float64{}
	for _, o := range r {
		if m := quantileName().FindStringSubmatch(o.Name()); m != nil {
			if q, err := strconv.ParseFloat(m[1]+m[2]+m[3], 64); err == nil {
				if m[1] != "" {
					q /= 100
				}
				ends, quantiles[o] = append(ends, o), q
			}
		}
	}
	slices.SortFunc(ends, func(a, b *event.Observation) int { return cmp.Compare(quantiles[a], quantiles[b]) })
	if len(ends) == 2 && math.Abs(quantiles[ends[0]]+quantiles[ends[1]]-1) < 1e-9 {
		setInterval(r.estimate(""), ends[0], ends[1], canon.Float(math.Round(1e9*(1-2*quantiles[ends[0]]))/1e9))
	}
}

// estimate returns the result that the ends with a prefix belong to, or nil.
func (r row) estimate(prefix string) *event.Observation {
	found := r[strings.TrimSuffix(prefix, ".")]
	for _, name := range estimateNames {
		found = cmp.Or(found, r[prefix+name])
	}
	return found
}

// setInterval leaves an estimate as it is if it has an interval, or if any part is missing.
func setInterval(estimate, lower, upper *event.Observation, level canon.Value) {
	if estimate == nil || upper == nil || estimate.Interval != "" {
		return
	}
	low, _ := lower.Value.Float()
	if high, _ := upper.Value.Float(); low > high {
		return
	}
	interval := canon.Object{{Key: "lower", Value: lower.Value}, {Key: "upper", Value: upper.Value}}
	if f, given := level.Float(); given && f > 1 { // a percentage
		interval.Set("level", canon.Float(f/100))
	} else if given {
		interval.Set("level", level)
	}
	estimate.Interval = canon.Marshal(interval)
}
