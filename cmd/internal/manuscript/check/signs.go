package check

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"claimset/cmd/internal/manuscript"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/memo"
	"claimset/git-claimset/prose"
)

// A subtraction names the arms of a difference, which is the first minus the second.
// It is empty for a value that is not a difference between arms.
type subtraction [2]string

// subtractionIn returns the arms of a difference that run --compare computed.
func subtractionIn(result manuscript.Result) subtraction {
	if !strings.HasPrefix(result.Name(), decision.DifferencePrefix) {
		return subtraction{}
	}
	arm := ""
	for key, value := range result.Conditions.Members() {
		if key == "comparator" { // it is recorded straight after the arm
			return subtraction{arm, value.String()}
		}
		arm = value.String()
	}
	return subtraction{}
}

func (s subtraction) reversed() subtraction { return subtraction{s[1], s[0]} }

// minusSign matches a minus after a name. After a number it may mark a range, as in "sizes 4 - 8".
var minusSign = memo.Regexp(`(\pL\d*) [-−] `)

// phrase returns the words of a text in the form in which one phrase is found in another.
func phrase(text string) string {
	text = strings.Join(words(minusSign().ReplaceAllString(text, "$1 minus ")), " ")
	return " " + strings.ReplaceAll(text, " minus the ", " minus ") + " "
}

// states reports whether the words around the number spell out a subtraction, as "trim minus mean" does.
func (r *reading) states(s subtraction) bool {
	return s[0] != "" && s[1] != "" && strings.Contains(r.phrase, phrase(s[0]+" minus "+s[1]))
}

// hasSignOf reports whether the number has the sign of v, with the arms in the order that its words give.
func (r *reading) hasSignOf(v *value) bool {
	turned := r.states(v.arms.reversed()) && !r.states(v.arms)
	return v.x == 0 || (v.x < 0 != turned) == (r.Value < 0)
}

// negated returns the reading that the number would have with the other sign.
func (r *reading) negated() *reading {
	other := *r
	other.Value = -r.Value
	return &other
}

// signDoubt returns a doubt if the number has its sign only by turning a recorded difference
// round. Any two arms can be subtracted in either order, so such a sign shows nothing unless
// the words give the order.
func (r *reading) signDoubt(match candidate) string {
	if !r.Signed || match.kind != difference || r.states(match.arms) || r.states(match.arms.reversed()) {
		return ""
	}
	for c := range r.negated().candidates(r.roundingTo(math.Abs(r.Value))) {
		// A script may give its own difference any name.
		same := c.variable == decision.DifferencePrefix+match.variable || math.Abs(c.x+match.x) < 1e-6*math.Abs(c.x)
		if same && c.x*match.x < 0 && c.kind == recorded && c.part == "" && slices.Equal(c.runs, match.runs) {
			return fmt.Sprintf("the record has the other sign: %s, %s", prose.Number(c.x*c.scale), c)
		}
	}
	return ""
}
