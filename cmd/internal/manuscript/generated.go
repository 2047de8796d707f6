package manuscript

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"claimset/cmd/internal/escape"
	"claimset/cmd/internal/manuscript/document"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// A Recipe says how a piece of text is made from a record. It is written above the
// text, so that the check can make it again.
type Recipe struct {
	Study  string `json:"study,omitempty"`
	Format Format `json:"format"`
	// Names is the file of names, from the folder of the generated file. Without it
	// and without Table, the names are those of FirstNames.
	Names string `json:"names,omitempty"`
	Table *Table `json:"table,omitempty"`
}

// Generated is what a recipe gives.
type Generated struct {
	Body string
	// Names holds the named values, by the names that the paper uses.
	Names map[string]Named
	// Runs are the runs in a table.
	Runs []event.ID
	// AveragedOver is the setting over which a table's cells are means, if they are.
	AveragedOver string
	// Levels are those of the intervals, each once, in ascending order.
	Levels []float64
}

// Named is the line of generated text that defines a name, and the runs that its value comes from.
type Named struct {
	Line string
	Runs []event.ID
	// Level is the confidence level of an interval that has one, and otherwise 0.
	Level float64
}

// Generate follows the recipe, for a file in dir.
func (c Recipe) Generate(r *record.Record, dir string) (*Generated, error) {
	if c.Table != nil {
		return c.Table.write(r, c.Format)
	}
	if c.Names == "" {
		names, err := parseNames(FirstNames(r))
		if err != nil {
			return nil, err
		}
		return numbers(r, names, c.Format)
	}
	file := filepath.Join(dir, filepath.FromSlash(c.Names))
	names, err := readNames(file)
	if err != nil {
		return nil, err
	}
	g, err := numbers(r, names, c.Format)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return g, nil
}

// Sum returns the short hash that closes generated text. It tells text that was
// edited from text that the record has moved on from. White space does not count.
func Sum(body string) string {
	return canon.Sum([]byte(strings.Join(strings.Fields(body), " "))).Hex()[:12]
}

// Wrap returns the body between the comments that the check looks for. CSV has no comments.
func (c Recipe) Wrap(body string) []byte {
	// These escapes keep a user's names from ending the comment, or adding a line to it.
	recipe := strings.NewReplacer(">", `\u003e`, "--", `-\u002d`, "^", `\u005e`).Replace(escape.JSON(string(canon.Marshal(c))))
	opening, closing := document.OpenMarker+" "+recipe, document.CloseMarker+" "+Sum(body)
	switch c.Format {
	case LaTeX:
		return fmt.Appendf(nil, "%% %s\n%s%% %s\n", opening, body, closing)
	case Quarto:
		return fmt.Appendf(nil, "# %s\n%s# %s\n", opening, body, closing)
	case Markdown:
		return fmt.Appendf(nil, "<!-- %s -->\n%s<!-- %s -->\n", opening, body, closing)
	case JSON:
		return fmt.Appendf(nil, "{\n  \"_%s\": %s,\n%s  \"_%s\": %q\n}\n", document.OpenMarker, recipe, body, document.CloseMarker, Sum(body))
	}
	return []byte(body)
}

// Unwrap returns the recipe of a block, and the Sum that its body had when it was written.
func Unwrap(b document.Block) (c Recipe, sum string, err error) {
	start, end := strings.Index(b.Open, "{"), strings.LastIndex(b.Open, "}")
	if start < 0 || end < start {
		return c, "", errors.New("its first line does not say how it was made")
	}
	if err := canon.Read([]byte(b.Open[start:end+1]), &c); err != nil {
		return c, "", fmt.Errorf("its first line cannot be read: %w", err)
	}
	return c, strings.Trim(b.Close, `": ->`), nil
}

// Command returns the command line that writes the text again, as file.
func (c Recipe) Command(file string) string {
	words := []string{"git", "claimset", "manuscript", "numbers"}
	flag := func(name string, values ...string) {
		for _, value := range values {
			words = append(words, "--"+name, value)
		}
	}
	if t := c.Table; t != nil {
		words[3] = "table"
		for _, run := range t.Runs {
			words = append(words, string(run))
		}
		flag("rows", t.Rows...)
		flag("columns", t.Columns...)
		flag("variable", t.Variables...)
		for _, setting := range t.Where {
			flag("where", setting.Key+"="+setting.Value.String())
		}
		if t.Decimals != nil {
			flag("decimals", strconv.Itoa(*t.Decimals))
		} else if t.Digits != 0 {
			flag("digits", strconv.Itoa(t.Digits))
		}
		if t.Percent {
			words = append(words, "--percent")
		}
		if t.Intervals {
			words = append(words, "--intervals")
		}
	} else if c.Names != "" {
		words = append(words, filepath.Join(filepath.Dir(file), c.Names))
	}
	if FormatOf(file) != c.Format {
		flag("format", string(c.Format))
	}
	return event.ShellWords(append(words, "-o", file)...)
}

// Replace returns a file's text with its generated block replaced by wrapped. It
// refuses a file that has no such block or several, since that is someone's writing.
func Replace(old, wrapped []byte) ([]byte, error) {
	start, end := bytes.Index(old, []byte(document.OpenMarker)), bytes.Index(old, []byte(document.CloseMarker))
	switch {
	case start < 0 || end < start:
		return nil, errors.New("it was not written by this command")
	case bytes.Count(old, []byte(document.OpenMarker)) > 1:
		return nil, errors.New("it holds several generated parts")
	case wrapped[0] == '{': // JSON is never part of a longer file
		return wrapped, nil
	}
	_, rest, _ := bytes.Cut(old[end:], []byte("\n"))
	return slices.Concat(old[:bytes.LastIndexByte(old[:start], '\n')+1], wrapped, rest), nil
}
