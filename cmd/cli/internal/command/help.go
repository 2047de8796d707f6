package command

import (
	"fmt"
	"slices"
	"strings"
)

// Tagline says in a line what the tool is for.
const Tagline = "keep the lab record of a study on its own git branch"

const helpWidth = 80

// HelpVerb is git claimset help.
var HelpVerb = &Verb{
	Name:    "help",
	Summary: "list the commands, or explain one",
	Help:    `Every command also explains itself when given -h.`,
	Example: `git claimset help plan`,
	Args:    []Arg{{Name: "COMMAND", Help: "the command to explain", Optional: true, Many: true}},
	Declare: func(f *Flags) Action {
		var all bool
		f.Switch(&all, "all", "say what every command does, not only the everyday ones")
		return func(c *Call) error {
			if len(c.Args) == 0 {
				c.Print(c.program.describe(), func() { c.overview(all) })
				return nil
			}
			v, _, err := c.program.findVerb(c.Args)
			if err == nil {
				c.explain(v)
			}
			return err
		}
	},
}

// overview lists the verbs. Unless all are asked for, it fits one screen.
func (c *Call) overview(all bool) {
	c.PrintText("git claimset: " + Tagline + "\n\nusage: git claimset COMMAND [options]\n")
	if all {
		for _, group := range c.program.Groups() {
			c.PrintText("\n" + group[0].Group.String() + "\n")
			for _, v := range group {
				c.printEntry(v.Name, v.Summary, 19)
			}
		}
		return
	}
	c.PrintText("\nA study, step by step\n")
	for _, name := range c.program.Everyday {
		c.printEntry(name, c.program.verb(name).Summary, 14)
	}
	c.PrintText("\nOther commands\n")
	for _, group := range c.program.Groups() {
		var names []string
		for _, v := range group {
			if !slices.Contains(c.program.Everyday, v.Name) {
				names = append(names, v.Name)
			}
		}
		c.printEntry(group[0].Group.String(), strings.Join(names, ", "), 27)
	}
	c.PrintText("\ngit claimset help COMMAND explains one, and help --all says what each does.\nTo watch a whole study first: git claimset demo\n")
}

// A description is what help says of a verb, in the form that --json gives.
type description struct {
	Name     string   `json:"name"`
	Group    string   `json:"group"`
	Summary  string   `json:"summary"`
	Usage    string   `json:"usage"`
	Help     string   `json:"help"`
	Options  []Entry  `json:"options"`
	Examples []string `json:"examples"`
}

func (v *Verb) describe() description {
	own, common := v.Entries()
	return description{v.Name, v.Group.String(), v.Summary, "git claimset " + v.Synopsis(), v.Help, append(own, common...), strings.Split(v.Example, "\n")}
}

func (p Program) describe() (all []description) {
	for _, v := range p.Visible() {
		all = append(all, v.describe())
	}
	return all
}

// Groups returns the verbs of each group that has any.
func (p Program) Groups() [][]*Verb {
	var groups [][]*Verb
	for _, v := range p.Visible() {
		if last := len(groups) - 1; last >= 0 && groups[last][0].Group == v.Group {
			groups[last] = append(groups[last], v)
		} else {
			groups = append(groups, []*Verb{v})
		}
	}
	return groups
}

// explain prints all that is declared of a verb.
func (c *Call) explain(v *Verb) {
	if c.JSON {
		c.PrintJSON(v.describe())
		return
	}
	const column = 26
	c.PrintText(fmt.Sprintf("git claimset %s: %s\n\nusage: git claimset %s\n", v.Name, v.Summary, v.Synopsis()))
	if v.Help != "" {
		c.PrintText("\n" + v.Help + "\n")
	}
	own, common := v.Entries()
	for i, entries := range [][]Entry{own, common} {
		if len(entries) > 0 {
			c.PrintText([]string{"\nArguments and options\n", "\nCommon options\n"}[i])
		}
		for _, e := range entries {
			c.printEntry(e.Term, e.Meaning, column)
		}
	}
	if v.Example != "" {
		c.PrintText("\nExample\n  " + strings.ReplaceAll(v.Example, "\n", "\n  ") + "\n")
	}
}

// printEntry prints a term, and its meaning wrapped in a column beside it.
func (c *Call) printEntry(term, meaning string, column int) {
	line := "  " + term
	if len(line) > column-2 {
		c.PrintText(line + "\n")
		line = ""
	}
	for word := range strings.FieldsSeq(meaning) {
		if len(line) > column && len(line)+1+len(word) > helpWidth {
			c.PrintText(line + "\n")
			line = ""
		}
		line = fmt.Sprintf("%-*s %s", column-1, line, word)
	}
	c.PrintText(line + "\n")
}

// An Entry explains an argument or a flag.
type Entry struct {
	Term    string `json:"term"`
	Meaning string `json:"meaning"`
}

// Entries explains the verb's own arguments and flags, and its common flags.
func (v *Verb) Entries() (own, common []Entry) {
	for _, arg := range v.Args {
		own = append(own, Entry{arg.Name, arg.Help + oneOf(arg.Choices)})
	}
	for _, flag := range v.Flags() {
		if flag.Common {
			common = append(common, flag.entry())
		} else {
			own = append(own, flag.entry())
		}
	}
	return own, common
}

func (f Flag) entry() Entry {
	e := Entry{f.String(), f.Usage + oneOf(f.Choices)}
	if f.Shorthand != "" {
		e.Term = "-" + f.Shorthand + ", " + e.Term
	}
	switch {
	case f.Required:
		e.Meaning += " (required)"
	case f.Default != "":
		e.Meaning += " (default " + f.Default + ")"
	case f.Repeats && !f.Several:
		e.Meaning += " (may be repeated)"
	}
	return e
}

func oneOf(choices []string) string {
	if len(choices) == 0 {
		return ""
	}
	return ": " + strings.Join(choices, ", ")
}
