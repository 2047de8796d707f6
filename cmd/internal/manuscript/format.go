package manuscript

import (
	"fmt"
	"path/filepath"
	"strings"
)

// A Format is a kind of file that a paper includes.
type Format string

// The formats. Numbers are written as LaTeX, Quarto or JSON, and tables as LaTeX, Markdown or CSV.
const (
	LaTeX    Format = "latex"
	Quarto   Format = "quarto"
	JSON     Format = "json"
	Markdown Format = "markdown"
	CSV      Format = "csv"
)

// FormatOf returns the format that a file's name implies, or "".
func FormatOf(file string) Format {
	return map[string]Format{
		".tex": LaTeX, ".yml": Quarto, ".yaml": Quarto, ".json": JSON, ".md": Markdown, ".qmd": Markdown, ".rmd": Markdown, ".csv": CSV,
	}[strings.ToLower(filepath.Ext(file))]
}

// number typesets a number that Rounding has formatted.
func (f Format) number(digits string) string {
	mantissa, exponent, scientific := strings.Cut(digits, "e")
	switch {
	case f == LaTeX && scientific:
		return fmt.Sprintf(`\ensuremath{%s\times10^{%s}}`, mantissa, exponent)
	case f == LaTeX && digits[0] == '-':
		return `\ensuremath{` + digits + "}"
	}
	return digits
}

func (f Format) interval(lower, upper string) string {
	return "[" + f.number(lower) + ", " + f.number(upper) + "]"
}
