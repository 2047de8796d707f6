package source

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A Quote is a passage of a source's text and its place there. Positions count
// code points from 0, and End is exclusive.
type Quote struct {
	Exact  string `json:"exact"`
	Prefix string `json:"prefix"`
	Suffix string `json:"suffix"`
	Start  int    `json:"start"`
	End    int    `json:"end"`
}

// contextLength is how many code points a quote keeps of the text on each side.
const contextLength = 32

// Errors returned by Locate.
var (
	ErrNoWords  = errors.New("there are no words to look for")
	ErrNotFound = errors.New("the words are not in the source's text")
)

// Locate returns the first occurrence of words in text and the number of occurrences.
// Differences in white space are ignored.
func Locate(text, words string) (q Quote, occurrences int, err error) {
	collapsed, words := Collapse(text), Collapse(words)
	if words == "" {
		return Quote{}, 0, ErrNoWords
	}
	// The words and the text may use different Unicode normal forms.
	spellings := []string{words, norm.NFC.String(words), norm.NFD.String(words)}
	spelling := slices.IndexFunc(spellings, func(s string) bool { return strings.Contains(collapsed, s) })
	if spelling < 0 {
		return Quote{}, 0, ErrNotFound
	}
	words = spellings[spelling]
	before, _, _ := strings.Cut(collapsed, words)
	// Collapsing keeps every visible character, so counting them leads back
	// from the collapsed text to the original.
	first := visible(before)
	last := first + visible(words) - 1
	seen, runes := 0, []rune(text)
	for i, r := range runes {
		if isSpace(r) {
			continue
		}
		if seen == first {
			q.Start = i
		}
		if seen == last {
			q.End = i + 1
			break
		}
		seen++
	}
	q.Exact = string(runes[q.Start:q.End])
	q.Prefix = string(runes[max(q.Start-contextLength, 0):q.Start])
	q.Suffix = string(runes[q.End:min(q.End+contextLength, len(runes))])
	return q, strings.Count(collapsed, words), nil
}

// visible counts the characters of collapsed text that are not spaces.
func visible(collapsed string) int {
	return utf8.RuneCountInString(collapsed) - strings.Count(collapsed, " ")
}

// In reports whether text contains q.Exact at q's position. Prefix and Suffix only
// help readers, and are not compared.
func (q Quote) In(text string) bool {
	position := 0
	for offset := range text {
		if position == q.Start {
			return strings.HasPrefix(text[offset:], q.Exact) && utf8.RuneCountInString(q.Exact) == q.End-q.Start
		}
		position++
	}
	return false
}
