package command

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/reading"
)

// A Program is a command line: its verbs, and what it says of its own build.
type Program struct {
	// Verbs lists every verb, in the order of help.
	Verbs []*Verb
	// Everyday names the verbs that help shows first.
	Everyday []string
	Version  string
	// Source is URL@COMMIT, from which others can build the same tool, if that is known.
	Source string
}

// Main carries out one command line, and returns its exit code.
func (p Program) Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	c := &Call{Stdin: stdin, Stdout: stdout, Stderr: stderr, program: p}
	c.showProgress()
	err := c.dispatch(args)
	if err == nil {
		err = c.outputErr
	}
	code := c.report(err)
	if _, ran := errors.AsType[ExitCode](err); (ran || err == nil) && c.session != nil && c.Verb.Access >= Keeps {
		reading.AdviseAfterWrite(c.session)
	}
	return code
}

// Visible returns the verbs that are not hidden.
func (p Program) Visible() []*Verb {
	return slices.DeleteFunc(slices.Clone(p.Verbs), func(v *Verb) bool { return v.Hidden })
}

// verb returns the verb with a name, or nil.
func (p Program) verb(name string) *Verb {
	if i := slices.IndexFunc(p.Verbs, func(v *Verb) bool { return v.Name == name }); i >= 0 {
		return p.Verbs[i]
	}
	return nil
}

func (c *Call) dispatch(args []string) (err error) {
	if len(args) == 0 {
		c.Stdout = c.Stderr
		c.overview(false)
		return ExitCode(exitUsage)
	}
	// Bad usage is answered in JSON even if parsing stops short of the flag.
	jsonAt := slices.Index(args, "--json")
	wantsJSON := jsonAt >= 0 && !slices.Contains(args[:jsonAt], "--")
	if c.Verb, args, err = c.program.findVerb(args); err != nil {
		c.JSON = wantsJSON
		return err
	}
	var action Action
	c.Flags, action = c.Verb.declare(c)
	if c.Args, err = c.Flags.parse(c.Verb, args); err == nil {
		err = c.Flags.checkRequired(c.Verb, c.Args)
	}
	switch {
	case errors.Is(err, pflag.ErrHelp):
		c.JSON = wantsJSON
		c.explain(c.Verb)
		return nil
	case err != nil:
		c.JSON = wantsJSON
		return err
	}
	if err := c.resolveLabels(); err != nil {
		return err
	}
	return action(c)
}

var verbOfFlag = map[string]string{"-h": "help", "--help": "help", "--version": "version"}

// findVerb returns the verb that args begin with, and the arguments after it.
func (p Program) findVerb(args []string) (*Verb, []string, error) {
	first, rest := args[0], args[1:]
	if len(rest) > 0 {
		if v := p.verb(first + " " + rest[0]); v != nil {
			return v, rest[1:], nil
		}
		if first == "lab" {
			return p.findVerb(rest)
		}
	}
	if name, ok := verbOfFlag[first]; ok {
		first = name
	}
	if v := p.verb(first); v != nil {
		return v, rest, nil
	}
	return nil, nil, p.unknownVerb(first)
}

// gitCommands maps git's commands to the verbs that do the same for a study.
var gitCommands = map[string]string{
	"log": "list", "push": "anchor", "pull": "sync", "fetch": "sync", "clone": "setup", "fsck": "verify",
}

func (p Program) unknownVerb(word string) error {
	if verb, ok := gitCommands[word]; ok {
		return app.Usagef("there is no command %q", word).Try("did you mean git claimset %s?", verb)
	}
	if isFlag(word) {
		return app.Usagef("%s comes after the command's name", word)
	}
	var names, family []string
	for _, v := range p.Visible() {
		names = append(names, v.Name)
		if strings.HasPrefix(v.Name, word+" ") {
			family = append(family, v.Name)
		}
	}
	if len(family) > 0 {
		return app.Usagef("%s needs a second word", word).Try("git claimset %s", strings.Join(family, " | "))
	}
	return app.Usagef("there is no command %q", word).Suggest(word, names, "git claimset ")
}
