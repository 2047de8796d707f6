package table

import (
	"slices"
	"strings"

	"claimset/cmd/internal/escape"
)

const (
	gap = "  "
	// A table that is too wide has its text cut to maxText columns, and its
	// headings wrapped to no fewer than minHeading.
	maxText, minHeading = 24, 8
)

// Lines returns the table aligned for a terminal, however wide it is. If no
// column has a heading, there is no line of headings.
func (t Table) Lines() []string {
	blocks := make([]block, len(t))
	for i, c := range t {
		blocks[i] = blockOf(c)
	}
	return join(blocks)
}

// Fit is like Lines, but keeps within width. If the table is too wide, it wraps the
// headings and shortens long text. Then it shows as many columns as fit, choosing
// them in the order of priority, which lists every column's index. It returns the
// indexes of those left out.
func (t Table) Fit(width int, priority []int) (lines []string, hidden []int) {
	blocks, total := make([]block, len(t)), -len(gap)
	for i, c := range t {
		blocks[i] = blockOf(c)
		total += len(gap) + blocks[i].width()
	}
	if total <= width {
		return join(blocks), nil
	}
	shown, free := make([]block, len(t)), width+len(gap)
	for n, i := range priority {
		if b := blocks[i].narrowed(maxText); n == 0 || len(gap)+b.width() <= free {
			shown[i], free = b, free-len(gap)-b.width()
		} else {
			hidden = append(hidden, i)
		}
	}
	// Give any space that is left to text that was shortened.
	for _, i := range priority {
		if before := shown[i].width(); free > 0 && before > 0 {
			shown[i] = blocks[i].narrowed(max(before+free, maxText))
			free -= shown[i].width() - before
		}
	}
	slices.Sort(hidden)
	return join(slices.DeleteFunc(shown, func(b block) bool { return b.width() == 0 })), hidden
}

// A block is a column that is ready to print.
type block struct {
	heading, cells []string
	right          bool
}

func blockOf(c Column) block {
	b := block{right: c.numeric(), cells: make([]string, len(c.Cells))}
	if c.Heading != "" {
		b.heading = []string{escape.Line(c.Heading)}
	}
	for i, cell := range c.Cells {
		b.cells[i] = escape.Line(cell.Text)
	}
	return b
}

func (b block) width() int { return max(widest(b.heading), widest(b.cells)) }

func widest(texts []string) (n int) {
	for _, text := range texts {
		n = max(n, Width(text))
	}
	return n
}

// narrowed returns the block with text cut to limit, and the heading wrapped above it.
func (b block) narrowed(limit int) block {
	narrow := block{right: b.right, cells: slices.Clone(b.cells)}
	for i, text := range b.cells {
		if !b.right {
			narrow.cells[i] = shorten(text, limit)
		}
	}
	for _, heading := range b.heading {
		narrow.heading = wrap(heading, max(widest(narrow.cells), minHeading, Width(heading)/3))
	}
	return narrow
}

// shorten cuts the middle out of text, since paths and commands differ at either end.
func shorten(text string, limit int) string {
	if Width(text) <= limit {
		return text
	}
	runes := []rune(text)
	for keep := min(limit, len(runes)) - 1; ; keep-- {
		if short := string(runes[:keep/2]) + "…" + string(runes[len(runes)-(keep+1)/2:]); Width(short) <= limit {
			return short
		}
	}
}

// wrap breaks a heading between its words, into lines of about limit columns.
func wrap(heading string, limit int) (lines []string) {
	line, start := "", 0
	addWord := func(word string) {
		if line != "" && Width(strings.TrimSpace(line+word)) > limit {
			lines, line = append(lines, strings.TrimSpace(line)), ""
		}
		line += word
	}
	for i, r := range heading {
		if r == '[' {
			addWord(heading[start:i])
			start = i
		} else if strings.ContainsRune(" _./,-=", r) {
			addWord(heading[start : i+1])
			start = i + 1
		}
	}
	addWord(heading[start:])
	return append(lines, line)
}

// join prints blocks side by side, with the last lines of their headings level.
func join(blocks []block) []string {
	if len(blocks) == 0 {
		return nil
	}
	height := 0
	for _, b := range blocks {
		height = max(height, len(b.heading))
	}
	rows := make([]strings.Builder, height+len(blocks[0].cells))
	for _, b := range blocks {
		width := b.width()
		for i, text := range slices.Concat(make([]string, height-len(b.heading)), b.heading, b.cells) {
			padding := strings.Repeat(" ", width-Width(text))
			if b.right {
				text, padding = padding, text
			}
			rows[i].WriteString(text + padding + gap)
		}
	}
	lines := make([]string, len(rows))
	for i := range rows {
		lines[i] = strings.TrimRight(rows[i].String(), " ")
	}
	return lines
}
