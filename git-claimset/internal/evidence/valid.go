package evidence

import (
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
)

// Problems lists the ways in which a result is invalid in a claimset, although
// a record accepts it. Each problem's key is the number of the rule that it breaks.
func Problems(o *event.Observation, conditions canon.Object) canon.Map[string] {
	var problems canon.Map[string]
	add := func(rule, problem string) {
		if problem != "" {
			problems = append(problems, canon.Entry[string]{Key: rule, Value: problem})
		}
	}
	if !o.Unit.IsNull() && !isNonBlankText(o.Unit) {
		add("66", "its unit must be text")
	}
	for _, c := range conditions {
		if !ValidCondition(c) {
			add("66", fmt.Sprintf("its condition %q must have a name, and be a number, a boolean or text", c.Key))
		}
	}
	if !o.Interval.IsNull() && o.Interval.Kind() != canon.KindObject {
		add("66", "its interval must be an object with lower and upper")
	} else if !o.Interval.IsNull() && !validInterval(o.Interval) {
		add("82", "its interval must be {lower, upper} in that order, with at most a level between 0 and 1 and a kind of confidence, credible or prediction")
	}
	if !o.Approximate.IsNull() && o.Approximate != "true" {
		add("87", "approximate must be true, or be left out")
	}
	add("87", StatisticProblem(o.Statistic))
	return problems
}

func isNonBlankText(v canon.Value) bool {
	text, _ := v.Text()
	return !event.Blank(text)
}

func isBool(v canon.Value) bool { return v.Kind() == canon.KindBool }

// between returns a test for a number strictly between two others.
func between(low, high float64) func(canon.Value) bool {
	return func(v canon.Value) bool {
		f, ok := v.Float()
		return ok && low < f && f < high
	}
}

func oneOf(words string) func(canon.Value) bool {
	return func(v canon.Value) bool { return slices.Contains(strings.Fields(words), v.String()) }
}

// ValidCondition reports whether c has a name, and a number, boolean or text as its value.
func ValidCondition(c canon.Entry[canon.Value]) bool {
	_, isNumber := c.Value.Float()
	return !event.Blank(c.Key) && (isNumber || isBool(c.Value) || isNonBlankText(c.Value))
}

func validInterval(v canon.Value) bool {
	for key, member := range v.Members() {
		switch {
		case key == "lower" || key == "upper":
		case key == "level" && between(0, 1)(member):
		case key == "kind" && oneOf("confidence credible prediction")(member):
		default:
			return false
		}
	}
	lower, hasLower := v.Get("lower").Float()
	upper, hasUpper := v.Get("upper").Float()
	return hasLower && hasUpper && lower <= upper
}

var isStatistic = oneOf(`count sum proportion mean median mode quantile expectile min max sd variance iqr mad
	coefficient_of_variation skewness kurtosis moment difference ratio odds_ratio risk_ratio hazard_ratio
	standardised_mean_difference nnt correlation coefficient r_squared test_statistic p_value bayes_factor
	posterior_probability other`)

// statisticKeys validates the other keys of a statistic, indexed by name.key.
// Every statistic may also have a label.
var statisticKeys = map[string]func(canon.Value) bool{
	"mean.kind":             oneOf("arithmetic geometric harmonic trimmed winsorised"),
	"mean.trim":             between(0, 0.5),
	"quantile.probability":  between(0, 1),
	"expectile.probability": between(0, 1),
	"moment.order":          func(v canon.Value) bool { return v.IsInt() && v[0] >= '1' },
	"moment.central":        isBool,
	"kurtosis.excess":       isBool,
}

var requiredStatisticKey = map[string]string{"quantile": "probability", "expectile": "probability", "moment": "order", "other": "label"}

// StatisticProblem says what is wrong with a statistic, if there is one (rule 87).
func StatisticProblem(statistic canon.Value) string {
	if statistic.IsNull() {
		return ""
	}
	v := decision.SpelledOut(statistic)
	if !isStatistic(v.Get("name")) {
		return fmt.Sprintf("%s names no statistic that a claimset knows", statistic)
	}
	name := v.Get("name").String()
	for key, member := range v.Members() {
		valid, known := statisticKeys[name+"."+key]
		if key != "name" && (key != "label" || !isNonBlankText(member)) && (!known || !valid(member)) {
			return fmt.Sprintf("the statistic %s cannot have %s = %s", name, key, member)
		}
	}
	if key := requiredStatisticKey[name]; key != "" && v.Get(key) == "" {
		return fmt.Sprintf("the statistic %s needs its %s", name, key)
	}
	if v.Get("trim") != "" && !oneOf("trimmed winsorised")(v.Get("kind")) {
		return "only a trimmed or winsorised mean has a trim"
	}
	return ""
}
