// Package cli is the command line of git claimset. It holds the table of verbs,
// from which dispatch, help, completion, the MCP tools and the manual all come.
//
// The verbs are declared in the packages below it, by topic. A verb reads its
// flags, calls the application layer, and prints the result.
package cli

import (
	"io"

	"claimset/cmd/cli/internal/command"
	"claimset/git-claimset/verify"
)

//go:generate go run ./manual ../../docs

// install.sh sets these through the linker.
var (
	// Version is the version of this tool.
	Version = "0.1.0"
	// installedFrom is URL@COMMIT, from which others can build the same tool.
	installedFrom string
)

// Tagline says in a line what the tool is for.
const Tagline = command.Tagline

type (
	// A Verb is one command.
	Verb = command.Verb
	// An Entry explains an argument or a flag.
	Entry = command.Entry
	// A Flag describes one flag of a verb.
	Flag = command.Flag
	// Access says what a verb does with a lab, and so which common flags it takes.
	Access = command.Access
)

// The kinds of access.
const (
	Standalone = command.Standalone
	Inspects   = command.Inspects
	Reads      = command.Reads
	Keeps      = command.Keeps
	Writes     = command.Writes
)

// Main carries out one command line, and returns its exit code.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	return program().Main(args, stdin, stdout, stderr)
}

// Verbs returns the verbs that are not hidden, in the order of help.
func Verbs() []*Verb { return program().Visible() }

// Groups returns those verbs, split by their headings.
func Groups() [][]*Verb { return program().Groups() }

func program() command.Program {
	verify.RegisterExtensions()
	p := command.Program{Everyday: everyday, Version: Version, Source: installedFrom}
	for group, verbs := range table {
		for order, declared := range verbs {
			v := *declared
			v.Group, v.Order = command.Group(group), order
			p.Verbs = append(p.Verbs, &v)
		}
	}
	return p
}
