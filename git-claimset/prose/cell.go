package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// SpreadsheetText returns text as a CSV cell that no spreadsheet runs as a formula, by
// putting an apostrophe before it if need be. Text that starts with an
// apostrophe gets one too, so taking one off always gives the text back.
func SpreadsheetText(text string) string {
	visible := strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) })
	if first, _ := utf8.DecodeRuneInString(visible); strings.ContainsRune("=+-@＝＋－＠'", first) {
		return "'" + text
	}
	return text
}
