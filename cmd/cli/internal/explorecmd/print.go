package explorecmd

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"golang.org/x/term"

	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/table"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/prose"
)

// defaultWidth is assumed for a terminal that does not know its size.
const defaultWidth = 80

// terminalWidth returns $COLUMNS, or else the width of the terminal, or 0 if there is none.
func terminalWidth(c *command.Call) int {
	if width, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil && width > 0 {
		return width
	}
	terminal := command.Terminal(c.Stdout)
	if terminal == nil {
		return 0
	}
	if width, _, err := term.GetSize(int(terminal.Fd())); err == nil && width > 0 {
		return width
	}
	return defaultWidth
}

// printFitted prints a table within the terminal's width, and names what it left out.
func printFitted(c *command.Call, t table.Table, priority []int, remedy string) {
	width := terminalWidth(c)
	if width == 0 {
		c.PrintLines(t.Lines())
		return
	}
	lines, hidden := t.Fit(width, priority)
	c.PrintLines(lines)
	if len(hidden) > 0 {
		names := make([]string, len(hidden))
		for i, column := range hidden {
			names[i] = t[column].Heading
		}
		c.Say(lab.Info, "no room for %s (%s); %s", prose.Count(len(hidden), "more column"), prose.Brief(strings.Join(names, ", "), 100), remedy)
	}
}

func printSection(c *command.Call, heading string, lines []string) {
	if len(lines) > 0 {
		c.Linef("")
		c.Linef("%s:", heading)
	}
	for _, line := range lines {
		c.Linef("  %s", line)
	}
}

// maxListed is how many results, outputs or lines of a patch are printed as text.
const maxListed = 40

func abridge(lines []string, what string) []string {
	if len(lines) <= maxListed {
		return lines
	}
	return append(lines[:maxListed:maxListed], fmt.Sprintf("and %d more %s", len(lines)-maxListed, what))
}
