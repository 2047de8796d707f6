package check

import (
	"fmt"
	"math"
	"slices"

	"claimset/cmd/internal/manuscript/document"
	"claimset/git-claimset/decision"
)

// describes reports whether a stated level is a true way to speak of an interval at level.
func describes(stated document.Level, level float64) bool {
	isNear := func(level float64) bool { return math.Abs(100*level-stated.Value) <= stated.Step*(0.5+slack) }
	alpha := 1 - level
	// Holm and Bonferroni divide the family's alpha by a whole number.
	divisor := math.Round((1 - stated.Value/100) / alpha)
	return isNear(level) || stated.Adjusted && isNear(1-alpha*divisor) || stated.OneSided && isNear(1-alpha/2)
}

// allowsLevel reports whether the levels stated around the number leave it open that it is v.
func (r *reading) allowsLevel(v *value) bool {
	return v.level == 0 || len(r.Levels) == 0 || slices.ContainsFunc(r.Levels, func(l document.Level) bool { return describes(l, v.level) })
}

// levelDoubt returns a doubt if the match is an end of an interval at another level than is stated.
func (r *reading) levelDoubt(match candidate) string {
	if r.allowsLevel(match.value) {
		return ""
	}
	return fmt.Sprintf("that interval is at %s, not %s%%", decision.Percent(match.level), r.Levels[0].Text)
}

// wrongLevel reports an interval that is given at a level that is not its own.
func (c *checker) wrongLevel(at document.Position, interval string, level float64, stated document.Level) {
	p := Problem{
		Position: at, Code: WrongLevel,
		Message: fmt.Sprintf("%s is at %s, not %s%%", interval, decision.Percent(level), stated.Text),
		Hint:    "write " + decision.Percent(level),
	}
	if stated.Adjusted = true; describes(stated, level) {
		p.Hint += fmt.Sprintf("; or, if %s%% is the level of its family, call the interval adjusted", stated.Text)
	}
	if !slices.Contains(c.Problems, p) { // it has two ends
		c.Problems = append(c.Problems, p)
	}
}
