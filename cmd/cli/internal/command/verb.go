// Package command is what all verbs of the command line share: declaring a verb and
// its flags, parsing, help, completion and output.
//
// Standard output carries results only. Notices and refusals go to standard
// error. The exit code is 0 for success, 1 for a refusal and 2 for bad usage.
package command

import (
	"slices"
	"strings"
)

// A Verb is one command.
type Verb struct {
	Name    string // one word, or two as in "hooks install"
	Group   Group  // set from the table of verbs
	Order   int    // its place within the group, likewise
	Summary string // a line that starts in lower case and has no full stop
	Help    string // paragraphs; lines that are indented are shown as they are
	Example string // whole commands, one to a line
	Args    []Arg
	Access  Access
	Changes bool     // it writes files or refs although its Access does not say so, and so takes --dry-run
	Without []string // flags that its Access would give it, but that it does not take
	Hidden  bool     // left out of help and the manual

	// Declare declares the verb's own flags, and returns what to do once they are set.
	Declare func(f *Flags) Action
}

// An Action carries out a verb.
type Action func(c *Call) error

// An Arg is a positional argument.
type Arg struct {
	Name     string // in upper case
	Help     string
	Choices  []string // the values allowed, if they are a closed list
	Optional bool
	Many     bool // it takes all the remaining positionals
	Command  bool // it takes the rest of the line, flags and all
	// AfterDashes says that a Command must follow "--", so that a stray word is not taken for it.
	AfterDashes bool
}

// Access says what a verb does with a lab, and so which common flags it takes.
// Every verb takes --json.
type Access int

// The kinds of access.
const (
	Standalone Access = iota // opens no lab
	Inspects                 // reads a lab as a whole, and never repairs it: --lab --study
	Reads                    // reads what one actor sees: --lab --study --by
	Keeps                    // changes a lab, but as no actor: --lab --study --dry-run
	Writes                   // appends events: also --by --supersedes --allow-secrets
)

// A Group is a heading in the list of verbs.
type Group int

// The groups, in the order that a study needs them.
const (
	Starting Group = iota
	Testing
	Reading
	Recording
	Sources
	Sharing
	Guarding
	Agents
	Upkeep
)

func (g Group) String() string {
	return [...]string{
		Starting:  "Start a study",
		Testing:   "Ask, plan and test",
		Reading:   "Read and verify",
		Recording: "Record along the way",
		Sources:   "Work with sources",
		Sharing:   "Share and publish",
		Guarding:  "Protect the record",
		Agents:    "Work with coding agents",
		Upkeep:    "Upkeep",
	}[g]
}

// Flags describes every flag of the verb: its own, then the common ones.
func (v *Verb) Flags() []Flag {
	f, _ := v.declare(new(Call))
	return f.list()
}

// Synopsis returns the shortest form of the verb, without the program's name.
func (v *Verb) Synopsis() string {
	words := []string{v.Name}
	var command []string
	for _, arg := range v.Args {
		if arg.Command {
			command = []string{"--", arg.String()}
		} else {
			words = append(words, arg.String())
		}
	}
	for _, flag := range v.Flags() {
		if flag.Required {
			words = append(words, flag.String())
		}
	}
	return strings.Join(slices.Concat(words, []string{"[options]"}, command), " ")
}

func (a Arg) String() string {
	s := a.Name
	if a.Many || a.Command {
		s += "..."
	}
	if a.Optional {
		s = "[" + s + "]"
	}
	return s
}

// declare returns the verb's flags, with the common ones bound to c.
func (v *Verb) declare(c *Call) (*Flags, Action) {
	f := NewFlags()
	action := v.Declare(f)
	f.addCommon(c.commonFlags(v), v.Without)
	return f, action
}
