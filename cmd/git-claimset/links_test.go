package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	pageLink    = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\pL\d _-]`)
)

// TestDocsLink checks that every link in the manual leads to a file and a
// heading, and that the README's table names every page.
func TestDocsLink(t *testing.T) {
	const readme = "../../README.md"
	read := func(path string) string {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Error(err)
		}
		return string(text)
	}
	for _, page := range append(manualPages(t), readme) {
		if page != readme && !strings.Contains(read(readme), "]("+strings.TrimPrefix(filepath.ToSlash(page), "../../")+")") {
			t.Errorf("the README's table lacks %s", page)
		}
		for _, link := range pageLink.FindAllStringSubmatch(read(page), -1) {
			target, anchor := page, link[2]
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			if anchors := anchorsOf(read(target)); anchor != "" && !slices.Contains(anchors, anchor) {
				t.Errorf("%s links to #%s, which %s lacks", page, anchor, target)
			}
		}
	}
}

// anchorsOf returns the anchors that a git host gives to a page's headings.
func anchorsOf(page string) (anchors []string) {
	for _, m := range heading.FindAllStringSubmatch(page, -1) {
		anchors = append(anchors, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(m[1]), ""), " ", "-"))
	}
	return anchors
}
