package document

import (
	"strings"
	"sync"
)

// unreadArguments says, for commands that take them, how many arguments are not
// running text: keys, files, lengths and the like.
var unreadArguments = sync.OnceValue(func() map[string]int {
	counts := map[string]int{}
	for n, names := range []string{
		0: `item`,
		1: `label ref eqref pageref autoref cref Cref cite citep citet citealp citeauthor citeyear parencite textcite autocite nocite
			input include subfile includegraphics includesvg graphicspath svgpath
			bibliography bibliographystyle addbibresource usepackage documentclass
			href url doi vspace hspace scalebox rotatebox raisebox parbox linespread setstretch begin end color textcolor rowcolor
			cellcolor cline cmidrule newcommand providecommand def date author affiliation address email orcid thanks elsewhere`,
		2: `setlength addtolength setcounter renewcommand resizebox rule fontsize multirow multicolumn`,
		3: `definecolor specialrule`,
	} {
		for name := range strings.FieldsSeq(names) {
			counts[name] = n
		}
	}
	return counts
})

// latexSymbols are the commands that matter to how a number is read.
var latexSymbols = map[string]string{
	"%": "%", "percent": "%", "pm": "±", "times": "×", "cdot": "×", ",": "", "S": "§", "_": "_", "&": "&",
	"le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "textless": "<", "textgreater": ">", "textminus": "-", "Delta": "difference ",
	"ms": "ms", "second": "s", "ensuremath": "", "textbf": "", "mathbf": "", "emph": "", "textit": "", "underline": "",
}

var latexPunctuation = strings.NewReplacer("{,}", ",", "}{", " ", "{", "", "}", "", "$", "", "~", " ", "---", " — ", "--", "–")

// plainLatex returns LaTeX as plain text, with the same line breaks.
func plainLatex(text string) string {
	text = texLength().ReplaceAllString(text, " ")
	var plain strings.Builder
	for {
		m := latexCommand().FindStringIndex(text)
		if m == nil {
			return latexPunctuation.Replace(plain.String() + text)
		}
		plain.WriteString(text[:m[0]])
		name, end := strings.TrimSuffix(text[m[0]+1:m[1]], "*"), m[1]
		if symbol, isSymbol := latexSymbols[name]; isSymbol {
			plain.WriteString(symbol)
		} else {
			if n, takes := unreadArguments()[name]; takes {
				end += skipArguments(text[end:], n)
			}
			plain.WriteString(blank(text[m[0]:end]))
		}
		text = text[end:]
	}
}
