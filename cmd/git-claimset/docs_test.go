package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"claimset/git-claimset/event"
)

// testedPage marks a page whose console blocks TestDocs runs.
const testedPage = "<!-- TestDocs runs the console blocks of this page. -->"

// TestDocs types the commands of each marked page into one shell, which starts
// in an empty folder, and compares what they print with what the page shows.
// In a page, … stands for any text, and a line of only … for any lines. A
// command must fail exactly when the page shows a line beginning with ERROR or
// FAILED under it. A page may leave out the next step that ends a command.
func TestDocs(t *testing.T) {
	t.Parallel()
	tested := 0
	for _, page := range append(manualPages(t), "../../README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(string(text), testedPage) {
			continue
		}
		tested++
		t.Run(filepath.Base(page), func(t *testing.T) {
			if _, err := exec.LookPath("ssh-keygen"); err != nil && strings.Contains(string(text), "\n$ ssh-keygen ") {
				t.Skip("needs ssh-keygen")
			}
			t.Parallel()
			if strings.Contains(string(text), "\nfrom sklearn") && exec.Command(testPython(), "-c", "import sklearn").Run() != nil {
				t.Skip("needs scikit-learn in python3, or in $CLAIMSET_TEST_PYTHON")
			}
			if err := followPage(t.TempDir(), string(text)); err != nil {
				t.Errorf("%s:%v", page, err)
			}
		})
	}
	if tested == 0 {
		t.Errorf("no page holds %s", testedPage)
	}
}

// manualPages returns the paths of the pages for users and for maintainers.
func manualPages(t *testing.T) (pages []string) {
	for _, pattern := range []string{"../../docs/*.md", "../../docs/dev/*.md"} {
		found, err := filepath.Glob(pattern)
		if err != nil {
			t.Fatal(err)
		}
		pages = append(pages, found...)
	}
	return pages
}

func TestDocsNoticeAWrongPage(t *testing.T) {
	for _, c := range []struct{ block, problem string }{
		{"$ x=1\n$ cat <<'EOF'\n$ a\nb\nEOF\n$ echo \\\n  $x", "printed"},
		{"$ x=12\n$ echo \\\n  $x\n1…\n$ printf 'a\\nb\\nc\\n'\n…\nc", ""},
		{"$ cat <<'EOF' >f\n$ a\nEOF\n$ wc -l <f\n…1", ""},
		{"$ echo one\ntwo", "printed"},
		{"$ printf 'a\\nb\\n'\na…", "printed"},
		{"$ echo 'claimset: next: a'", ""},
		{"$ echo 'claimset: next: a'\nclaimset: next: b", "printed"},
		{"$ false", "exit code 1"},
		{"$ echo ERROR\nERROR", "exit code 0"},
		{"$ exit", "ended the shell"},
		{"", "no commands"},
	} {
		err := followPage(t.TempDir(), "```console\n"+c.block+"\n```\n")
		if (err == nil) != (c.problem == "") || !strings.Contains(fmt.Sprint(err), c.problem) {
			t.Errorf("%q: got %v, want %q", c.block, err, c.problem)
		}
	}
}

// testPython returns the Python that has the modules which tests need.
func testPython() string { return cmp.Or(os.Getenv("CLAIMSET_TEST_PYTHON"), "python3") }

// An example is a command of a page and the output shown under it.
type example struct {
	line            int
	command, output string
}

var (
	hereDocument = regexp.MustCompile(`<<'(\w+)'`)
	failure      = regexp.MustCompile(`(?m)^(ERROR|FAILED)`)
	nextStep     = regexp.MustCompile(`(?m)^claimset: next: .*\n\z`)
)

func examples(page string) []example {
	var all []example
	inBlock, continued, hereEnd := false, false, ""
	for i, line := range strings.Split(page, "\n") {
		switch {
		case hereEnd != "":
			all[len(all)-1].command += "\n" + line
			if line == hereEnd {
				hereEnd = ""
			}
		case strings.HasPrefix(line, "```"):
			inBlock = line == "```console"
		case inBlock && (continued || strings.HasPrefix(line, "$ ")):
			if continued {
				all[len(all)-1].command += "\n" + line
			} else {
				all = append(all, example{line: i + 1, command: line[2:]})
			}
			continued = strings.HasSuffix(line, `\`)
			if m := hereDocument.FindStringSubmatch(line); m != nil {
				hereEnd = m[1]
			}
		case inBlock && len(all) > 0:
			all[len(all)-1].output += line + "\n"
		}
	}
	return all
}

func (e example) shows(output string) bool {
	pattern := regexp.MustCompile(`(?m)^…\n`).ReplaceAllLiteralString(regexp.QuoteMeta(e.output), `(.*\n)*`)
	return regexp.MustCompile("^" + strings.ReplaceAll(pattern, "…", ".*") + "$").MatchString(output)
}

// followPage runs the page's commands under dir, and returns the first
// difference from the page, beginning with its line number.
func followPage(dir, page string) error {
	all := examples(page)
	if len(all) == 0 {
		return errors.New("1: the page has no commands")
	}
	// After each command the shell prints its exit code between two NULs.
	script := "mkdir work && cd work\n"
	// Only python3 is put first on PATH, since its environment may bring another git along.
	if python := testPython(); python != "python3" {
		script = "mkdir bin && printf '#!/bin/sh\\nexec \"%s\" \"$@\"\\n' " + event.ShellWords(python) + " >bin/python3 && chmod +x bin/python3 && PATH=$PWD/bin:$PATH\n" + script
	}
	for _, e := range all {
		script += e.command + "\nprintf '\\000%d\\000' $?\n"
	}
	if err := os.WriteFile(filepath.Join(dir, ".gitconfig"), []byte(gitConfig), 0o666); err != nil {
		return err
	}
	sh := exec.Command("sh", "-c", script)
	sh.Dir = dir
	sh.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "TMPDIR=" + dir, "GIT_CONFIG_NOSYSTEM=1"}
	printed, err := sh.CombinedOutput()
	parts := strings.Split(string(printed), "\x00")
	for _, e := range all {
		if len(parts) < 2 {
			return fmt.Errorf("%d: %s\nended the shell: %s", e.line, e.command, fmt.Sprintln(err, parts[0]))
		}
		output, code := parts[0], parts[1]
		parts = parts[2:]
		if !e.shows(output) && !e.shows(nextStep.ReplaceAllString(output, "")) {
			return fmt.Errorf("%d: %s\nprinted:\n%s\nbut the page shows:\n%s", e.line, e.command, output, e.output)
		}
		if (code != "0") != failure.MatchString(e.output) {
			return fmt.Errorf("%d: %s\ngave exit code %s", e.line, e.command, code)
		}
	}
	return nil
}
