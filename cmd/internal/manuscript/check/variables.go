package check

import (
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/memo"
	"claimset/git-claimset/prose"
)

var comparisonPrefix = memo.Regexp(`^(.*difference in |arm \w+ of )`)

// measureOf returns what a variable measures: mse for "difference in mse" and "arm mean of mse".
func measureOf(variable string) string {
	return comparisonPrefix().ReplaceAllString(variable, "")
}

// spelledOut returns, for each variable all of whose keywords are beside the number, how many
// those are. A keyword may be short for a word, as the val of val_loss is for "validation".
func (r *reading) spelledOut() map[string]int {
	all := words(r.Context + " " + r.Caption)
	missing := func(keyword string) bool {
		return !r.mentions(keyword) && !slices.ContainsFunc(all, func(word string) bool { return strings.HasPrefix(word, keyword) })
	}
	counts := map[string]int{}
	for variable := range r.named {
		if wanted := keywords(measureOf(variable)); !slices.ContainsFunc(wanted, missing) {
			counts[variable] = len(wanted)
		}
	}
	return counts
}

// variableDoubt returns a doubt if the words name the match's variable only by a part that is
// the name of a planned one, as "MSE" does running_mse, and the test has its own value for that.
func (r *reading) variableDoubt(match candidate) string {
	if r.spelled[match.variable] > 0 {
		return ""
	}
	measure := measureOf(match.variable)
	for _, planned := range r.planned {
		meant := *match.value
		meant.variable = strings.TrimSuffix(match.variable, measure) + planned
		if test := r.tested[meant.subject()]; test != nil && r.spelled[meant.variable] > 0 && wordsOf(measure)[squash(planned)] {
			return fmt.Sprintf("the sentence names %s, for which the planned test %s gives %s", planned, test.runs[0], prose.Number(test.x*match.scale))
		}
	}
	return ""
}
