package export

import (
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
)

// observationProblems returns what a record accepts in a result and a claimset
// does not, each under the rule that it breaks.
func observationProblems(o *event.Observation, conditions canon.Object) canon.Map[string] {
	var problems canon.Map[string]
	add := func(rule, problem string) {
		if problem != "" {
			problems = append(problems, canon.Entry[string]{Key: rule, Value: problem})
		}
	}
	if !o.Unit.IsNull() && !isWords(o.Unit) {
		add("66", "its unit must be text")
	}
	for _, c := range conditions {
		if !validCondition(c) {
			add("66", fmt.Sprintf("its condition %q must have a name, and be a number, a boolean or text", c.Key))
		}
	}
	if !o.Interval.IsNull() && !validInterval(o.Interval) {
		add("82", "its interval must be {lower, upper} in that order, with at most a level between 0 and 1 and a kind of confidence, credible or prediction")
	}
	if !o.Approximate.IsNull() && o.Approximate != "true" {
		add("87", "approximate must be true, or be left out")
	}
	add("87", statisticProblem(o.Statistic))
	return problems
}

func isWords(v canon.Value) bool {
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

func validCondition(c canon.Entry[canon.Value]) bool {
	_, isNumber := c.Value.Float()
	return !event.Blank(c.Key) && (isNumber || isBool(c.Value) || isWords(c.Value))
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

// statisticKeys are the further keys of a statistic, as name.key. Any may have a label.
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

// statisticProblem says what is wrong with a statistic, if there is one (rule 87).
func statisticProblem(statistic canon.Value) string {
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
		if key != "name" && (key != "label" || !isWords(member)) && (!known || !valid(member)) {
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
