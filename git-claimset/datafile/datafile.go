// Package datafile reads the numbers in the files that programs and
// spreadsheets write: JSON, YAML and TOML as keys with values; CSV, TSV, JSON
// Lines, Excel and SQLite as rows; TensorBoard's scalars; and printed text.
//
// A record is never rewritten, so the package does not guess. Where a file has
// two reasonable readings, an error or a remark names the option that chooses.
// Every reader measures what a file expands to before it allocates that much.
package datafile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"claimset/git-claimset/bulk"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/internal/limit"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/results"
)

const (
	// MaxSize is the largest file that is read, in bytes.
	MaxSize = 50 << 20
	// The readers of YAML and TOML take time quadratic in the number of keys.
	maxConfigSize = 1 << 20
	maxConfigKeys = 10_000
	maxDepth      = 32
	maxRows       = results.MaxEntries
	maxCells      = 4 * results.MaxEntries
	maxColumns    = 100_000
)

// A limitError reports a file with more of something than is read.
type limitError struct {
	most int
	what string
}

func (e limitError) Error() string {
	return fmt.Sprintf("it has more than the limit of %d %s", e.most, e.what)
}

var (
	errTooDeep        = fmt.Errorf("it is nested deeper than the limit of %d levels", maxDepth)
	errTooManyNumbers = limitError{results.MaxEntries, "numbers"}
	errTooManyRows    = limitError{maxRows, "rows"}
	errTooManyCells   = limitError{maxCells, "cells"}
	errTooManyColumns = limitError{maxColumns, "columns"}
)

// isOverLimit reports whether err is about a file's size and not its form.
func isOverLimit(err error) bool {
	return errors.As(err, new(limitError)) || errors.As(err, new(*limit.Error))
}

// A format is a way to read a file. It has either document or read.
type format struct {
	maxSize  int
	document func(text string, allowed limit.Expansion) (canon.Value, error)
	read     func(r *reader, data []byte) error
	// byLine is set if a program can add rows by appending to the file.
	byLine bool
	// hasParts is set if FILE#PART selects a key, a sheet or a table.
	hasParts bool
	// generic is set if most files with the extension hold something else.
	generic bool
}

func formatOf(path string) format {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".json":
		return format{maxSize: MaxSize, document: parseJSON, hasParts: true}
	case ".yaml", ".yml":
		return format{maxSize: maxConfigSize, document: parseYAML, hasParts: true}
	case ".toml":
		return format{maxSize: maxConfigSize, document: parseTOML, hasParts: true}
	case ".csv", ".tsv":
		return format{maxSize: MaxSize, read: (*reader).readCSV, byLine: true}
	case ".txt", ".tab", ".dat":
		return format{maxSize: MaxSize, read: (*reader).readCSV, byLine: true, generic: true}
	case ".jsonl", ".ndjson":
		return format{maxSize: MaxSize, read: (*reader).readJSONLines, byLine: true}
	case ".xlsx", ".xlsm":
		return format{maxSize: MaxSize, read: (*reader).readWorkbook, hasParts: true}
	case ".sqlite", ".sqlite3", ".db":
		return format{maxSize: MaxSize, read: (*reader).readSQLite, hasParts: true, generic: true}
	}
	if IsTensorBoard(path) {
		return format{maxSize: MaxSize, read: (*reader).readTensorBoard}
	}
	return format{}
}

// SplitName splits FILE#PART, where PART is a key of a document, a sheet of a
// workbook or a table of a database. Any other name is returned as the path.
func SplitName(name string) (path, part string) {
	if formatOf(name).maxSize == 0 {
		for i, c := range name {
			if c == '#' && formatOf(name[:i]).maxSize > 0 {
				return name[:i], name[i+1:]
			}
		}
	}
	return name, ""
}

// CheckName says why no file of this name can be read, or returns nil.
func CheckName(name string) error {
	path, part := SplitName(name)
	switch f := formatOf(path); {
	case f.maxSize == 0:
		return errors.New("its name must end in .json, .yaml, .yml, .toml, .csv, .tsv, .txt, .jsonl, .ndjson, .xlsx, .sqlite or .db, " +
			"or contain tfevents; --results-match finds numbers in other text")
	case part != "" && !f.hasParts:
		return fmt.Errorf("it is a single table, so there is no #%s to choose", part)
	}
	return nil
}

// LooksLikeResults reports whether a file of this name can be read and is
// likely to hold results, which a .txt file is not.
func LooksLikeResults(path string) bool {
	f := formatOf(path)
	return f.maxSize > 0 && !f.generic
}

// IsTable reports whether a file of this name is read line by line.
func IsTable(name string) bool { return formatOf(name).byLine }

// Load returns the content of a regular file of at most MaxSize bytes. The name
// may end in #PART, which is ignored.
func Load(name string) ([]byte, error) {
	path, _ := SplitName(name)
	switch info, err := os.Stat(path); {
	case errors.Is(err, os.ErrNotExist):
		return nil, os.ErrNotExist
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a file")
	case info.Size() > MaxSize:
		return nil, tooLarge(MaxSize)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, MaxSize+1))
	if err == nil && bytes.HasPrefix(data, []byte(sqliteMagic)) {
		err = checkNoWAL(path)
	}
	return data, err
}

func tooLarge(limit int) error {
	return fmt.Errorf("it is larger than the limit of %s", prose.Megabytes(int64(limit)))
}

// decoderFor returns the decoder for a named encoding, or for UTF-8 if the name
// is empty. A byte-order mark overrides either.
func decoderFor(name string) (transform.Transformer, error) {
	if name == "" {
		return unicode.BOMOverride(encoding.Nop.NewDecoder()), nil
	}
	named, err := htmlindex.Get(name)
	if err != nil {
		return nil, fmt.Errorf("%q is not a known encoding; give one such as utf-8, windows-1252 or shift_jis", name)
	}
	return unicode.BOMOverride(named.NewDecoder()), nil
}

// decodeText returns the text of a file in the named encoding.
func decodeText(data []byte, encoding string) (string, error) {
	decoder, err := decoderFor(encoding)
	if err != nil {
		return "", err
	}
	decoded, _, err := transform.Bytes(decoder, data)
	switch text := bulk.Text(decoded); {
	case err != nil || !utf8.ValidString(text) || strings.ContainsRune(text, 0):
		return "", errors.New("it is not UTF-8 text; save it as UTF-8, or name its encoding, as in --encoding windows-1252")
	case strings.TrimSpace(text) == "":
		return "", errors.New("it is empty")
	default:
		return text, nil
	}
}
