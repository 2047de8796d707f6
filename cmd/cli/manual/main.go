// Command manual writes the man page and the command reference from the
// declarations of the verbs, into the folder that it is given.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"claimset/cmd/cli"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: manual DIR")
	}
	for name, text := range pages() {
		if err := os.WriteFile(filepath.Join(os.Args[1], name), []byte(text), 0o666); err != nil {
			log.Fatal(err)
		}
	}
}

func pages() map[string]string {
	return map[string]string{"git-claimset.1": render(new(roff)), "commands.md": render(new(markdown))}
}

// A format sets the parts of the manual in one markup language.
type format interface {
	fmt.Stringer
	title()
	section(name string)
	command(name string)
	paragraph(text string)
	literal(text string)
	table(heading string, entries []cli.Entry)
}

const description = `git claimset keeps the questions, plans, runs and results of a study as an
append-only, hash-chained log on the branch claimset/STUDY. A command that writes
checks the event against the rules, commits it, pushes it and prints its ID.

Flags follow the command's name, before or after its arguments, and are not
abbreviated. A flag shown with "..." takes several values, and adds up when
repeated. After "--", nothing is a flag. The word "lab" may precede any command.

Standard output carries results only. A refusal goes to standard error, names
its rule and writes nothing. Under --json, standard output then holds:

  {"ok": false, "errors": [{"rule": "...", "message": "...", "hint": "..."}]}`

var environment = []cli.Entry{
	{Term: "CLAIMSET_ACTOR", Meaning: "who writes, unless --by is given. With neither, it is whoever last registered themselves in this clone: the agent inside a coding agent's harness, and the person outside one"},
	{Term: "CLAIMSET_STUDY", Meaning: "the study, unless --study or --lab is given"},
	{Term: "CLAIMSET_LAB", Meaning: "the lab's folder, unless --study or --lab is given"},
	{Term: "CLAIMSET_MODEL", Meaning: "the model of an agent that registers without --model"},
}

var exitCodes = []cli.Entry{
	{Term: "0", Meaning: "success, also if the event is recorded and its push must wait"},
	{Term: "1", Meaning: "a refusal, or a record that fails verification"},
	{Term: "2", Meaning: "bad usage"},
	{Term: "other", Meaning: "run exits as its command did"},
}

func render(f format) string {
	f.title()
	f.section("Description")
	prose(f, description)
	var common []cli.Entry
	for _, group := range cli.Groups() {
		f.section(group[0].Group.String())
		for _, v := range group {
			for _, e := range verb(f, v) {
				if !slices.Contains(common, e) {
					common = append(common, e)
				}
			}
		}
	}
	f.section("Common options")
	slices.SortStableFunc(common, func(a, b cli.Entry) int { return strings.Compare(a.Term, b.Term) })
	f.table("Option", common)
	f.section("Environment")
	f.table("Variable", environment)
	f.section("Exit status")
	f.table("Code", exitCodes)
	return f.String()
}

// verb sets one verb, and returns the common options that it only names.
func verb(f format, v *cli.Verb) []cli.Entry {
	f.command(v.Name)
	f.paragraph(strings.ToUpper(v.Summary[:1]) + v.Summary[1:] + ".")
	f.literal("git claimset " + v.Synopsis())
	prose(f, v.Help)
	own, common := v.Entries()
	if len(own) > 0 {
		f.table("Argument or option", own)
	}
	var names []string
	for _, e := range common {
		names = append(names, strings.Fields(e.Term)[0])
	}
	if len(names) > 0 {
		f.paragraph("Common options: " + strings.Join(names, ", ") + ".")
	}
	f.paragraph("Example:")
	f.literal(v.Example)
	return common
}

// prose sets paragraphs, keeping the layout of those that have indented lines.
func prose(f format, text string) {
	for block := range strings.SplitSeq(text, "\n\n") {
		switch {
		case strings.Contains("\n"+block, "\n ") || strings.Contains("\n"+block, "\n\t"):
			f.literal(block)
		case block != "":
			f.paragraph(block)
		}
	}
}
