package convention

import (
	"strings"

	"claimset/git-claimset/canon"
)

// A Direction says which values of a variable are the better ones.
type Direction string

// The directions. The zero value means that nobody has said.
const (
	Lower  Direction = "lower"
	Higher Direction = "higher"
)

// A Measure is what a term says about the results that have its name. It is stored
// as sentences at the end of the term's definition:
//
//	Lower is better. Also recorded as ["val_loss","eval/loss"].
type Measure struct {
	Better  Direction
	Aliases []string
}

const aliasPrefix = "Also recorded as "

var betterSentences = map[Direction]string{Lower: "Lower is better.", Higher: "Higher is better."}

// AddTo returns a definition with the measure's sentences at its end.
func (m Measure) AddTo(definition string) string {
	if definition = strings.TrimSpace(definition); m.Better == "" && len(m.Aliases) == 0 {
		return definition
	}
	if definition != "" && !strings.HasSuffix(definition, ".") {
		definition += "."
	}
	if m.Better != "" {
		definition += " " + betterSentences[m.Better]
	}
	if len(m.Aliases) > 0 {
		definition += " " + aliasPrefix + string(canon.Marshal(m.Aliases)) + "."
	}
	return strings.TrimSpace(definition)
}

// MeasureIn returns what a term's definition says about its results.
func MeasureIn(definition string) (m Measure) {
	if i := strings.LastIndex(definition, aliasPrefix+`["`); i >= 0 {
		var aliases []string
		if canon.Read([]byte(strings.TrimSuffix(definition[i+len(aliasPrefix):], ".")), &aliases) == nil {
			m.Aliases, definition = aliases, strings.TrimSpace(definition[:i])
		}
	}
	for direction, sentence := range betterSentences {
		if strings.HasSuffix(definition, sentence) {
			m.Better = direction
		}
	}
	return m
}
