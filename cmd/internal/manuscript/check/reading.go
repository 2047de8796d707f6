package check

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"claimset/cmd/internal/manuscript/document"
	"claimset/git-claimset/canon"
)

// A reading is a number of the paper, with what the words around it say.
type reading struct {
	document.Number
	*matcher
	words, caption wordSet
	// phrase has the same words in order.
	phrase string
	// unit is its unit, if the record has results in that unit.
	unit                      string
	percent, points, multiple bool
	// named holds the variables that its words name, and namedSettings the settings for
	// which they name a value.
	named, namedSettings map[string]bool
	// spelled counts the keywords of each variable that its words name in full.
	spelled map[string]int
}

func (m *matcher) read(n document.Number) *reading {
	r := &reading{Number: n, matcher: m, words: wordsOf(n.Context), caption: wordsOf(n.Caption), named: map[string]bool{}, namedSettings: map[string]bool{}}
	r.phrase = phrase(n.Context) + phrase(n.Caption)
	if unit := cmp.Or(unitNames[n.Unit], n.Unit); m.units[unit] && n.Unit != "by" {
		r.unit = unit
	}
	r.percent = slices.Contains([]string{"%", "percent", "per"}, n.Unit)
	r.points = slices.Contains([]string{"point", "points", "pp", "percentage"}, n.Unit)
	r.multiple = slices.Contains([]string{"×", "x", "times", "-fold"}, n.Unit) || n.Factor || n.InTable && r.words.hasAny("ratio speedup")
	for _, words := range []wordSet{r.words, r.caption} {
		if len(r.named) > 0 {
			break
		}
		for variable, keywords := range m.variables {
			if slices.ContainsFunc(keywords, words.has) {
				r.named[variable] = true
			}
		}
	}
	r.spelled = r.spelledOut()
	for key, names := range m.names {
		for name := range names {
			r.namedSettings[key] = r.namedSettings[key] || r.words[name] && (n.InTable || !smallWords[name])
		}
	}
	return r
}

// checked reports whether the number is taken for a result. Most whole numbers are
// not: they count layers, seeds or pages. Nor is one that looks like a version.
func (r *reading) checked() bool {
	switch {
	case r.percent || r.points || r.unit != "" || r.InTable:
		return true
	case r.Whole:
		return r.significant(4)
	}
	return !r.AfterName || r.Signed || r.Value < 1 || len(r.named) > 0
}

// significant reports whether the number has at least n significant digits.
func (r *reading) significant(n int) bool {
	return math.Round(math.Abs(r.Value)/r.Step) >= math.Pow10(n-1)
}

// scales returns the factors by which the paper may have multiplied a value.
func (r *reading) scales() []float64 {
	if r.unit == "" && !r.multiple && (r.InTable || r.Spread || r.significant(4) || strings.Contains(r.Context, "%") || r.words.hasAny("percent percentage point pp")) {
		return []float64{1, 100}
	}
	return []float64{1}
}

// couldBe reports whether the number, as it is worded, could be v times scale.
func (r *reading) couldBe(v *value, scale float64) bool {
	comparison := v.kind == difference || v.kind == ratio || v.kind == change
	switch {
	case v.kind == setting:
		return !r.InTable && (scale == 1 || r.percent)
	case r.Signed && !r.hasSignOf(v):
		return false // without a sign it may be a size, as in "it loses 0.4"
	case comparison && len(r.named) > 0 && !r.named[v.variable] && !r.multiple && (r.unit == "" || r.unit != v.unit):
		return false
	case v.kind == ratio:
		return r.multiple && scale == 1 || r.percent && scale == 100 && v.x < 1 && r.words.hasAny("of")
	case v.kind == change:
		return scale == 100 && (r.percent || r.InTable && r.words.hasAny("change relative reduction saving gain"))
	case r.unit != "" && v.unit != "" && r.unit != v.unit, scale == 100 && (math.Abs(v.x) > 1 || v.unit != "" && v.unit != "proportion"):
		return false
	case (r.percent || r.points || r.multiple) && scale == 1 && v.unit != "" && v.unit != "%" && !r.InTable:
		return false
	case v.kind == difference:
		return r.points || r.unit != "" || r.words.hasAny("difference diff gain gap improvement drop") || !r.InTable && r.words.hasAny("by")
	case v.kind == complement:
		return r.mentions("error misclassified misclassification")
	case v.kind == average:
		return r.words.hasAny("average avg mean overall across")
	case v.kind == summary && v.part == "median":
		return r.mentions("median")
	case v.kind == summary && v.part == "se":
		return r.mentions("se sem error")
	case v.kind == summary && strings.HasSuffix(v.part, " end"):
		return r.mentions("interval ci")
	case v.kind == repetition:
		return r.words.hasAny("seed fold trial run replicate best worst lowest highest min max minimum maximum range single") || r.namesRepetition(v)
	}
	return true
}

// mentions reports whether any of a list of words is beside the number, or in its table's caption.
func (r *reading) mentions(list string) bool { return r.words.hasAny(list) || r.caption.hasAny(list) }

// namesRepetition reports whether the number is in a table whose labels give the
// number of v's repetition.
func (r *reading) namesRepetition(v *value) bool {
	return r.InTable && slices.ContainsFunc(v.settings, func(s canon.Entry[canon.Value]) bool {
		return slices.Contains(repetitionKeys, s.Key) && slices.Contains(strings.Fields(r.Context), s.Value.String())
	})
}

// contradicted is the fit of a value when the number's words speak only of other things.
const contradicted = -1

// fit counts how many of the things that describe v are named beside the number.
func (r *reading) fit(v *value) int {
	if v.kind == setting {
		return 0
	}
	fit, agrees := 0, map[string]bool{}
	for _, s := range v.settings {
		if name, isText := s.Value.Text(); isText && r.words[squash(name)] {
			fit, agrees[s.Key] = fit+1, true
		}
	}
	for _, s := range v.settings {
		if _, isText := s.Value.Text(); isText && r.namedSettings[s.Key] && !agrees[s.Key] && s.Key != "comparator" {
			return contradicted
		}
	}
	if r.named[v.variable] || r.unit != "" && r.unit == v.unit {
		return fit + 1
	} else if len(r.named) > 0 && r.InTable {
		return contradicted
	}
	return fit
}
