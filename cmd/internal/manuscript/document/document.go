// Package document reads a manuscript for the things that a record can vouch for:
// its numbers, its figures, and the parts that were generated. It reads LaTeX and
// Markdown itself, and Word and PDF through pandoc and pdftotext.
package document

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"claimset/git-claimset/memo"
)

// Limits on what is read.
const (
	MaxSize   = 8 << 20 // bytes of text in all files together
	MaxDepth  = 16      // files that include one another
	MaxBraces = 255     // LaTeX groups within one another, as in TeX itself
)

// A Position is a line of a file. For Word and PDF it is a line of the extracted text.
type Position struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

func (p Position) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// A Document is one or more files of a manuscript, with those that they include.
type Document struct {
	Numbers []Number
	// Skipped counts the numbers that are not taken for measurements, such as years.
	Skipped int
	Figures []Figure
	Blocks  []Block
	// Names says where each macro or Quarto variable is first used.
	Names map[string]Position
	// Levelled lists each use of one that follows a level of confidence.
	Levelled []LevelledName
	// Paragraphs is the running text, without markup.
	Paragraphs []string
	// Reports lists the plans that a comment says are reported.
	Reports []string

	read      map[string]bool
	size      int
	elsewhere map[Position]bool
}

// A Figure is an image that the manuscript shows.
type Figure struct {
	Position
	Name string
	// Path is the image's file, or "" if none was found.
	Path string
}

// A Block is text between the lines that open and close generated text.
type Block struct {
	Position           // of the opening line
	Open, Close string // what follows the marker on each line; Close is empty if the line is missing
	Body        string
}

// The markers of generated text. Each stands in a comment on a line of its own.
const (
	OpenMarker  = "claimset generated:"
	CloseMarker = "claimset end:"
)

// Read reads the files of one manuscript.
func Read(files ...string) (*Document, error) {
	d := &Document{Names: map[string]Position{}, read: map[string]bool{}, elsewhere: map[Position]bool{}}
	for _, file := range files {
		if err := d.readFile(file); err != nil {
			return nil, err
		}
	}
	return d, nil
}

func (d *Document) readFile(file string) error {
	switch ext := strings.ToLower(filepath.Ext(file)); ext {
	case ".tex", ".ltx":
		return (&latexReader{Document: d, root: filepath.Dir(file)}).include(file, false, 0)
	case ".md", ".markdown", ".rmd", ".txt":
		return d.readMarkdown(file, 0)
	case ".qmd":
		return errors.Join(d.readQuartoVariables(file), d.readMarkdown(file, 0))
	case ".docx", ".odt":
		return d.readWord(file)
	case ".pdf":
		return d.readPDF(file)
	case ".yml", ".yaml", ".json":
		_, err := d.load(file)
		return err
	default:
		return fmt.Errorf("%s is not a manuscript that can be read: give a .tex, .md, .qmd, .Rmd, .docx, .odt or .pdf file", file)
	}
}

// load returns a file's text with its generated blocks taken out, or "" if the
// file has been read already.
func (d *Document) load(file string) (string, error) {
	if file = filepath.Clean(file); d.read[file] {
		return "", nil
	}
	d.read[file] = true
	f, err := os.Open(file)
	if err != nil {
		return "", err
	}
	defer f.Close()
	text, err := d.decode(file, f)
	if err != nil {
		return "", err
	}
	d.findComments(file, text)
	return d.cutBlocks(file, text), nil
}

func (d *Document) decode(file string, r io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder())), MaxSize+1))
	if d.size += len(data); err == nil && d.size > MaxSize {
		err = fmt.Errorf("with %s the manuscript passes the limit of %d MB of text", file, MaxSize>>20)
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), err
}

// cutBlocks collects the generated blocks of a file, and leaves their lines empty.
func (d *Document) cutBlocks(file, text string) string {
	var rest strings.Builder
	var open *Block
	n := 0
	for line := range strings.Lines(text) {
		n++
		if _, recipe, opens := strings.Cut(line, OpenMarker); opens {
			d.Blocks = append(d.Blocks, Block{Position: Position{file, n}, Open: strings.TrimSpace(recipe)})
			open = &d.Blocks[len(d.Blocks)-1]
		} else if open == nil {
			rest.WriteString(line)
			continue
		} else if _, sum, closes := strings.Cut(line, CloseMarker); closes {
			open.Close, open = strings.TrimSpace(sum), nil
		} else {
			open.Body += line
		}
		rest.WriteByte('\n')
	}
	return rest.String()
}

var (
	elsewhereComment = memo.Regexp(`(?i)(%|<!--)\s*claimset:\s*elsewhere`)
	reportsComment   = memo.Regexp(`(?i)(?:%|<!--)\s*claimset:\s*reports\s+([\w., -]+)`)
)

// findComments reads the comments that are addressed to the check. One that marks
// numbers as from elsewhere covers its line or, if it stands alone, the lines up to
// the next empty one.
func (d *Document) findComments(file, text string) {
	n, covering := 0, false
	for line := range strings.Lines(text) {
		n++
		line = strings.TrimSpace(line)
		marker := elsewhereComment().FindStringIndex(line)
		covering = covering && line != "" || marker != nil && marker[0] == 0
		if covering || marker != nil {
			d.elsewhere[Position{file, n}] = true
		}
		if m := reportsComment().FindStringSubmatch(line); m != nil {
			d.Reports = append(d.Reports, strings.FieldsFunc(m[1], func(r rune) bool { return r == ',' || r == ' ' })...)
		}
	}
}

// addFigure notes an image, whose file is the first of paths that exists.
func (d *Document) addFigure(at Position, name string, paths ...string) {
	if !d.elsewhere[at] {
		d.Figures = append(d.Figures, Figure{at, name, firstFile(paths...)})
	}
}

func (d *Document) addName(name string, at Position) {
	if _, seen := d.Names[name]; !seen && !d.elsewhere[at] {
		d.Names[name] = at
	}
}

// firstFile returns the first of paths that is a regular file, or "".
func firstFile(paths ...string) string {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			return path
		}
	}
	return ""
}

// from returns the path of a file that is named relative to dir.
func from(dir, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}

// blank replaces text by its line breaks, so that later lines keep their numbers.
// The tab stops the words on either side from joining, and an emptied line from
// ending a paragraph.
func blank(text string) string { return "\t" + strings.Repeat("\n\t", strings.Count(text, "\n")) }

// A lineIndex turns offsets in a file's text into positions.
type lineIndex struct {
	file   string
	breaks []int
}

func indexLines(file, text string) lineIndex {
	x := lineIndex{file: file}
	for i := range len(text) {
		if text[i] == '\n' {
			x.breaks = append(x.breaks, i)
		}
	}
	return x
}

func (x lineIndex) at(offset int) Position {
	before, _ := slices.BinarySearch(x.breaks, offset)
	return Position{x.file, before + 1}
}

// after returns the position that is reached from p by reading text.
func (p Position) after(text string) Position {
	return Position{p.File, p.Line + strings.Count(text, "\n")}
}
