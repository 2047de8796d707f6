package document

import (
	"slices"
	"strconv"
	"strings"

	"claimset/git-claimset/memo"
)

var (
	latexTable = memo.Regexp(`(?s)\\begin\{(tabular|longtable|tabularx|tabular\*)\}(.*?)\\end\{(?:tabular|longtable|tabularx|tabular\*)\}`)
	cellEnd    = memo.Regexp(`\\\\|\\tabularnewline|\\.|&`)
	headerRule = memo.Regexp(`\\(midrule|hline)\b`)
	spanning   = memo.Regexp(`\\multicolumn\s*\{(\d{1,2})\}`)
)

// cutTables adds the numbers in the tables of a file, and returns its text without them.
func (r *latexReader) cutTables(lines lineIndex, text string) string {
	var rest strings.Builder
	done := 0
	for _, m := range latexTable().FindAllStringSubmatchIndex(text, -1) {
		layout := 1 // the arguments that give the columns, and any width
		if name := text[m[2]:m[3]]; name == "tabularx" || name == "tabular*" {
			layout = 2
		}
		start := m[4] + skipArguments(text[m[4]:m[5]], layout)
		rows, headers := splitTable(lines.at(start), text[start:m[5]])
		r.addTable(rows, headers, captionNear(text[done:m[0]], text[m[1]:]))
		rest.WriteString(text[done:m[0]] + blank(text[m[0]:m[1]]))
		done = m[1]
	}
	return rest.String() + text[done:]
}

// splitTable returns the cells of a table's body, and how many rows come before
// the first rule inside it.
func splitTable(at Position, body string) (rows [][]cell, headers int) {
	var row []cell
	start := 0
	for _, m := range append(cellEnd().FindAllStringIndex(body, -1), []int{len(body), len(body)}) {
		separator := body[m[0]:m[1]]
		if len(separator) == 2 && separator != `\\` { // an escape, or the start of a command
			continue
		}
		source := body[start:m[0]]
		if headers == 0 && len(row) == 0 && headerRule().MatchString(source) {
			headers = len(rows)
		}
		c := cell{at: at, text: plainLatex(source)}
		row = append(row, c)
		if span := spanning().FindStringSubmatch(source); span != nil {
			n, _ := strconv.Atoi(span[1]) // the pattern allows only digits
			c.continued = true
			row = append(row, slices.Repeat([]cell{c}, max(n-1, 0))...)
		}
		if at, start = at.after(source), m[1]; separator != "&" {
			if len(row) > 1 {
				rows = append(rows, row)
			}
			row = nil
		}
	}
	if headers == 0 && len(rows) > 0 && !measured().MatchString(rows[0][len(rows[0])-1].text) {
		headers = 1
	}
	return rows, headers
}

// captionNear returns the caption of the float that holds a table, given the text on each side.
func captionNear(before, after string) string {
	start := strings.LastIndex(before, `\begin{table`)
	if start < 0 || strings.Contains(before[start:], `\end{table`) {
		return ""
	}
	after, _, _ = strings.Cut(after, `\end{table`)
	_, caption, _ := strings.Cut(before[start:]+after, `\caption`)
	return plainLatex(firstArgument(caption))
}
