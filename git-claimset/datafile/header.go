package datafile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const maxHeaderLines = 5

// A headerOption is Options.Header, parsed. Its zero value leaves the header to be found.
type headerOption struct {
	first, last int
	none        bool
}

func parseHeaderOption(text string) (headerOption, error) {
	if text == "" || text == "none" {
		return headerOption{none: text == "none"}, nil
	}
	from, to, isRange := strings.Cut(text, "-")
	if !isRange {
		to = from
	}
	first, firstErr := strconv.Atoi(from)
	last, lastErr := strconv.Atoi(to)
	if firstErr != nil || lastErr != nil || first < 1 || last < first || last-first >= maxHeaderLines {
		return headerOption{}, fmt.Errorf("--header takes a line's number, up to %d lines as in 1-2, or none; not %q", maxHeaderLines, text)
	}
	return headerOption{first: first, last: last}, nil
}

// findHeader sets the table's header and names, and returns the lines below.
// A table is wide if any line has more than one value.
func (t *table) findHeader(lines []line, wide bool, given string) (below []line, err error) {
	option, err := parseHeaderOption(given)
	switch {
	case err != nil || len(lines) == 0:
		return nil, err
	case option.none:
		t.setKeyValue()
		return lines, nil
	case option.first > 0:
		start := slices.IndexFunc(lines, func(l line) bool { return l.number >= option.first })
		if start < 0 || lines[start].number > option.last {
			return nil, fmt.Errorf("--header names %s %d, which is empty", t.noun, option.first)
		}
		end := start + 1
		for end < len(lines) && lines[end].number <= option.last {
			end++
		}
		t.setHeader(lines[start:end], lines[end:])
		return lines[end:], nil
	}

	top, data := fullestLineAboveData(lines, wide)
	if data < len(lines) && (top < 0 || wide && isTitle(lines[top], lines[data])) {
		switch {
		case t.isHeaderOfNumbers(lines[data], lines[data+1:]):
			top = data
		case isKeyValue(lines[data:]):
			t.setKeyValue()
			t.remark("there is no header, so each %s is read as a key and its value; --header %d makes the first a header, and --header none confirms this",
				t.noun, lines[data].number)
			return lines[data:], nil
		case top < 0:
			t.names = lines[data].fields
			return nil, fmt.Errorf("%s %d holds numbers, and no %[1]s above it names the columns; if it is the header, give --header %[2]d, "+
				"and if each %[1]s is a key and its value, give --header none", t.noun, lines[data].number)
		}
	}
	start, end := t.headerBlock(lines, top)
	t.setHeader(lines[start:end], lines[end:])
	return lines[end:], t.checkKeyValue(lines[end:])
}

func (t *table) remark(format string, args ...any) {
	t.remarks = append(t.remarks, fmt.Sprintf(format, args...))
}

func (t *table) setKeyValue() { t.keyValue, t.names = true, []string{"key", "value"} }

// fullestLineAboveData finds the first line that holds data, and the line above it
// with the most values, which is the header; the others are titles. Top is -1 if the
// data come first.
func fullestLineAboveData(lines []line, wide bool) (top, data int) {
	top = -1
	for i, l := range lines {
		if (l.filled > 1 || !wide || top >= 0 && lines[top].filled > 1) && l.hasNumber() {
			return top, i
		}
		switch {
		case top < 0 || l.filled > lines[top].filled,
			lines[top].filled == 1 && lines[top].fields[0] != "" && l.fields[0] == "", // one name, beside the row names
			!wide && l.number > lines[i-1].number+1:                                   // in a single column, only an empty line tells a title from the header
			top = i
		}
	}
	return top, len(lines)
}

// isTitle reports whether l, which is above the first line of data, is too short to be its header.
func isTitle(l, data line) bool {
	headsOneColumn := l.quoted && data.quoted && len(l.fields) == 1 && len(data.fields) == 2
	return l.filled == 1 && l.fields[0] != "" && !headsOneColumn
}

// isHeaderOfNumbers reports whether l names the columns although it holds
// numbers, as the header of a table by year, by class or by k does.
func (t *table) isHeaderOfNumbers(l line, below []line) bool {
	if len(below) == 0 {
		return false
	}
	if l.fields[0] == "" && below[0].field(0) != "" || t.lacksRowNameCell(l, below) {
		return true
	}
	names := 0 // words above numbers
	for c, field := range l.fields {
		if readText(field, point).kind == textCell && isNumber(below[0].field(c)) {
			names++
		}
	}
	if names == 0 && !countsUp(l, below) {
		return false
	}
	if names < 2 {
		t.remark("%s %d is read as the header, although it holds numbers; --header %[2]d confirms this", t.noun, l.number)
	}
	return true
}

// countsUp reports whether l is a name and then whole numbers in rising order, each
// above a fraction, or a year above a number that is not one.
func countsUp(l line, below []line) bool {
	if l.filled < 3 || isNumber(l.fields[0]) {
		return false
	}
	previous := -1
	for c := 1; c < int(l.filled); c++ {
		n, err := strconv.Atoi(l.fields[c])
		unlike := func(other line) bool {
			m, err := strconv.Atoi(other.field(c))
			return err != nil && isNumber(other.field(c)) || err == nil && isYear(n) && !isYear(m)
		}
		if err != nil || n <= previous || !slices.ContainsFunc(below[:min(len(below), 20)], unlike) {
			return false
		}
		previous = n
	}
	return true
}

func isYear(n int) bool { return 1900 <= n && n <= 2100 }

// lacksRowNameCell reports whether the header has no cell above the row names,
// which is how R's write.table writes it.
func (t *table) lacksRowNameCell(header line, below []line) bool {
	width := len(header.fields)
	if t.separator == 0 || len(below) == 0 || int(header.filled) != width {
		return false
	}
	// Without quotes, the extra field could come from a decimal comma.
	if (t.separator == ',' || width == 1) && (!header.quoted || !below[0].quoted) {
		return false
	}
	return slices.ContainsFunc(below, func(l line) bool { return l.field(width) != "" }) &&
		!slices.ContainsFunc(below, func(l line) bool {
			return l.filled > 1 && len(l.fields) != width+1 && !slices.Equal(l.fields, header.fields)
		})
}

// headerBlock returns the range of lines that form the header together with
// lines[top]. pandas writes a line for each level of its columns, with an empty
// first cell, and then one with only the names of its index.
func (t *table) headerBlock(lines []line, top int) (start, end int) {
	start, end = top, top+1
	repeats := func() bool { return firstDuplicate(joinLevels(lines[start:end], false)) != "" }
	indexAt := func(i int) bool { return i < len(lines) && isIndexNames(lines[i], lines[top]) }
	hasRoom := func() bool { return end-start < maxHeaderLines-1 }

	for start > 0 && hasRoom() && lines[start-1].number == lines[start].number-1 && lines[start-1].fields[0] == "" &&
		(repeats() || lines[start-1].filled > 1 && indexAt(end)) {
		start--
	}
	certain := start < top || repeats()
	for end < len(lines) && hasRoom() && lines[end].fields[0] == "" && (repeats() || namesNumbers(lines[end], lines[end+1:])) {
		end++
	}
	if repeats() && hasRoom() && indexAt(end+1) { // the line between begins with the name of its level
		end++
	}
	if end-start > 1 && indexAt(end) {
		certain, end = true, end+1
	}
	if end-start > 1 && !certain {
		t.remark("%ss %d to %d are read as the header; --header %[2]d-%[3]d confirms this", t.noun, lines[start].number, lines[end-1].number)
	}
	return start, end
}

// namesNumbers reports whether l has several words, each above a column of numbers.
func namesNumbers(l line, below []line) bool {
	data := slices.IndexFunc(below[:min(len(below), maxHeaderLines)], line.hasNumber)
	for c, field := range l.fields {
		if field != "" && (data < 0 || readText(field, point).kind != textCell || !isNumber(below[data].field(c))) {
			return false
		}
	}
	return l.filled > 1
}

// isIndexNames reports whether l holds only the names of the columns that name the rows.
func isIndexNames(l, header line) bool {
	width := int(l.filled)
	return width < len(header.fields) && !slices.Contains(l.fields[:width], "") && !l.hasNumber() && strings.Join(header.fields[1:width], "") == ""
}

// setHeader names the columns from the lines of the header.
func (t *table) setHeader(header, below []line) {
	t.header = slices.Clone(header)
	last := header[len(header)-1]
	if len(header) > 1 && isIndexNames(last, header[0]) {
		t.indexWidth, header = int(last.filled), header[:len(header)-1]
	}
	if t.names = joinLevels(header, false); firstDuplicate(t.names) != "" {
		t.names = joinLevels(header, true)
	}
	copy(t.names, last.fields[:t.indexWidth])
	if len(t.header) == 1 && t.lacksRowNameCell(last, below) {
		if t.names = slices.Insert(t.names, 0, ""); !last.quoted {
			t.remark("the header is one name short, so the first column is read as the names of the rows")
		}
	}
}

// joinLevels returns each column's names from all lines, as in "acc mean". With
// spread, a name on an upper line also covers the empty cells to its right.
func joinLevels(header []line, spread bool) []string {
	width := 0
	for _, l := range header {
		width = max(width, len(l.fields))
	}
	names, last := make([]string, width), header[len(header)-1]
	for i, l := range header {
		left := ""
		for c := range names {
			name := l.field(c)
			if name == "" && spread && i < len(header)-1 && last.field(c) != "" {
				name = left
			}
			if c > 0 && len(name) <= longestNumber { // a long name must not be copied many times
				left = name
			}
			if name != "" && name != names[c] {
				names[c] = strings.TrimSpace(names[c] + " " + name)
			}
		}
	}
	return names
}

// isKeyValue reports whether each line is a name and a number.
func isKeyValue(lines []line) bool {
	return !slices.ContainsFunc(lines, func(l line) bool {
		return l.filled > 2 || l.filled == 2 && l.field(1) == "" || readText(l.fields[0], point).kind != textCell || readText(l.field(1), point).kind == textCell
	})
}

// checkKeyValue deals with tables of two columns that are really keys and values.
func (t *table) checkKeyValue(below []line) error {
	if len(t.header) != 1 || len(t.names) < 2 || strings.Join(t.names[2:], "") != "" {
		return nil
	}
	if t.names[0] == "" && t.names[1] == "0" && isKeyValue(below) { // a pandas Series without a name
		t.setKeyValue()
		return nil
	}
	// "model,tinynet" above "accuracy,0.9" has the shape of any table, so only the words can tell.
	if t.names[0] == "" || hasWord(t.names[0], keyWords) || hasWord(t.names[1], measureWords) || hasWord(t.names[1], keyWords) {
		return nil
	}
	measures, first := 0, ""
	for _, l := range slices.Backward(below) {
		if hasWord(l.fields[0], measureWords) {
			measures, first = measures+1, l.fields[0]
		}
	}
	if 3*measures < len(below) || measures == 0 {
		return nil
	}
	return fmt.Errorf("%s %d could be the header, or a key and its value like %s below it; give --header %[2]d or --header none", t.noun, t.header[0].number, quote(first))
}

// Words that usually name a measurement, and words that usually head a list of them.
const (
	measureWords = " acc accuracy auc bleu correlation count duration epochs err error f1 latency loss lr mae mean median mse n p perplexity " +
		"precision r2 recall rmse runtime score sd se seconds std throughput time "
	keyWords = " item key measure metric metrics name parameter quantity result stat statistic term value variable "
)

// hasWord reports whether one of the words of name, such as val_loss, is in list.
func hasWord(name, list string) bool {
	words := strings.FieldsFunc(strings.ToLower(name[:min(len(name), longestNumber)]), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(list, " "+word+" ") })
}
