package explore

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"claimset/cmd/internal/app"
	"claimset/cmd/internal/python"
	"claimset/git-claimset/report"
	"claimset/git-claimset/rules"
)

// SaveChart writes a chart as an SVG file. The session's lab must be open.
func SaveChart(s *app.Session, chart report.Chart, file string) error {
	if s.Place().Holds(file) {
		return rules.Refuse(rules.Layout, "%s is inside the record, and a plot must be apart from it", file).Try("name a file elsewhere with -o")
	}
	if s.DryRun {
		return nil
	}
	if err := os.WriteFile(file, []byte(chart.SVG()), 0o666); err != nil {
		return fmt.Errorf("the plot cannot be written: %w", err)
	}
	return nil
}

// WritePython puts the Python module in dir, and returns its path. It replaces an
// earlier version of the module, but no other file.
func WritePython(dir string, dryRun bool) (string, error) {
	file := filepath.Join(dir, python.FileName)
	switch old, err := os.ReadFile(file); {
	case err == nil && !python.IsModule(string(old)):
		return "", rules.Refuse(rules.Layout, "%s exists, and this tool did not write it", file).Try("rename it, or name another folder")
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return "", err
	case dryRun:
		return file, nil
	}
	return file, os.WriteFile(file, []byte(python.Module), 0o666)
}
