package cli

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// Main carries out one command line, and returns its exit code.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	c := &Call{Stdin: stdin, Stdout: stdout, Stderr: stderr}
	c.showProgress()
	err := c.dispatch(args)
	if err == nil {
		err = c.outputErr
	}
	code := c.report(err)
	if _, ran := errors.AsType[ExitCode](err); ran || err == nil {
		c.sayNext()
	}
	return code
}

func (c *Call) dispatch(args []string) (err error) {
	if len(args) == 0 {
		c.Stdout = c.Stderr
		c.overview(false)
		return ExitCode(exitUsage)
	}
	// Bad usage is answered in JSON even if parsing stops short of the flag.
	own, _ := cutAt(args, "--")
	wantsJSON := slices.Contains(own, "--json")
	if c.Verb, args, err = findVerb(args); err != nil {
		c.JSON = wantsJSON
		return err
	}
	var action Action
	c.Flags, action = c.Verb.declare(c)
	if c.Args, err = c.Flags.parse(c.Verb, args); err == nil {
		err = c.Flags.complete(c.Verb, c.Args)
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

func cutAt(words []string, sep string) (before, after []string) {
	if i := slices.Index(words, sep); i >= 0 {
		return words[:i], words[i+1:]
	}
	return words, nil
}

var verbOfFlag = map[string]string{"-h": "help", "--help": "help", "--version": "version"}

// findVerb returns the verb that args begin with, and the arguments after it.
func findVerb(args []string) (*Verb, []string, error) {
	first, rest := args[0], args[1:]
	if len(rest) > 0 {
		if v := verbs[first+" "+rest[0]]; v != nil {
			return v, rest[1:], nil
		}
		if first == "lab" {
			return findVerb(rest)
		}
	}
	if name, ok := verbOfFlag[first]; ok {
		first = name
	}
	if v := verbs[first]; v != nil {
		return v, rest, nil
	}
	return nil, nil, unknownVerb(first)
}

// gitHabits are words of git's, and the verbs that do the like for a study.
var gitHabits = map[string]string{
	"log": "list", "diff": "show ID --diff", "push": "anchor", "pull": "sync", "fetch": "sync", "clone": "setup", "fsck": "verify",
}

func unknownVerb(word string) error {
	if verb, ok := gitHabits[word]; ok {
		return usagef("there is no command %q", word).try("did you mean git claimset %s?", verb)
	}
	if isFlag(word) {
		return usagef("%s comes after the command's name", word)
	}
	var names, family []string
	for _, v := range Verbs() {
		names = append(names, v.Name)
		if strings.HasPrefix(v.Name, word+" ") {
			family = append(family, v.Name)
		}
	}
	if len(family) > 0 {
		return usagef("%s needs a second word", word).try("git claimset %s", strings.Join(family, " | "))
	}
	return usagef("there is no command %q", word).suggest(word, names, "git claimset ")
}
