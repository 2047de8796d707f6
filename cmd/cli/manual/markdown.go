package main

import (
	"fmt"
	"regexp"
	"strings"

	"claimset/cmd/cli"
)

type markdown struct{ strings.Builder }

func (m *markdown) title() {
	m.WriteString("<!-- Written by `go generate ./cmd/cli` from the declarations there. -->\n\n# Commands\n\n| For | Commands |\n|---|---|\n")
	for _, group := range cli.Groups() {
		var links []string
		for _, v := range group {
			links = append(links, fmt.Sprintf("[%s](#%s)", v.Name, strings.ReplaceAll(v.Name, " ", "-")))
		}
		fmt.Fprintf(m, "| %s | %s |\n", group[0].Group, strings.Join(links, ", "))
	}
}

func (m *markdown) section(name string)   { fmt.Fprintf(m, "\n## %s\n", name) }
func (m *markdown) command(name string)   { fmt.Fprintf(m, "\n### %s\n", name) }
func (m *markdown) paragraph(text string) { fmt.Fprintf(m, "\n%s\n", inline(text)) }
func (m *markdown) literal(text string)   { fmt.Fprintf(m, "\n```\n%s\n```\n", text) }

func (m *markdown) table(heading string, entries []cli.Entry) {
	fmt.Fprintf(m, "\n| %s | Meaning |\n|---|---|\n", heading)
	cell := strings.NewReplacer("|", `\|`).Replace
	for _, e := range entries {
		fmt.Fprintf(m, "| `%s` | %s |\n", cell(e.Term), cell(inline(e.Meaning)))
	}
}

var special = regexp.MustCompile("`[^`]*`" + `|--[a-z][a-z-]*|\$[A-Z_]+|[<*\\]`)

// inline sets flags and variables as code, and keeps other text from being markup.
func inline(text string) string {
	return special.ReplaceAllStringFunc(text, func(s string) string {
		switch {
		case s[0] == '`':
			return s
		case len(s) == 1:
			return `\` + s
		}
		return "`" + s + "`"
	})
}
