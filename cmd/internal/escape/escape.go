// Package escape makes text from a record safe to show on a terminal. It spells
// out the characters that could move the cursor, start a line or reverse the text.
package escape

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// Line escapes text so that it stays on one line.
func Line(text string) string { return replaceUnsafe(text, "", spell) }

// Lines is Line for text whose line breaks are meant.
func Lines(text string) string { return replaceUnsafe(text, "\n", spell) }

// JSON escapes indented JSON without changing its value.
func JSON(text string) string {
	return replaceUnsafe(text, "\n", func(r rune) string { return fmt.Sprintf(`\u%04x`, r) })
}

// Markdown puts a backslash before the characters that could start markup.
// An underscore within a word cannot, so val_loss stays as it is.
func Markdown(text string) string {
	var b strings.Builder
	runes := []rune(text)
	inWord := func(i int) bool { return 0 <= i && i < len(runes) && unicode.In(runes[i], unicode.L, unicode.N) }
	for i, r := range runes {
		if strings.ContainsRune("\\`*[]<>|&~$@", r) || r == '_' && (!inWord(i-1) || !inWord(i+1)) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}

func spell(r rune) string { return strings.Trim(strconv.QuoteRuneToASCII(r), "'") }

func replaceUnsafe(text, except string, with func(rune) string) string {
	var b strings.Builder
	b.Grow(len(text))
	for _, r := range text {
		unsafe := unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
		if unsafe && !strings.ContainsRune(except, r) {
			b.WriteString(with(r))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
