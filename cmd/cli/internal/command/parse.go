package command

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/spf13/pflag"

	"claimset/cmd/internal/app"
)

// parse sets the flags that args give, and returns the positionals. It walks
// the line itself because pflag has no flags that take several values.
func (f *Flags) parse(v *Verb, args []string) (positionals []string, err error) {
	command := slices.IndexFunc(v.Args, func(a Arg) bool { return a.Command })
	for len(args) > 0 && err == nil {
		switch word := args[0]; {
		case word == "--":
			return append(positionals, args[1:]...), nil
		case word == "-h" || word == "--help":
			return nil, pflag.ErrHelp
		case isFlag(word):
			args, err = f.take(word, args[1:])
		case len(positionals) == command && v.Args[command].AfterDashes:
			return nil, app.Usagef("unexpected argument %q", word).Try("put text of several words in quotes, and a command after --")
		case len(positionals) == command:
			return append(positionals, args...), nil
		default:
			positionals, args = append(positionals, word), args[1:]
		}
	}
	return positionals, err
}

// isFlag tells a flag from text that begins with a dash, such as "-0.5" or "- item".
func isFlag(word string) bool {
	name, _, _ := strings.Cut(word, "=")
	_, notNumber := strconv.ParseFloat(word, 64)
	return len(name) > 1 && name[0] == '-' && !strings.ContainsAny(name, " \t\n") && notNumber != nil
}

// take sets one flag, and returns the arguments that follow its values.
func (f *Flags) take(word string, args []string) ([]string, error) {
	name, value, joined := strings.Cut(word, "=")
	var flag *pflag.Flag
	if long, isLong := strings.CutPrefix(name, "--"); isLong {
		flag = f.Lookup(long)
	} else if flag = f.ShorthandLookup(name[1:2]); len(name) > 2 {
		value, joined = word[2:], true
		if f.Lookup(name[1:]) != nil { // a long flag that lacks a dash
			flag = nil
		}
	}
	switch {
	case flag == nil:
		return nil, f.unknown(name)
	case joined:
	case flag.NoOptDefVal != "":
		value = flag.NoOptDefVal
	case len(args) == 0 || strings.HasPrefix(args[0], "--") && isFlag(args[0]):
		return nil, app.Usagef("%s needs a value", name)
	default:
		value, args = args[0], args[1:]
	}
	err := f.set(flag, value)
	for err == nil && len(args) > 0 && continues(flag, args[0]) {
		err, args = f.set(flag, args[0]), args[1:]
	}
	for err == nil && marked(flag, markPaths) && len(args) > 0 && isFurtherPath(value, args[0]) {
		if !slices.Contains(args, "--") {
			return nil, app.Usagef("%s follows %s, and is a file but not a program", args[0], name).Try("put -- before the command")
		}
		err, args = f.set(flag, args[0]), args[1:]
	}
	return args, err
}

// isFurtherPath reports whether word, which follows the path first, comes from the
// same shell pattern and is not the program to run.
func isFurtherPath(first, word string) bool {
	if _, err := os.Stat(word); err != nil || isFlag(word) {
		return false
	}
	if _, err := exec.LookPath(word); err != nil && !errors.Is(err, exec.ErrDot) {
		return true
	}
	// On some file systems every file is executable, so go by its folder and extension.
	dir, ext := filepath.Dir(word), filepath.Ext(word)
	return ext != "" && ext == filepath.Ext(first) && dir != "." && dir == filepath.Dir(first)
}

// continues reports whether word is one more value of flag.
func continues(flag *pflag.Flag, word string) bool {
	return marked(flag, markSeveral) && !isFlag(word) && (!marked(flag, markIDs) || looksLikeIDs(word))
}

// SetChecked sets a declared flag as the command line would, with the same checks.
func (f *Flags) SetChecked(name, value string) error { return f.set(f.Lookup(name), value) }

func (f *Flags) set(flag *pflag.Flag, value string) error {
	name := "--" + flag.Name
	if err := checkValue(name, value, flag.Annotations[markChoices]); err != nil {
		return err
	}
	err := f.Set(flag.Name, value)
	if _, isNumber := errors.AsType[*strconv.NumError](err); isNumber && flag.NoOptDefVal == "" {
		return app.Usagef("%s takes a number (%s), not %q", name, flag.Value.Type(), value)
	} else if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return app.Usagef("%s: %v", name, invalid.Unwrap())
	}
	return err
}

func checkValue(name, value string, choices []string) error {
	switch {
	case !utf8.ValidString(value):
		return app.Usagef("%s is not UTF-8 text: %q", name, value).Try("set the terminal's encoding to UTF-8, or convert the text with iconv")
	case len(choices) > 0 && !slices.Contains(choices, value):
		return app.Usagef("%s must be one of %s, not %q", name, strings.Join(choices, ", "), value).Suggest(value, choices, "")
	}
	return nil
}

func (f *Flags) unknown(name string) error {
	var names []string
	for _, flag := range f.list() {
		names = append(names, flag.Name)
	}
	return app.Usagef("there is no flag %s", name).Suggest(strings.TrimLeft(name, "-"), names, "--")
}

// checkRequired checks that a call has all that its verb requires, and no more.
func (f *Flags) checkRequired(v *Verb, positionals []string) error {
	var missing []string
	for _, arg := range v.Args {
		n := min(1, len(positionals))
		if arg.Many || arg.Command {
			n = len(positionals)
		}
		if n == 0 && !arg.Optional {
			missing = append(missing, arg.Name)
		}
		for _, value := range positionals[:n] {
			if err := checkValue(arg.Name, value, arg.Choices); err != nil {
				return err
			}
		}
		positionals = positionals[n:]
	}
	if len(positionals) > 0 {
		unexpected := app.Usagef("unexpected argument %q", positionals[0])
		if len(v.Args) == 0 && f.NFlag() == 0 { // no text came before it
			return unexpected.Try("%s", v.FirstExample())
		}
		return unexpected.Try("put text of several words in quotes")
	}
	for _, flag := range f.list() {
		if flag.Required && !f.Changed(flag.Name) {
			missing = append(missing, "--"+flag.Name)
		}
	}
	if len(missing) > 0 {
		return app.Usagef("%s needs %s", v.Name, strings.Join(missing, " and ")).Try("%s", v.FirstExample())
	}
	return nil
}

// FirstExample is the hint for a call that is far from complete.
func (v *Verb) FirstExample() string {
	line, _, _ := strings.Cut(v.Example, "\n")
	return "for example, " + line
}
