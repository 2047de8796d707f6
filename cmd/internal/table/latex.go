package table

import (
	"strings"

	"claimset/cmd/internal/escape"
)

// LaTeX returns the lines of a tabular with booktabs' rules. Cells that are numbers
// are taken to be typeset already.
func (t Table) LaTeX() []string {
	var alignment string
	for _, c := range t {
		if c.numeric() {
			alignment += "r"
		} else {
			alignment += "l"
		}
	}
	lines := []string{`\begin{tabular}{` + alignment + `}`, `\toprule`}
	for i, row := range t.rows(func(c Cell) string {
		if c.IsNumber {
			return c.Text
		}
		return latexEscapes.Replace(escape.Line(c.Text))
	}) {
		if lines = append(lines, strings.Join(row, " & ")+` \\`); i == 0 {
			lines = append(lines, `\midrule`)
		}
	}
	return append(lines, `\bottomrule`, `\end{tabular}`)
}

// latexEscapes also guards [ and *, which the \\ that ends the row before would take for its own.
var latexEscapes = strings.NewReplacer(
	`\`, `\textbackslash{}`, "~", `\textasciitilde{}`, "^", `\textasciicircum{}`, "<", `\textless{}`, ">", `\textgreater{}`, "|", `\textbar{}`,
	"#", `\#`, "$", `\$`, "%", `\%`, "&", `\&`, "_", `\_`, "{", `\{`, "}", `\}`, "[", "{[}", "*", "{*}", "--", "-{}-",
)
