package document

import (
	"strings"

	"claimset/git-claimset/memo"
)

// A Level is a level of confidence that a manuscript states, as in "95% CI".
type Level struct {
	Text string // as it is written, without its percent sign
	// Value and Step are as in a Number, in percent.
	Value, Step float64
	// Adjusted is set if the words around it speak of a correction for several comparisons,
	// and OneSided if they speak of a one-sided interval.
	Adjusted, OneSided bool
}

// A LevelledName is a macro or a Quarto variable that is given as an interval at some level.
type LevelledName struct {
	Position
	Name  string
	Level Level
}

const (
	levelNumber = `(?i)\b([5-9]\d(?:\.\d+)?)`
	// levelWords is what makes a level of the number before it.
	levelWords = `\s*%[\s-]*(?:(?:holm|bonferroni|adjusted|corrected|simultaneous|family-?wise|(?:one|two)-sided|` +
		`bootstrap|percentile|paired|exact|wald|t)[\s-]+)*(?:CIs?\b|(?:confidence|credible)(?:\s+intervals?)?|intervals?)`
	// levelLead is what stands between a level and either end of its interval.
	levelLead = `[\s:=,]*(?:of|from|is|was)?[\s(\[]*(?:[-−+]?[\d.]+\s*[%\pL]*\s*(?:to|and|[,;–-])?\s*)?$`
)

var (
	statedLevel = memo.Regexp(levelNumber + levelWords)
	levelBefore = memo.Regexp(levelNumber + levelWords + levelLead)
	levelAfter  = memo.Regexp(`(?i)^` + levelWords)
	adjusted    = memo.Regexp(`(?i)\b(holm|bonferroni|adjusted|corrected|simultaneous|family-?wise)\b`)
	oneSided    = memo.Regexp(`(?i)\bone-(sided|tailed)\b`)
)

func newLevel(digits, context string) Level {
	var n Number
	n.parse("", digits, "")
	return Level{digits, n.Value, n.Step, adjusted().MatchString(context), oneSided().MatchString(context)}
}

// levelsAround returns the levels that a sentence or a cell's labels state or, failing that, the caption.
func levelsAround(n Number) (levels []Level) {
	found := statedLevel().FindAllStringSubmatch(n.Context, -1)
	if found == nil {
		found = statedLevel().FindAllStringSubmatch(n.Caption, -1)
	}
	for _, m := range found {
		levels = append(levels, newLevel(m[1], n.Context+" "+n.Caption))
	}
	return levels
}

// levelLeadingTo returns the level of the interval that is being given where text ends, if there is one.
func levelLeadingTo(text, context string) (Level, bool) {
	if text = lastWords(text); !strings.Contains(text, "%") { // spares most numbers the search
		return Level{}, false
	}
	m := levelBefore().FindStringSubmatch(text)
	if m == nil {
		return Level{}, false
	}
	return newLevel(m[1], context), true
}

// addLevelledName notes a name if the markup before it, which plain turns into text, gives it a level.
func (d *Document) addLevelledName(name string, at Position, before string, plain func(string) string) {
	if before = lastWords(before); d.elsewhere[at] || !strings.Contains(before, "%") {
		return
	}
	before = plain(before)
	if level, found := levelLeadingTo(before, before); found {
		d.Levelled = append(d.Levelled, LevelledName{at, name, level})
	}
}

// lastWords returns the end of a text, from a space, so that 98.75% is not cut to 75%.
func lastWords(text string) string {
	const reach = 160
	if len(text) > reach {
		_, text, _ = strings.Cut(text[len(text)-reach:], " ")
	}
	return text
}
