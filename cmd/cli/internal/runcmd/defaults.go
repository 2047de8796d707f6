package runcmd

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/runs"
	"claimset/cmd/internal/escape"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/secret"
)

// projectFlags are the flags that a project's file may set, besides InvocationFlags.
// The file comes with the code, so it cannot choose the writer or the plan, or
// override a check.
var projectFlags = []string{"data", "private-data", "setting", "no-pin", "jobs", "resumable", "grace"}

// DeclareNoDefaults declares the flag that TakeDefaults obeys.
func DeclareNoDefaults(f *command.Flags) {
	f.Bool("no-defaults", false, "take no options from the project's "+runs.DefaultsFile)
}

// TakeDefaults sets the InvocationFlags that the project's file has, for a verb that
// fixes a command.
func TakeDefaults(c *command.Call) error { return takeDefaults(c, invocationFlagNames()) }

// takeRunDefaults is TakeDefaults for run. A plan that fixes the command has fixed
// its options too, so the file cannot change them afterwards.
func takeRunDefaults(c *command.Call, plan event.ID) error {
	fixed, err := runs.FixesCommand(c.Session(), plan)
	if err != nil {
		return err
	} else if fixed {
		return takeDefaults(c, projectFlags)
	}
	return takeDefaults(c, slices.Concat(invocationFlagNames(), projectFlags))
}

// takeDefaults sets the wanted flags from the file, unless the command line gave
// them. Parameters add up, and one on the command line replaces only its namesake.
func takeDefaults(c *command.Call, wanted []string) error {
	if c.Flags.Changed("no-defaults") {
		return nil
	}
	defaults, err := runs.ReadDefaults(c.Session())
	if err != nil {
		return err
	}
	allowed := slices.Concat(invocationFlagNames(), projectFlags)
	var taken []string
	for _, option := range defaults.Options {
		name, values := option.Key, option.Value
		if !slices.Contains(allowed, name) {
			return app.Usagef("%s cannot set %q", defaults.Path, name).Try("it can set %s", strings.Join(allowed, ", ")).Suggest(name, allowed, "")
		}
		flag := c.Flags.Lookup(name)
		if flag == nil || !slices.Contains(wanted, name) || flag.Changed && name != "param" {
			continue
		}
		list, repeats := flag.Value.(pflag.SliceValue)
		if len(values) > 1 && !repeats {
			return app.Usagef("%s gives %s several values, and it takes one", defaults.Path, name)
		}
		for _, value := range values {
			if name == "param" && slices.ContainsFunc(list.GetSlice(), func(given string) bool { return runs.PairName(given) == runs.PairName(value) }) {
				continue
			}
			if err := c.Flags.SetChecked(name, value); err != nil {
				return app.Usagef("%s: %v", defaults.Path, err)
			}
			taken = append(taken, "--"+name)
			if value != flag.NoOptDefVal { // a switch is shown without its "true"
				taken = append(taken, value)
			}
		}
	}
	if len(taken) > 0 {
		c.Say(lab.Info, "from %s: %s", defaults.Path, escape.Line(secret.Mask(event.ShellWords(taken...))))
	}
	return nil
}

func invocationFlagNames() (names []string) {
	f := command.NewFlags()
	new(InvocationFlags).Declare(f)
	f.VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	return names
}
