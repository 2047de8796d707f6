package guard

import (
	"slices"
	"strings"
)

// A command is one program's arguments, sorted into options and operands.
type command struct {
	options  []option
	operands []string
	dashes   int // how many operands came before "--", or -1
}

// An option's name has no dashes.
type option struct{ name, value string }

// scan reads arguments as getopt does. withValue lists the options that take a value.
func scan(args []string, withValue string) command { return scanArgs(args, withValue, false) }

// scanLeading is scan for a program whose options end at its first operand.
func scanLeading(args []string, withValue string) command { return scanArgs(args, withValue, true) }

func scanArgs(args []string, withValue string, leading bool) command {
	c := command{dashes: -1}
	takesValue := func(name string) bool { return slices.Contains(strings.Fields(withValue), name) }
	for i := 0; i < len(args); i++ {
		next := func() string {
			if i++; i < len(args) {
				return args[i]
			}
			return ""
		}
		switch arg := args[i]; {
		case arg == "--":
			c.dashes = len(c.operands)
			c.operands = append(c.operands, args[i+1:]...)
			return c
		case strings.HasPrefix(arg, "--"):
			name, value, joined := strings.Cut(arg[2:], "=")
			if !joined && takesValue(name) {
				value = next()
			}
			c.options = append(c.options, option{name, value})
		case len(arg) > 1 && arg[0] == '-':
			for letters := arg[1:]; letters != ""; {
				o := option{name: letters[:1]}
				if letters = letters[1:]; takesValue(o.name) {
					if o.value, letters = letters, ""; o.value == "" {
						o.value = next()
					}
				}
				c.options = append(c.options, o)
			}
		case leading:
			c.operands = args[i:]
			return c
		default:
			c.operands = append(c.operands, arg)
		}
	}
	return c
}

// values returns the value of each use of the named options.
func (c command) values(names string) []string {
	var values []string
	for _, o := range c.options {
		if slices.Contains(strings.Fields(names), o.name) {
			values = append(values, o.value)
		}
	}
	return values
}

func (c command) has(names string) bool     { return len(c.values(names)) > 0 }
func (c command) value(names string) string { return last(c.values(names)) }

// operand returns the operand at i, or "".
func (c command) operand(i int) string {
	if i >= len(c.operands) {
		return ""
	}
	return c.operands[i]
}

// from returns the operands from i on.
func (c command) from(i int) []string { return c.operands[min(i, len(c.operands)):] }

func last(words []string) string {
	if len(words) == 0 {
		return ""
	}
	return words[len(words)-1]
}
