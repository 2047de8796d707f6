package document

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"claimset/git-claimset/memo"
)

var (
	frontMatter = memo.Regexp(`(?s)\A---\n.*?\n(---|\.\.\.)(\n|\z)`)
	abstract    = memo.Regexp(`(?m)^(title|abstract):.*(\n([ \t].*)?$)*`)
	fencedCode  = memo.Regexp("(?ms)^[ \\t]*```.*?^[ \\t]*```|^[ \\t]*~~~.*?^[ \\t]*~~~|<!--.*?-->")
	references  = memo.Regexp(`(?ims)^(#+ *|\*\*)?(references|bibliography)(\*\*)?( *\{[^}\n]*\})?[ \t]*$.*?(^#|^(\w )?appendix|\z)`)
	shortcode   = memo.Regexp(`\{\{<\s*(var|include)\s+"?([^\s">]+)"?\s*>\}\}`)
	image       = memo.Regexp(`!\[(?:[^\[\]]|\[[^\]]*\])*\]\(<?([^)\s>]+)|<img[^>]*\ssrc="([^"]+)"|include_graphics\("([^"]+)"`)
	// markdownMarkup matches what holds numbers that are no results: code, formulas, marked
	// numbers, attributes, addresses, citations, tags, and the numbers of headings.
	markdownMarkup = memo.Regexp("(?s:\\$\\$.*?\\$\\$)|`[^`\\n]*`|\\[[^\\[\\]]*\\]\\{\\.elsewhere\\}|\\{\\{<.*?>\\}\\}|\\{[#.][^}\\n]*\\}|\\{\\w+=[^}\\n]*\\}" +
		`|\]\([^)\n]*\)|\b(https?://|doi:\s*|arXiv:\s*)\S+|\[-?@[^\]]*\]|\[\^[^\]]*\]|</?[a-zA-Z][^>\n]*>|(?m:^(#+ +|\*\*)?\d+(\.\d+)*\.? +\p{Lu}\p{Ll})`)
	inlineMath = memo.Regexp(`\$[^$\s]([^$\n]*[^$\s])?\$`)
	tableRule  = memo.Regexp(`^[\s|:-]*-[\s|:-]*$`)
)

var markdownPunctuation = strings.NewReplacer(`\`, "", "**", "", "*", " ", "&lt;", "<", "&gt;", ">", "&nbsp;", " ", "&plusmn;", "±", "+/-", "±", "---", " — ", "--", "–")

func (d *Document) readMarkdown(file string, depth int) error {
	if depth > MaxDepth {
		return fmt.Errorf("%s is included through more than %d files", file, MaxDepth)
	}
	text, err := d.load(file)
	if err != nil {
		return err
	}
	dir, lines := filepath.Dir(file), indexLines(file, text)
	uncommented := htmlComment().ReplaceAllStringFunc(text, func(comment string) string { return strings.Repeat(" ", len(comment)) })
	for _, m := range image().FindAllStringSubmatchIndex(uncommented, -1) {
		name := string(image().ExpandString(nil, "$1$2$3", uncommented, m))
		if !strings.Contains(name, "://") {
			d.addFigure(lines.at(m[0]), name, from(dir, name), from(dir, strings.ReplaceAll(name, "%20", " ")))
		}
	}
	for _, m := range shortcode().FindAllStringSubmatchIndex(uncommented, -1) {
		if name := text[m[4]:m[5]]; text[m[2]:m[3]] == "var" {
			d.addName(name, lines.at(m[0]))
			d.addLevelledName(name, lines.at(m[0]), uncommented[:m[0]], markdownPunctuation.Replace)
		} else if err := d.readMarkdown(from(dir, name), depth+1); err != nil {
			return err
		}
	}
	d.addMarkdown(file, text)
	return nil
}

var htmlComment = memo.Regexp(`(?s)<!--.*?-->`)

// readQuartoVariables reads the _variables.yml of the project that a Quarto file is in.
func (d *Document) readQuartoVariables(file string) error {
	dir := filepath.Dir(file)
	if found := firstFile(filepath.Join(dir, "_variables.yml"), filepath.Join(dir, "..", "_variables.yml")); found != "" {
		_, err := d.load(found)
		return err
	}
	return nil
}

// addMarkdown adds the numbers in the text and the tables of a Markdown file.
func (d *Document) addMarkdown(file, text string) {
	text = frontMatter().ReplaceAllStringFunc(text, keepAbstract)
	for _, skipped := range []*regexp.Regexp{fencedCode(), references(), markdownMarkup()} {
		text = skipped.ReplaceAllStringFunc(text, blank)
	}
	text = inlineMath().ReplaceAllStringFunc(text, plainLatex)

	lines := strings.Split(text, "\n")
	for i := 0; i+1 < len(lines); i++ {
		if !strings.Contains(lines[i], "|") || !tableRule().MatchString(lines[i+1]) {
			continue
		}
		var rows [][]cell
		for header := i; i < len(lines) && strings.Contains(lines[i], "|"); i++ {
			if i != header+1 {
				rows = append(rows, splitRow(Position{file, i + 1}, lines[i]))
			}
			lines[i] = ""
		}
		d.addTable(rows, 1, "")
	}
	d.addParagraphs(Position{file, 1}, markdownPunctuation.Replace(strings.Join(lines, "\n")))
}

// keepAbstract blanks front matter but for the title and the abstract.
func keepAbstract(front string) string {
	var kept strings.Builder
	done := 0
	for _, m := range abstract().FindAllStringIndex(front, -1) {
		kept.WriteString(blank(front[done:m[0]]) + front[m[0]:m[1]])
		done = m[1]
	}
	return kept.String() + blank(front[done:])
}

func splitRow(at Position, line string) (row []cell) {
	line = strings.ReplaceAll(strings.Trim(line, " "), `\|`, " ")
	for text := range strings.SplitSeq(strings.TrimSuffix(strings.TrimPrefix(line, "|"), "|"), "|") {
		row = append(row, cell{at: at, text: markdownPunctuation.Replace(text)})
	}
	return row
}
