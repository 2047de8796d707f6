package datafile

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/results"
)

// A cellKind says whether a cell can give a result.
type cellKind int

const (
	numberCell    cellKind = iota // 0.5, tensor(0.5) or 0.5 ± 0.1
	missingCell                   // NA, NaN or a spreadsheet's error
	markedCell                    // <2e-16 or 0.31***: a measurement, but not a plain value
	ambiguousCell                 // 10 mg or <18: a measurement or a condition
	listCell
	textCell
	cellKinds
)

// A cell is what one value of a file means.
type cell struct {
	kind cellKind
	// value is set for a numberCell, and for an ambiguousCell that could give a result.
	value, plusMinus canon.Value
	unit             string
	// problem says why the cell gives no result.
	problem string
}

// fill puts the cell's value, unit and uncertainty in o.
func (c cell) fill(o *event.Observation) {
	if o.Value = c.value; c.unit != "" {
		o.Unit = canon.Text(c.unit)
	}
	if c.plusMinus != "" { // ± does not say whether it is a standard deviation or an error
		o.Uncertainty = `[{"kind":"unspecified","value":` + c.plusMinus + `}]`
	}
}

// readCell interprets a value. In text, mark decides what 1.234 means.
func readCell(v canon.Value, mark decimalMark) cell {
	switch v.Kind() {
	case canon.KindNumber:
		if _, finite := v.Float(); finite {
			return cell{kind: numberCell, value: v}
		}
		return cell{kind: missingCell}
	case canon.KindNull:
		return cell{kind: missingCell}
	case canon.KindList:
		if only := results.Unwrap(v); only.Kind() == canon.KindNumber { // as R and CatBoost write a number
			return readCell(only, mark)
		}
		return cell{kind: listCell}
	}
	if text, isText := v.Text(); isText {
		return readText(text, mark)
	}
	return cell{kind: textCell}
}

// longestNumber is the length of the longest text that is searched for a number.
const longestNumber = 200

type cellPatterns struct{ wrapped, plusMinus, unit, currency, bound, marked, stataMissing *regexp.Regexp }

var patterns = sync.OnceValue(func() cellPatterns {
	parts := strings.NewReplacer(
		"NUMBER", `([-+−]?(?:\d[\d.,]*\d|\d\.?|\.\d+)(?:[eE][-+]?\d+)?\pZ?%?)`,
		"UNIT", `([\pL°][\pL°²³]*(?:[/^·][\pL\d²³]+)*)`,
		"MARKS", `[*†‡§¶#+.\pZ¹²³ᵃᵇᶜ]`,
		" ", `\pZ*`,
	)
	compile := func(expr string) *regexp.Regexp { return regexp.MustCompile("^(?:" + parts.Replace(expr) + ")$") }
	return cellPatterns{
		// How PyTorch, TensorFlow, JAX and NumPy print a scalar.
		wrapped:      compile(`(?:tensor|tf\.Tensor|[aA]rray|(?:np|numpy)\.(?:float|u?int)\d*)\((\[+[^\]]*\]+|[^,\[]*)(?:,.*)?\)`),
		plusMinus:    compile(`NUMBER (?:UNIT )?(?:±|\+/-|\+-|\$?\\pm\$?) NUMBER (?:UNIT)?`),
		unit:         compile(`NUMBER UNIT`),
		currency:     compile(`(\p{Sc}) NUMBER|NUMBER (\p{Sc})`),
		bound:        compile(`(?:[pP] )?(?:[<>]=?|[≤≥]) NUMBER MARKS*(?:UNIT)?`),
		marked:       compile(`NUMBER MARKS+|[~≈] NUMBER|(?:NUMBER MARKS*)?[(\[][-+−±\d.,;eE%–\pZ]+[)\]]MARKS*`),
		stataMissing: compile(`\.[a-z]`),
	}
})

// readText interprets text that may hold a number with something around it.
func readText(text string, mark decimalMark) cell {
	switch text = strings.TrimSpace(text); {
	case len(text) > longestNumber:
		return cell{kind: textCell}
	case isMissing(text):
		return cell{kind: missingCell}
	case !strings.ContainsAny(text, "0123456789.("):
		return cell{kind: textCell}
	}
	p := patterns()
	if m := p.wrapped.FindStringSubmatch(text); m != nil {
		if inner := strings.Trim(m[1], "[] "); !isMissing(inner) {
			return measured(numberCell, point, inner, "")
		}
		return cell{kind: missingCell}
	}
	if m := p.plusMinus.FindStringSubmatch(text); m != nil {
		return withUncertainty(mark, m[1], m[2], m[3], m[4])
	}
	if looksNumeric(text) {
		c := measured(ambiguousCell, mark, text, "")
		c.problem = "is text, not a number"
		return c
	}
	if m := p.unit.FindStringSubmatch(text); m != nil {
		return measured(ambiguousCell, mark, m[1], m[2])
	}
	if m := p.currency.FindStringSubmatch(text); m != nil {
		return measured(ambiguousCell, mark, m[2]+m[3], m[1]+m[4])
	}
	if m := p.bound.FindStringSubmatch(text); m != nil {
		c := cell{kind: markedCell, problem: "is a bound, not a value"}
		if isDigits(strings.TrimSpace(m[1])) { // such as an age group
			c.kind = ambiguousCell
		}
		return c
	}
	switch {
	case p.stataMissing.MatchString(text):
		return cell{kind: ambiguousCell, problem: "is a missing value"}
	case !p.marked.MatchString(text):
		return cell{kind: textCell}
	case strings.ContainsAny(text, ".*†‡"):
		return cell{kind: markedCell, problem: "is not a plain number"}
	}
	return cell{kind: ambiguousCell, problem: "is not a plain number"} // such as 65+, or the shape (64, 64)
}

// measured returns a cell of this kind for a number and its unit.
func measured(kind cellKind, mark decimalMark, number, unit string) cell {
	value := mark.choose(strings.TrimSpace(number))
	if _, finite := value.Float(); finite {
		return cell{kind: kind, value: value, unit: unit, problem: "is a number with a unit"}
	}
	if kind == numberCell {
		kind = markedCell
	}
	return cell{kind: kind, problem: "does not hold one definite number"}
}

func withUncertainty(mark decimalMark, value, unit, plusMinus, plusMinusUnit string) cell {
	c := measured(numberCell, mark, value, cmp.Or(unit, plusMinusUnit))
	c.plusMinus = mark.choose(strings.TrimSpace(plusMinus))
	size, finite := c.plusMinus.Float()
	// In 81 ± 2%, the 2% could be of 81 or of 100.
	if !finite || size < 0 || strings.Contains(value, "%") != strings.Contains(plusMinus, "%") || unit != "" && unit != plusMinusUnit {
		return cell{kind: markedCell, problem: "does not give its uncertainty in the unit of its value"}
	}
	return c
}

// noSavedValue stands for a workbook's formula that was saved without its value.
const noSavedValue = "a formula without a saved value"

// isMissing reports whether text is how a program or a spreadsheet says "no number".
func isMissing(text string) bool {
	switch strings.ToLower(text) {
	case "", "null", "na", "<na>", "n/a", "nan", "-nan", "inf", "+inf", "-inf", "infinity", "-infinity", ".", "-", "--", "–", "—",
		"#n/a", "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!", noSavedValue:
		return true
	}
	return text == "None"
}

// whyNoResult says why a cell with the value v in this column gives no result.
func (c cell) whyNoResult(column string, v canon.Value) string {
	switch {
	case c.kind == listCell:
		return "it is a list"
	case c.kind == missingCell:
		return "it is " + cmp.Or(results.Unwrap(v).String(), "empty")
	case c.kind == textCell:
		return quote(v.String()) + " is not a number"
	case c.value != "":
		return quote(v.String()) + " " + c.problem + "; " + option("measure", column) + " records it"
	}
	return quote(v.String()) + " " + c.problem
}
