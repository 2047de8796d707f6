package checkout

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/source"
	"claimset/refs/internal/layout"
)

// AlwaysExcluded is what git status must not show, in the code's checkout
// (where an old branch may lack the line in .gitignore) and in a study's.
var AlwaysExcluded = func() []string {
	lines := []string{
		"/" + layout.Folder + "/",
		"/" + layout.LabDir + "/" + lab.LockPath,
		"/" + layout.LabDir + "/" + record.RunsDir + "/.pending-*",
		lab.TempPrefix + "*",
		// Private files may be copied in without the .gitignore that guards them.
		"/" + layout.LabDir + "/" + source.SaltPath,
		"/" + layout.LabDir + "/" + source.Dir("", event.Private),
	}
	for _, name := range lab.Litter {
		lines = append(lines, "/"+layout.LabDir+"/**/"+name)
	}
	return lines
}()

// Exclude adds patterns to the repository's info/exclude.
func Exclude(c *Checkout, patterns ...string) error {
	_, err := AddLines(filepath.Join(c.CommonDir, "info", "exclude"), patterns...)
	return err
}

// IgnorePattern returns the ignore pattern that matches one path from the top.
func IgnorePattern(path string) string {
	return "/" + strings.NewReplacer(" ", "?", "\n", "?", "\r", "?", `\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`).Replace(path)
}

// buildLines keep the studies out of what the project ships (§3.3).
var buildLines = []struct {
	file  string
	lines []string
}{
	{".gitignore", []string{"/claimset/"}},
	{".Rbuildignore", []string{"^claimset$", "^claimset-code$"}},
	{"MANIFEST.in", []string{"prune claimset", "prune claimset-code"}},
	{".npmignore", []string{"claimset/", "claimset-code/"}},
	{".gitattributes", []string{"claimset/** linguist-documentation", "claimset-code/** linguist-documentation"}},
}

// IgnoreStudies adds those lines to .gitignore, and to each of the other files
// that the project has. It returns the files that it changed.
func IgnoreStudies(c *Checkout) (changed []string, err error) {
	if _, isStudy := layout.StudyOf(c.Branch()); c.Top == "" || isStudy {
		return nil, nil
	}
	for _, build := range buildLines {
		path := filepath.Join(c.Top, build.file)
		if _, err := os.Stat(path); err != nil && build.file != ".gitignore" {
			continue
		}
		added, err := AddLines(path, build.lines...)
		if err != nil {
			return changed, err
		}
		if added {
			changed = append(changed, build.file)
		}
	}
	return changed, nil
}

// MissingIgnores describes each of the project's files that lacks the lines that
// IgnoreStudies adds.
func MissingIgnores(c *Checkout) []string {
	var found []string
	for _, build := range buildLines {
		text, err := os.ReadFile(filepath.Join(c.Top, build.file))
		if lacking := missingLines(string(text), build.lines); err == nil && c.Top != "" && len(lacking) > 0 {
			found = append(found, build.file+" lacks "+strings.Join(lacking, " and "))
		}
	}
	return found
}

func missingLines(text string, lines []string) []string {
	lines = slices.Clone(lines)
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		lines = slices.DeleteFunc(lines, func(want string) bool { return want == strings.TrimSpace(line) })
	}
	return lines
}

// AddLines appends the lines that a file lacks, with the line ending that it uses.
func AddLines(path string, lines ...string) (added bool, err error) {
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	text, end := string(data), "\n"
	if lines = missingLines(text, lines); len(lines) == 0 {
		return false, nil
	}
	if strings.Contains(text, "\r\n") {
		end = "\r\n"
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		lines = slices.Insert(lines, 0, "")
	}
	return true, lab.AppendTo(path, strings.Join(lines, end)+end)
}
