package datafile

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/results"
)

// A line is a row of a table as it was written.
type line struct {
	number int
	fields []string
	filled int32 // how many of them are not empty
	quoted bool  // whether the first is in quotes
}

func newLine(number int, fields []string) line {
	l := line{number: number, fields: fields}
	for i := range fields {
		if fields[i] = strings.TrimSpace(fields[i]); fields[i] != "" {
			l.filled++
		}
	}
	return l
}

// field returns the field in column c, which is empty if the line is shorter.
func (l line) field(c int) string {
	if c < len(l.fields) {
		return l.fields[c]
	}
	return ""
}

func isNumber(field string) bool {
	return looksNumeric(field) || readText(field, point).kind == numberCell
}

// hasNumber reports whether the line has a field that is certainly a number.
func (l line) hasNumber() bool { return slices.ContainsFunc(l.fields, isNumber) }

// mayHaveNumber is like hasNumber, but also counts fields such as "12.5 ms".
func (l line) mayHaveNumber() bool {
	return slices.ContainsFunc(l.fields, func(field string) bool {
		kind := readText(field, point).kind
		return kind != textCell && kind != missingCell
	})
}

// A table is text in rows and columns: a CSV file, a sheet, or the matches of a pattern.
type table struct {
	noun      string // what messages call a line
	separator rune   // 0 unless it is a CSV file
	// typed is set if numbers are stored as numbers, so that 1.234 has one meaning.
	typed bool

	margin     int // the number of empty columns at the left, which are dropped
	header     []line
	names      []string // of the columns
	indexWidth int      // the number of leading columns that the header shows to name the rows
	keyValue   bool     // there is no header, and each line is a key and its value
	lines      []line   // below the header
	skipped    []skippedLine
	remarks    []string
}

// A skippedLine is a line below the header that is not data.
type skippedLine struct {
	number int
	reason string
}

// fill finds the header among lines, and keeps the data below it.
func (t *table) fill(lines []line, header string) error {
	t.margin = dropMargin(lines)
	wide := slices.ContainsFunc(lines, func(l line) bool { return l.filled > 1 })
	below, err := t.findHeader(lines, wide, header)
	if err != nil {
		return err
	}
	cells := 0
	t.lines = below[:0] // filtered in place
	for i, l := range below {
		switch first := cmp.Or(l.fields...); {
		case slices.ContainsFunc(t.header, func(h line) bool { return slices.Equal(l.fields, h.fields) }): // as a script that appends repeats it
		case wide && l.filled == 1 && !l.hasNumber():
			t.skipped = append(t.skipped, skippedLine{l.number, "a note"})
		case !t.keyValue && i == len(below)-1 && len(t.lines) > 1 && (strings.EqualFold(first, "total") || strings.EqualFold(first, "grand total")):
			t.skipped = append(t.skipped, skippedLine{l.number, "a total"})
		default:
			if err := t.checkWidth(l); err != nil {
				return err
			}
			if cells += len(t.names); cells > maxCells {
				return errTooManyCells
			}
			t.lines = append(t.lines, l)
		}
	}
	return nil
}

// dropMargin removes the empty columns at the left of a table, and returns their number.
func dropMargin(lines []line) (margin int) {
	for i, l := range lines {
		if first := slices.IndexFunc(l.fields, func(field string) bool { return field != "" }); i == 0 || first < margin {
			margin = first
		}
	}
	for i := range lines {
		lines[i].fields = lines[i].fields[margin:]
	}
	return margin
}

// unnamedColumns returns how many columns at the left have no name, as an index has none.
func (t *table) unnamedColumns() int {
	return max(slices.IndexFunc(t.names, func(name string) bool { return name != "" }), 0)
}

// checkWidth returns an error if a value of the line could be in the wrong column.
func (t *table) checkWidth(l line) error {
	for i := t.unnamedColumns(); i < max(len(t.names), len(l.fields)); i++ {
		switch named := i < len(t.names) && t.names[i] != ""; {
		case named && i >= len(l.fields) && t.separator != 0:
			return fmt.Errorf("%s %d ends before the column %s, so its values cannot be placed", t.noun, l.number, quote(t.names[i]))
		case named || l.field(i) == "":
		case t.keyValue:
			return fmt.Errorf("%s %d has more than a key and a value; a wider table needs a header", t.noun, l.number)
		default:
			advice := "if the header is elsewhere, give its number with --header"
			if t.separator == ',' {
				advice = "a value that holds a comma needs quotes, row names need an empty name in the header, and " + advice
			}
			return fmt.Errorf("%s %d has %s in column %d, which the header on %[1]s %[5]d does not name; %s",
				t.noun, l.number, quote(l.fields[i]), t.margin+i+1, t.header[0].number, advice)
		}
	}
	return nil
}

// addTable turns a table's fields into numbers and text, and adds its results.
func (r *reader) addTable(t *table) error {
	for _, remark := range t.remarks {
		r.remark("%s", remark)
	}
	s := &rowSet{noun: t.noun}
	names, err := t.columnNames(s)
	if err != nil {
		return err
	}
	isLabel := make([]bool, len(names))
	for c, name := range names {
		isLabel[c] = r.isLabel(name) && !t.keyValue || c < len(s.rowNames) && !r.isMeasure(name) || t.keyValue && c == 0
	}
	marks := t.findMarks(isLabel)
	s.mark = marks.usual(t.separator)
	lines := slices.DeleteFunc(t.lines, func(l line) bool { return l.number <= r.options.AfterLine })
	if err := checkCount(lines, isLabel); err != nil {
		return err
	}
	padded := make([]bool, len(names))
	for c := range padded {
		padded[c] = isLabel[c] && isPadded(lines, c)
	}
	s.rows = make([]row, len(lines))
	for i, l := range lines {
		s.rows[i] = row{l.number, make(canon.Object, 0, l.filled)}
		for c, field := range l.fields[:min(len(l.fields), len(names))] {
			if field == "" {
				continue
			}
			value, err := t.value(field, marks.columns[c], marks.table)
			if isLabel[c] || t.keyValue && r.isLabel(l.fields[0]) {
				value = labelValue(field, value, c < len(s.rowNames) || t.keyValue && c == 0, padded[c])
			} else if err != nil {
				return fmt.Errorf("%s %d has %s in the column %s, %w", t.noun, l.number, quote(field), quote(names[c]), err)
			}
			s.rows[i].cells = append(s.rows[i].cells, canon.Entry[canon.Value]{Key: names[c], Value: value})
		}
	}
	if t.keyValue {
		err = r.addKeyValueRows(s)
	} else {
		err = r.addRows(s)
	}
	for _, l := range t.skipped {
		if l.number > r.options.AfterLine {
			r.remark("%s %d is left out, as %s", t.noun, l.number, l.reason)
		}
	}
	return err
}

// columnNames returns the names of the columns, and notes in s those that name the rows.
func (t *table) columnNames(s *rowSet) ([]string, error) {
	names := slices.Clone(t.names)
	for c := range t.unnamedColumns() {
		if names[c] = "row"; c > 0 {
			names[c] += " " + strconv.Itoa(c+1)
		}
	}
	s.rowNames = names[:max(t.indexWidth, t.unnamedColumns())]
	if t.unnamedColumns() == 1 && !slices.ContainsFunc(t.lines, func(l line) bool { return l.field(0) != "" && !looksNumeric(l.field(0)) }) {
		if slices.Contains(t.names, "row") {
			names[0] = "row number"
		}
		s.rowNumbers = names[0]
	}
	if name := firstDuplicate(names); name != "" {
		return nil, fmt.Errorf("%s %d names two columns %s; if the header has several lines, give them as in --header 1-2", t.noun, t.header[0].number, quote(name))
	}
	return names, nil
}

// firstDuplicate returns the first name that is repeated, or "". Empty names do not count.
func firstDuplicate(names []string) string {
	seen := make(map[string]bool, len(names))
	for _, name := range names {
		if seen[name] {
			return name
		}
		seen[name] = name != ""
	}
	return ""
}

// checkCount refuses a table with too many numbers before time is spent on reading them.
func checkCount(lines []line, isLabel []bool) error {
	count := 0
	for _, l := range lines {
		for c, label := range isLabel {
			if _, _, plain := plainNumber(l.field(c)); plain && !label {
				count++
			}
		}
	}
	if count > results.MaxEntries {
		return errTooManyNumbers
	}
	return nil
}

// labelValue returns a field as a condition. Value is the field as it was parsed,
// or "" if that failed.
// The name of a row is a number only if it is written as the record would write it.
func labelValue(field string, value canon.Value, isRowName, padded bool) canon.Value {
	leadingZero := value.IsInt() && strings.HasPrefix(field, "0") && field != "0"
	onlyLooksNumeric := !padded && canon.Guess(field) != canon.AsTyped(field) // such as version 3.10
	if value == "" || leadingZero || onlyLooksNumeric || isRowName && string(value) != field {
		return canon.Text(field)
	}
	return value
}

// isPadded reports whether a column holds quantities that are padded with zeros to
// the same number of decimals, such as 0.50, 1.25 and 1.50. Versions such as 3.10
// and 3.11 look alike, but share their first part and count up in ones.
func isPadded(lines []line, c int) bool {
	var first string
	varies, majorsDiffer, round := false, false, true
	for _, l := range lines {
		field := l.field(c)
		if field == "" {
			continue
		}
		first = cmp.Or(first, field)
		major, minor, _ := strings.Cut(field, ".")
		firstMajor, firstMinor, _ := strings.Cut(first, ".")
		if minor == "" || len(minor) != len(firstMinor) {
			return false
		}
		varies, majorsDiffer = varies || field != first, majorsDiffer || major != firstMajor
		round = round && (strings.HasSuffix(minor, "0") || strings.HasSuffix(minor, "5"))
	}
	return varies && (majorsDiffer || round)
}

// addKeyValueRows reads rows of two cells as a document's keys and values.
func (r *reader) addKeyValueRows(s *rowSet) error {
	var keys canon.Object
	for _, row := range s.rows {
		keys = append(keys, canon.Entry[canon.Value]{Key: cmp.Or(row.cells.Get("key"), `""`).String(), Value: row.cells.Get("value")})
	}
	if key := firstDuplicate(keys.Keys()); key != "" {
		return fmt.Errorf("it has two values for %s", quote(key))
	}
	return r.addKeys(keys, s.mark)
}
