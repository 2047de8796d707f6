package document

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"claimset/git-claimset/memo"
	"claimset/git-claimset/prose"
)

// A Number is a number that a manuscript may have taken from a measurement.
type Number struct {
	Position
	Text  string // as it is written, without its unit
	Value float64
	// Step is the place value of its last significant digit: 0.01 for 2.80.
	Step float64
	// Whole is set if it has no decimals and no exponent, and Signed if it has a plus or a minus.
	Whole, Signed bool
	// Unit is the sign or word after it, in lower case, such as "%", "×" or "ms".
	Unit string
	// Context is its sentence or, in a table, the labels of its row and column.
	Context string
	InTable bool
	// Spread is set if it follows ±.
	Spread bool
	// Factor is set if it follows words such as "a factor of".
	Factor bool
	// AfterName is set if it follows a capitalised name, as a version does.
	AfterName bool
	// Caption is the caption of its table, if that is known.
	Caption string
	// Levels holds the level of confidence that leads up to it or, without one, all that are stated around it.
	Levels []Level
	// OwnLevel is set if those are surely the number's: they lead up to it, or head its table.
	OwnLevel bool
}

var (
	numeral     = memo.Regexp(`([-−+]?)((?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?|\.\d+)(?:[eE]([-−+]?\d{1,3})\b|\s*[×x·]\s*10\^?\(?([-−+]?\d{1,3})\)?)?`)
	unitAfter   = memo.Regexp(`^[ \t\n\x{a0}\x{202f}\x{2009}]*(%|×|-fold|[\pL/]+)`)
	sentenceEnd = memo.Regexp(`[.?!]["”)]?\s+\p{Lu}`)

	// What comes before a number that counts a part of a document, or that only bounds a value.
	partBefore = memo.Regexp(`(?i)(\b(sec(tion)?|chap(ter)?|tab(le)?|fig(ure)?|eq(uation|n)?|appendix|theorem|lemma|corollary|definition|algorithm|` +
		`version|page|pp?|vol(ume)?|no|line|step)s?\.?|§)\s*[(\[]?([\d.]+\)?\s*(,|and|to|or|–)\s*\(?)*$`)
	boundBefore = memo.Regexp(`(?i)([<>≤≥]=?|\b(at least|(more|less|fewer|greater) than|over|under|above|below|within|up to))\s*$`)
	// A name such as Python, before its version. Some well-known ones have no capital.
	nameBefore = memo.Regexp(`[^.?!\s]\s+\pL*\p{Lu}\pL*\p{Ll}\pL*\s+$|\b(R|CUDA|GCC|SPSS|SAS|MATLAB|BY)\s+$|` +
		`\b(scikit-\w+|sklearn|numpy|scipy|pandas|statsmodels|matplotlib|torch|transformers|lme4|ggplot2|dplyr|tidyverse)\s+$`)
	factorBefore = memo.Regexp(`(?i)\b(factor|ratio|speed-?up)\s+(of|is|was)\s+(about\s+)?$`)
	// What follows a number that is part of an identifier, a time, a date or a fraction.
	joinedAfter = memo.Regexp(`^([.:/]\d|-\d\d-|-\pL|[_^])`)
)

// maxContext is how much of a sentence is kept with each of its numbers.
const maxContext = 1000

// addParagraphs adds the numbers in running text, which starts at a position.
func (d *Document) addParagraphs(at Position, text string) {
	for paragraph := range strings.SplitAfterSeq(text, "\n\n") {
		if strings.TrimSpace(paragraph) != "" {
			d.Paragraphs = append(d.Paragraphs, paragraph)
		}
		start := 0
		for _, end := range append(sentenceEnd().FindAllStringIndex(paragraph, -1), []int{len(paragraph) - 1}) {
			sentence := paragraph[start : end[0]+1]
			if abbreviates(sentence) && end[0]+1 < len(paragraph) {
				continue
			}
			// A comment at the end of a sentence marks all of it.
			if d.elsewhere[at.after(strings.TrimRight(sentence, " \t\n"))] {
				d.Skipped += len(numeral().FindAllStringIndex(sentence, -1))
			} else {
				d.addNumbers(at, sentence, Number{Context: prose.Brief(sentence, maxContext)})
			}
			at, start = at.after(sentence), end[0]+1
		}
	}
}

func abbreviates(sentence string) bool {
	return slices.ContainsFunc([]string{" vs.", " cf.", "e.g.", "i.e."}, func(word string) bool { return strings.HasSuffix(sentence, word) })
}

// addNumbers adds the numbers in text, each with the context that template gives.
func (d *Document) addNumbers(at Position, text string, template Number) {
	const reach = 60 // how much of the text before a number can say what it is
	counted := 0
	template.Levels, template.OwnLevel = levelsAround(template), template.InTable
	for _, m := range numeral().FindAllStringSubmatchIndex(text, -1) {
		group := func(i int) string {
			if m[2*i] < 0 {
				return ""
			}
			return strings.ReplaceAll(text[m[2*i]:m[2*i+1]], "−", "-")
		}
		at, counted = at.after(text[counted:m[0]]), m[0]
		sign, before, after := group(1), text[max(0, m[0]-reach):m[0]], text[m[1]:]
		last, _ := utf8.DecodeLastRuneInString(before)
		if unicode.IsLetter(last) || sign == "" && unicode.IsDigit(last) || strings.ContainsRune("_^.:/#@", last) {
			continue // it is part of a name, as in int8 or SST-2
		}
		if sign != "" && (unicode.IsDigit(last) || last == '%') { // a range, as in 0.2-0.4
			sign = ""
		}
		n := template
		n.Position, n.Text, n.Signed = at, sign+text[m[4]:m[1]], sign != ""
		n.parse(sign, group(2), cmp.Or(group(3), group(4)))
		if unit := unitAfter().FindStringSubmatch(after); unit != nil {
			n.Unit = strings.ToLower(unit[1])
		}
		n.Spread = strings.HasSuffix(strings.TrimSpace(before), "±")
		n.Factor = factorBefore().MatchString(before)
		n.AfterName = !n.InTable && nameBefore().MatchString(before)
		if level, found := levelLeadingTo(text[:m[0]], n.Context+" "+n.Caption); found {
			n.Levels, n.OwnLevel = []Level{level}, true
		}
		if d.elsewhere[at] || math.IsInf(n.Value, 0) || !n.mayBeMeasured(before, after) {
			d.Skipped++
		} else {
			d.Numbers = append(d.Numbers, n)
		}
	}
}

// parse sets the value and the precision. The zeros that end a whole number of
// more than two digits are taken as rounding.
func (n *Number) parse(sign, digits, exponent string) {
	digits = strings.ReplaceAll(digits, ",", "")
	_, fraction, _ := strings.Cut(digits, ".")
	power, _ := strconv.Atoi(exponent)                                               // none is 0
	n.Value, _ = strconv.ParseFloat(fmt.Sprintf("%s%se%d", sign, digits, power), 64) // out of range is infinite
	n.Whole = fraction == "" && exponent == ""
	place := power - len(fraction)
	if n.Whole && len(digits) > 2 {
		place = min(len(digits)-len(strings.TrimRight(digits, "0")), len(digits)-2)
	}
	n.Step = math.Pow10(place)
}

// mayBeMeasured reports whether the text around a number leaves it open that it is a result.
func (n *Number) mayBeMeasured(before, after string) bool {
	scaled := n.Unit == "%" || n.Unit == "×" || n.Unit == "-fold"
	switch {
	case n.Unit != "-fold" && joinedAfter().MatchString(after), levelAfter().MatchString(after), boundBefore().MatchString(before):
		return false
	case scaled:
		return true
	case partBefore().MatchString(before):
		return false
	case n.Whole && len(n.Text) == 4 && 1900 <= n.Value && n.Value <= 2100:
		return false // a year
	}
	return true
}
