// Package datafile reads the files that scripts and spreadsheets write: JSON,
// YAML and TOML as keys with values, and CSV, TSV and JSON Lines as rows. Where
// a file could mean two things it is refused, since a record is never rewritten.
package datafile

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/results"
)

const (
	// MaxSize is the largest file that is read, in bytes.
	MaxSize = 50 << 20
	// The readers of YAML and TOML take time quadratic in the number of keys.
	maxConfigSize = 1 << 20
	maxConfigKeys = 10_000
	maxDepth      = 32
)

var errTooDeep = fmt.Errorf("it is nested deeper than the limit of %d levels", maxDepth)

// A format is a way to read a file: as one document, or as rows.
type format struct {
	maxSize  int
	document func(text string) (canon.Value, error)
	rows     func(text string, labels []string) ([]row, error)
}

func formatOf(name string) format {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".json":
		return format{maxSize: MaxSize, document: parseJSON}
	case ".yaml", ".yml":
		return format{maxSize: maxConfigSize, document: parseYAML}
	case ".toml":
		return format{maxSize: maxConfigSize, document: parseTOML}
	case ".csv", ".tsv":
		return format{maxSize: MaxSize, rows: tableRows}
	case ".jsonl", ".ndjson":
		return format{maxSize: MaxSize, rows: jsonLines}
	}
	return format{}
}

// CheckName says why no file of this name can be read, or returns nil.
func CheckName(name string) error {
	if formatOf(name).maxSize == 0 {
		return errors.New("its name must end in .json, .yaml, .yml, .toml, .csv, .tsv, .jsonl or .ndjson")
	}
	return nil
}

// Load returns the content of a regular file of at most MaxSize bytes.
func Load(path string) ([]byte, error) {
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
	return io.ReadAll(io.LimitReader(f, MaxSize+1))
}

func tooLarge(limit int) error {
	return fmt.Errorf("it is larger than the limit of %g MB", float64(limit)/(1<<20))
}

func (f format) text(data []byte) (string, error) {
	if len(data) > f.maxSize {
		return "", tooLarge(f.maxSize)
	}
	text, err := results.Text(data)
	switch {
	case err != nil || !utf8.ValidString(text) || strings.ContainsRune(text, 0):
		return "", errors.New("it is not UTF-8 text; save it as UTF-8")
	case strings.TrimSpace(text) == "":
		return "", errors.New("it is empty")
	}
	return text, nil
}
