package refs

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
)

// alwaysExcluded is what git status must not show, in the code's checkout
// (where an old branch may lack the line in .gitignore) and in a study's.
var alwaysExcluded = func() []string {
	lines := []string{
		"/" + Folder + "/",
		"/" + LabDir + "/" + lab.LockPath,
		"/" + LabDir + "/" + record.RunsDir + "/.pending-*",
		lab.TempPrefix + "*",
		// Private files may be copied in without the .gitignore that guards them.
		"/" + LabDir + "/" + source.SaltPath,
		"/" + LabDir + "/" + source.Dir("", event.Private),
	}
	for _, name := range lab.Litter {
		lines = append(lines, "/"+LabDir+"/**/"+name)
	}
	return lines
}()

func (c *Checkout) exclude(patterns ...string) error {
	_, err := addLines(filepath.Join(c.CommonDir, "info", "exclude"), patterns...)
	return err
}

// pattern returns the ignore pattern that matches one path from the top.
func pattern(path string) string {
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

// ignoreStudies adds those lines to .gitignore, and to each of the other files
// that the project has. It returns the files that it changed.
func (c *Checkout) ignoreStudies() (changed []string, err error) {
	if _, isStudy := StudyOf(c.Branch()); c.Top == "" || isStudy {
		return nil, nil
	}
	for _, build := range buildLines {
		path := filepath.Join(c.Top, build.file)
		if _, err := os.Stat(path); err != nil && build.file != ".gitignore" {
			continue
		}
		added, err := addLines(path, build.lines...)
		if err != nil {
			return changed, err
		}
		if added {
			changed = append(changed, build.file)
		}
	}
	return changed, nil
}

// unignored describes each of the project's files that lacks its lines.
func (c *Checkout) unignored() []string {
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

// addLines appends the lines that a file lacks, with the line ending that it uses.
func addLines(path string, lines ...string) (added bool, err error) {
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
