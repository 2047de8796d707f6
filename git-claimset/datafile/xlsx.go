package datafile

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
)

// This file reads the values of an Excel workbook (ECMA-376) with the standard
// library. excelize would do it too, but initialising that package makes every
// command of the program start a fifth slower.

// A workbook is an open .xlsx file.
type workbook struct {
	reader  *reader
	archive *zip.Reader

	sheetNames, sheetFiles []string
	strings                []string
	isDate                 []bool // for each cell style
	epoch                  time.Time

	// What has been read so far, from all sheets.
	unzipped, text int64
	cells          int
}

// readWorkbook reads the sheet that FILE#SHEET names, or the only one with numbers.
func (r *reader) readWorkbook(data []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return fmt.Errorf("it is not an Excel workbook, or has a password: %w", err)
	}
	w := &workbook{reader: r, archive: archive}
	if err := w.open(); err != nil {
		return err
	}
	if r.part != "" {
		i, err := r.choosePart("sheet", w.sheetNames)
		if err != nil {
			return err
		}
		w.sheetNames, w.sheetFiles = w.sheetNames[i:i+1], w.sheetFiles[i:i+1]
	}
	var names []string
	var sheets [][]line
	for i, file := range w.sheetFiles {
		lines, err := w.readSheet(file)
		if err != nil {
			return err
		}
		if r.part != "" || slices.ContainsFunc(lines, line.mayHaveNumber) {
			names, sheets = append(names, w.sheetNames[i]), append(sheets, lines)
		}
	}
	i, err := r.choosePart("sheet", names)
	if err != nil {
		return err
	}
	t := &table{noun: "row", typed: true}
	if err := t.fill(sheets[i], r.options.Header); err != nil {
		return err
	}
	return r.addTable(t)
}

// open reads what the sheets share: their names, the strings and the styles.
func (w *workbook) open() error {
	targets := map[string]string{} // by the ID, and by the type, of a relationship
	err := w.walk("xl/_rels/workbook.xml.rels", func(e element) error {
		if target := e.attr("Target"); e.name == "Relationship" {
			if !path.IsAbs(target) {
				target = path.Join("/xl", target)
			}
			targets[e.attr("Id")], targets[path.Base(e.attr("Type"))] = target[1:], target[1:]
		}
		return nil
	})
	if err != nil {
		return err
	}
	w.epoch = time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	err = w.walk("xl/workbook.xml", func(e element) error {
		if e.name == "sheet" {
			w.sheetNames, w.sheetFiles = append(w.sheetNames, e.attr("name")), append(w.sheetFiles, targets[e.attr("id")])
		} else if from1904 := e.attr("date1904"); from1904 == "1" || from1904 == "true" {
			w.epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
		}
		return nil
	})
	if file := targets["sharedStrings"]; err == nil && file != "" {
		err = w.readStrings(file)
	}
	if file := targets["styles"]; err == nil && file != "" {
		err = w.readStyles(file)
	}
	return err
}

func (w *workbook) readStrings(file string) error {
	var text strings.Builder // formatted text comes in several pieces
	return w.walk(file, func(e element) error {
		if e.isText() {
			text.WriteString(e.text)
		} else if e.name == "si" {
			w.strings = append(w.strings, text.String())
			text.Reset()
		}
		return nil
	})
}

// readStyles finds the styles that show a number as a date or a time.
func (w *workbook) readStyles(file string) error {
	custom := map[string]bool{}
	return w.walk(file, func(e element) error {
		switch id := e.attr("numFmtId"); {
		case e.name == "numFmt" && e.parent.name == "numFmts":
			custom[id] = isDateFormat(e.attr("formatCode"))
		case e.name == "xf" && e.parent.name == "cellXfs":
			isDate, isCustom := custom[id]
			n, err := strconv.Atoi(cmp.Or(id, "0"))
			if err != nil {
				return fmt.Errorf("a style has the number format %s", quote(id))
			}
			w.isDate = append(w.isDate, isDate || !isCustom && (14 <= n && n <= 22 || 27 <= n && n <= 36 || 45 <= n && n <= 47 || 50 <= n && n <= 58))
		}
		return nil
	})
}

// isDateFormat reports whether a format has a code for part of a date, outside
// quotes and brackets.
func isDateFormat(format string) bool {
	for i := 0; i < len(format); i++ {
		switch c := format[i]; c {
		case '\\', '_', '*':
			i++
		case '"':
			i += strings.IndexByte(format[i+1:], '"') + 1
		case '[':
			i += strings.IndexByte(format[i+1:], ']') + 1
		case 'y', 'm', 'd', 'h', 's', 'Y', 'M', 'D', 'H', 'S':
			return true
		}
	}
	return false
}

// readSheet returns the rows that are not empty.
func (w *workbook) readSheet(file string) (lines []line, err error) {
	var fields []string
	var value strings.Builder
	column, number, hasFormula := -1, 0, false
	err = w.walk(file, func(e element) (err error) {
		switch {
		case e.name == "v" || e.isText():
			value.WriteString(e.text)
		case e.name == "f":
			hasFormula = true
		case e.name == "c":
			if column++; e.attr("r") != "" {
				if column, _, err = parseReference(e.attr("r")); err != nil {
					return err
				}
			}
			text, err := w.cellText(e, value.String(), hasFormula)
			value.Reset()
			if hasFormula = false; err != nil || text == "" {
				return err
			}
			return w.put(&fields, column, text)
		case e.name == "row" && e.parent.name == "sheetData":
			if number++; e.attr("r") != "" {
				if number, err = strconv.Atoi(e.attr("r")); err != nil {
					return fmt.Errorf("a row has the number %s", quote(e.attr("r")))
				}
			}
			if l := newLine(number, fields); l.filled > 0 {
				lines = append(lines, l)
			}
			if fields, column = nil, -1; len(lines) > maxRows+maxHeaderLines {
				return errTooManyRows
			}
		case e.name == "mergeCell":
			return w.unmerge(lines, e.attr("ref"))
		}
		return nil
	})
	return lines, err
}

// put stores text in a column of a row, if the workbook is still within the limits.
func (w *workbook) put(fields *[]string, column int, text string) error {
	added := max(column+1-len(*fields), 0)
	if w.cells += max(added, 1); w.cells > maxCells {
		return errTooManyCells
	}
	*fields = append(*fields, make([]string, added)...)
	(*fields)[column] = text
	w.text += int64(len(text))
	return w.reader.allowed.Check(w.text, "each cell is given its text")
}

// cellText returns a cell's value as it is stored, not as its format rounds it.
func (w *workbook) cellText(c element, value string, hasFormula bool) (string, error) {
	switch kind := c.attr("t"); {
	case value == "" && hasFormula && kind != "str":
		return noSavedValue, nil
	case value == "":
		return "", nil
	case kind == "s":
		i, err := strconv.Atoi(value)
		if err != nil || i < 0 || i >= len(w.strings) {
			return "", fmt.Errorf("the cell %s refers to a string that the workbook lacks", quote(c.attr("r")))
		}
		return w.strings[i], nil
	case kind == "b":
		return strings.ToUpper(strconv.FormatBool(value == "1")), nil
	case kind != "" && kind != "n":
		return value, nil
	}
	style, styleErr := strconv.Atoi(c.attr("s"))
	days, numberErr := strconv.ParseFloat(value, 64)
	if styleErr == nil && numberErr == nil && 0 <= style && style < len(w.isDate) && w.isDate[style] {
		return w.dateText(days), nil
	}
	return value, nil
}

// dateText returns a date, a time of day or both, as a CSV file would hold them.
func (w *workbook) dateText(days float64) string {
	whole, fraction := math.Modf(days)
	t := w.epoch.AddDate(0, 0, int(whole)).Add(time.Duration(fraction * float64(24*time.Hour)).Round(time.Millisecond))
	switch {
	case whole == 0:
		return t.Format("15:04:05.999")
	case fraction == 0:
		return t.Format(time.DateOnly)
	}
	return t.Format("2006-01-02 15:04:05.999")
}

// unmerge repeats the name in a merged cell in the cells that it covers. A
// title or a note that is merged across the table stays one cell, and a
// measurement stays one result.
func (w *workbook) unmerge(lines []line, cells string) error {
	from, to, _ := strings.Cut(cells, ":")
	left, top, err := parseReference(from)
	if err != nil {
		return err
	}
	right, bottom, err := parseReference(cmp.Or(to, from))
	if err != nil {
		return err
	}
	first, found := slices.BinarySearchFunc(lines, top, func(l line, number int) int { return cmp.Compare(l.number, number) })
	if !found || left == 0 && right > 0 || right < left {
		return nil
	}
	text := lines[first].field(left)
	if text == "" || isNumber(text) && (!isDigits(text) || right > left && slices.ContainsFunc(lines[first].fields[:left], isNumber)) {
		return nil
	}
	for i := first; i < len(lines) && lines[i].number <= bottom; i++ {
		for c := left; c <= right; c++ {
			if lines[i].field(c) == "" {
				lines[i].filled++
			}
			if err := w.put(&lines[i].fields, c, text); err != nil {
				return err
			}
		}
	}
	return nil
}

// parseReference returns the column, from 0, and the row of a reference such as B7.
func parseReference(reference string) (column, row int, err error) {
	number := strings.TrimLeft(reference, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	letters := reference[:len(reference)-len(number)]
	if row, err = strconv.Atoi(number); err != nil || len(letters) < 1 || len(letters) > 3 {
		return 0, 0, fmt.Errorf("%s is not the name of a cell", quote(reference))
	}
	for _, letter := range letters {
		column = column*26 + int(letter-'A') + 1
	}
	return column - 1, row, nil
}
