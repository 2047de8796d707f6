package runcmd

import (
	"errors"
	"io"
	"math/big"

	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/runs"
	"claimset/cmd/internal/shellwords"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/experiment"
)

// InvocationFlags are the flags of run that a plan can fix.
type InvocationFlags struct {
	options       experiment.Options
	params, seeds []string
}

// Declare declares the flags.
func (i *InvocationFlags) Declare(f *command.Flags) {
	f.Each(&i.params, "param", "record a parameter as `NAME=VALUE`; the value is JSON if it parses, else text")
	f.Each(&i.seeds, "seed", "record a random seed, an `INTEGER`; pass it to the command yourself")
	declareSweep(f, &i.options)
}

// For returns the invocation of a command with the flags as they were given.
func (i *InvocationFlags) For(words []string) (in runs.Invocation, err error) {
	in = runs.Invocation{Command: words, Options: i.options}
	if in.Parameters, err = parseParams(i.params); err != nil {
		return in, err
	}
	in.Seeds, err = parseSeeds(i.seeds)
	return in, err
}

// ParseInvocation is the runs.Parser. Someone else may have written the plan, so it
// knows only InvocationFlags, and none that chooses a writer or overrides a check.
func ParseInvocation(line string) (runs.Invocation, error) {
	words, err := shellwords.Split(line)
	if err != nil {
		return runs.Invocation{}, err
	}
	var flags InvocationFlags
	f := command.NewFlags()
	f.SetOutput(io.Discard)
	flags.Declare(f)
	if err := f.Parse(words); err != nil {
		return runs.Invocation{}, err
	} else if f.ArgsLenAtDash() != 0 || f.NArg() == 0 {
		return runs.Invocation{}, errors.New("it is not options, then --, then a command")
	}
	return flags.For(f.Args())
}

// parseParams reads each NAME=VALUE of --param.
func parseParams(texts []string) (parameters canon.Object, err error) {
	for _, text := range texts {
		name, value, err := command.CutPair("param", text)
		if err != nil {
			return nil, err
		}
		parameters.Set(name, canon.AsTyped(value))
	}
	return parameters, nil
}

func parseSeeds(words []string) ([]canon.Value, error) {
	var seeds []canon.Value
	for _, word := range words {
		seed, ok := new(big.Int).SetString(word, 10)
		if !ok {
			return nil, app.Usagef("--seed takes a whole number, not %q", word)
		}
		seeds = append(seeds, canon.Value(seed.String()))
	}
	return seeds, nil
}
