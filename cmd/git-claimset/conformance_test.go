package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// TestConformanceTable checks that docs/dev/conformance.md has a row for every rule,
// and that each test it names exists.
func TestConformanceTable(t *testing.T) {
	page, err := os.ReadFile("../../docs/dev/conformance.md")
	if err != nil {
		t.Fatal(err)
	}
	var rows []string
	for _, row := range regexp.MustCompile(`(?m)^\| ((?:§|L|qualitative\.L|review\.L)\S+) \|.*\| (.*) \|$`).FindAllStringSubmatch(string(page), -1) {
		rows = append(rows, row[1])
		for name := range strings.SplitSeq(row[2], ", ") {
			if !testExists(strings.Trim(name, "`")) {
				t.Errorf("%s: there is no test %s", row[1], name)
			}
		}
	}
	for n := 1; n <= 33; n++ {
		if !slices.Contains(rows, fmt.Sprint("L", n)) {
			t.Errorf("L%d has no row", n)
		}
	}
	for _, name := range []string{"absent", "git-claimset/canon.TestAbsent"} {
		if testExists(name) {
			t.Errorf("%s passes for a test", name)
		}
	}
}

// testExists reports whether name is a transcript, or a function as PACKAGE.TestName.
func testExists(name string) bool {
	pkg, function, isFunction := strings.Cut(name, ".")
	if !isFunction || strings.HasPrefix(name, "rules/") {
		_, err := os.Stat(filepath.Join("testdata", name+".txtar"))
		return err == nil
	}
	files, _ := filepath.Glob(filepath.Join("../..", pkg, "*_test.go")) // a bad pattern finds none
	return slices.ContainsFunc(files, func(file string) bool {
		source, err := os.ReadFile(file)
		return err == nil && strings.Contains(string(source), "\nfunc "+function+"(t *testing.T)")
	})
}
