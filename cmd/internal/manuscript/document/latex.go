package document

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"claimset/git-claimset/memo"
)

// A latexReader reads a LaTeX file and those that it inputs.
type latexReader struct {
	*Document
	root         string   // the folder of the main file, from which TeX finds the others
	graphicsPath []string // from \graphicspath
	svgPath      []string // from \svgpath
}

var (
	latexComment = memo.Regexp(`(?s)\\verb\|[^|\n]*\||\\url\{[^}]*\}|\\.|%[^\n]*`)
	// Display mathematics states formulas, whose constants are no results.
	latexSkipped = memo.Regexp(`(?s)\\\\|\\\[.*?\\\]|\$\$.*?\$\$|\\iffalse\b.*?\\fi\b|` + environments(`verbatim lstlisting minted comment
		tikzpicture picture thebibliography equation align alignat gather multline eqnarray displaymath algorithmic`))
	latexCommand = memo.Regexp(`\\([A-Za-z@]+)\*?|\\.`)
	// Only these commands of a preamble put text in the paper, or name other files.
	latexPreamble = memo.Regexp(`\\(input|include|graphicspath|svgpath|title|newcommand|providecommand|def)\b`)
	texLength     = memo.Regexp(`[-+]?[\d.]+(pt|bp|em|ex|mm|cm|in)\b|[\d.]+\s*\\(line|text|column|paper)(width|height)|[\d.]+\s*\\baselineskip`)
)

// environments returns a pattern for each of the named environments, whole.
func environments(names string) string {
	var each []string
	for name := range strings.FieldsSeq(names) {
		each = append(each, fmt.Sprintf(`\\begin\{%[1]s\*?\}.*?\\end\{%[1]s\*?\}`, name))
	}
	return strings.Join(each, "|")
}

func (r *latexReader) include(file string, inPreamble bool, depth int) error {
	if depth > MaxDepth {
		return fmt.Errorf("%s is included through more than %d files", file, MaxDepth)
	}
	text, err := r.load(file)
	if err != nil {
		return err
	}
	text = latexComment().ReplaceAllStringFunc(text, func(found string) string {
		if len(found) > 1 && found[0] == '\\' && utf8.RuneCountInString(found) == 2 {
			return found // such as \%
		}
		return "\t"
	})
	text = latexSkipped().ReplaceAllStringFunc(text, func(found string) string {
		if found == `\\` { // so that \\[1ex] does not open a formula
			return found
		}
		return blank(found)
	})
	text, _, _ = strings.Cut(text, `\end{document}`)
	if at := tooDeep(text); at >= 0 {
		return fmt.Errorf("%s: braces are nested more than %d deep", indexLines(file, text).at(at), MaxBraces)
	}
	bodyStart := max(0, strings.Index(text, `\begin{document}`))
	if inPreamble {
		bodyStart = len(text)
	}
	preamble := keepCommands(text[:bodyStart], latexPreamble())
	text = preamble + text[bodyStart:]

	lines := indexLines(file, text)
	for _, m := range latexCommand().FindAllStringSubmatchIndex(text, -1) {
		if m[2] < 0 {
			continue
		}
		name, at := text[m[2]:m[3]], lines.at(m[0])
		r.addLevelledName(name, at, text[:m[0]], plainLatex)
		if err := r.follow(name, text[m[1]:], at, m[0] < len(preamble), depth); err != nil {
			return err
		}
	}
	r.addParagraphs(Position{file, 1}, plainLatex(r.cutTables(lines, text)))
	return nil
}

// tooDeep returns the offset at which braces pass MaxBraces, or -1.
func tooDeep(text string) int {
	for i, depth := 0, 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '}':
			depth = max(depth-1, 0)
		case '{':
			if depth++; depth > MaxBraces {
				return i
			}
		}
	}
	return -1
}

// follow notes the use of a command, whose arguments start rest, and reads any file that it names.
func (r *latexReader) follow(name, rest string, at Position, inPreamble bool, depth int) error {
	switch name {
	case "input", "include", "subfile":
		target := firstArgument(rest)
		if strings.ContainsAny(target, `\#`) { // TeX alone knows what a macro expands to
			return nil
		}
		file := firstFile(from(r.root, target+".tex"), from(r.root, target), from(filepath.Dir(at.File), target+".tex"))
		if file == "" && !inPreamble { // a preamble may input files of the TeX installation
			return fmt.Errorf("%s inputs %s, which is not there", at, target)
		} else if file != "" {
			return r.include(file, inPreamble, depth+1)
		}
	case "graphicspath":
		r.graphicsPath = folders(firstArgument(rest))
	case "svgpath":
		r.svgPath = folders(firstArgument(rest))
	case "includegraphics":
		r.addGraphic(at, firstArgument(rest), r.graphicsPath, "", ".pdf", ".png", ".jpg", ".jpeg", ".eps")
	case "includesvg":
		r.addGraphic(at, firstArgument(rest), slices.Concat(r.svgPath, r.graphicsPath), ".svg", "")
	default:
		r.addName(name, at)
	}
	return nil
}

// folders splits a search path such as {figures/}{plots/}.
func folders(path string) []string {
	return strings.FieldsFunc(path, func(c rune) bool { return c == '{' || c == '}' })
}

// addGraphic notes an image, which TeX looks for beside the main file and then in dirs.
func (r *latexReader) addGraphic(at Position, name string, dirs []string, extensions ...string) {
	if strings.ContainsAny(name, `\#`) {
		return
	}
	var paths []string
	for _, dir := range append([]string{""}, dirs...) {
		for _, ext := range extensions {
			paths = append(paths, from(r.root, filepath.Join(dir, name+ext)))
		}
	}
	r.addFigure(at, name, paths...)
}

// keepCommands blanks all of text but the commands that match, with their arguments.
func keepCommands(text string, commands *regexp.Regexp) string {
	var kept strings.Builder
	for {
		m := commands.FindStringSubmatchIndex(text)
		if m == nil {
			return kept.String() + blank(text) + "\t"
		}
		end, arguments := m[1], 1
		if slices.Contains([]string{"newcommand", "providecommand", "def"}, text[m[2]:m[3]]) {
			arguments = 2
		}
		end += skipArguments(text[end:], arguments)
		kept.WriteString(blank(text[:m[0]]) + text[m[0]:end] + ";")
		text = text[end:]
	}
}

// group returns the length of the bracketed group that starts text.
func group(text string, open, shut byte) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case open:
			depth++
		case shut:
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

// skipArguments returns the length of the n arguments that start text, with the
// optional arguments among them.
func skipArguments(text string, n int) int {
	for end := 0; ; {
		rest := strings.TrimLeft(text[end:], " \t")
		length := 0
		switch {
		case strings.HasPrefix(rest, "[") && (n > 0 || end == 0 && rest == text):
			length = group(rest, '[', ']')
		case n > 0 && strings.HasPrefix(rest, "("): // as in \cmidrule(lr){2-3}
			length = group(rest, '(', ')')
		case n > 0 && strings.HasPrefix(rest, "{"):
			length, n = group(rest, '{', '}'), n-1
		case n > 0 && strings.HasPrefix(rest, `\`):
			length, n = len(latexCommand().FindString(rest)), n-1
		}
		if length == 0 {
			return end
		}
		end = len(text) - len(rest) + length
	}
}

// firstArgument returns the first required argument of a command, whose arguments start text.
func firstArgument(text string) string {
	all := text[:skipArguments(text, 1)]
	if all == "" { // as in \input file
		word, _, _ := strings.Cut(strings.TrimLeft(text, " "), "\n")
		word, _, _ = strings.Cut(word, " ")
		return strings.TrimSpace(word)
	}
	if all = strings.TrimSpace(all); all[0] == '[' {
		all = strings.TrimSpace(all[group(all, '[', ']'):])
	}
	return strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(all, "{"), "}"))
}
