package plancmd

import (
	"errors"
	"fmt"
	"slices"

	"claimset/cmd/cli/internal/command"
	"claimset/cmd/cli/internal/runcmd"
	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/plans"
	"claimset/cmd/internal/planfile"
	"claimset/git-claimset/datafile"
	"claimset/git-claimset/rules"
)

// fileFlags returns the plan's own flags, which a plan file may set.
func fileFlags(c *command.Call) []command.Flag {
	return slices.DeleteFunc(c.Verb.Flags(), func(f command.Flag) bool { return f.Common || f.Name == "from" || f.Name == "template" })
}

// writeFromFile records the plan that a file gives. Every error names the file and its line.
func (p *planFlags) writeFromFile(c *command.Call) error {
	given := slices.ContainsFunc(fileFlags(c), func(f command.Flag) bool { return c.Flags.Changed(f.Name) })
	if given || len(c.Args) > 0 {
		return app.Usagef("with --from the whole plan is in the file, so that its hash stands for the plan").Try("put the flag in the file as a key")
	}
	data, err := datafile.Load(p.FilePath)
	if err == nil {
		p.File, err = planfile.Parse(data)
	}
	if _, hasLine := errors.AsType[*planfile.Error](err); hasLine {
		return p.locate(err)
	} else if err != nil {
		return rules.Refuse(rules.Schema, "%s: %v", p.FilePath, err)
	}
	if err := p.setFlags(c); err != nil {
		return p.locate(err)
	}
	for _, name := range []string{"design", "analysis"} {
		if !c.Flags.Changed(name) && (name == "analysis" || p.comment == "") {
			return rules.Refuse(rules.Schema, "%s:1: the plan has no %s", p.FilePath, name).Try("add the key %s, or a section with that heading", name)
		}
	}
	return p.locate(p.write(c, p.File.Command))
}

func (p *planFlags) setFlags(c *command.Call) error {
	flags, names := fileFlags(c), slices.Clone(planfile.OwnKeys)
	for _, f := range flags {
		names = append(names, f.Name)
	}
	for _, given := range p.File.Flags {
		var err error
		switch i := slices.IndexFunc(flags, func(f command.Flag) bool { return f.Name == given.Name }); {
		case i < 0 && isRunFlag(given.Name):
			err = app.Usagef("a plan does not fix %s", given.Name).Try("give --%s to git claimset run --plan", given.Name)
		case i < 0:
			line := p.File.Line(given.Name)
			return &planfile.Error{Line: line, Err: app.Usagef("a plan has no key %q", given.Name).Try("git claimset plan --template").Suggest(given.Name, names, "")}
		case !flags[i].Repeats && c.Flags.Changed(given.Name):
			err = app.Usagef("%s takes one value, not a list", given.Name)
		default:
			err = c.Flags.SetChecked(given.Name, given.Value)
		}
		if err != nil {
			return &planfile.Error{Line: given.Line, Err: err}
		}
	}
	return nil
}

func isRunFlag(name string) bool {
	return slices.ContainsFunc(runcmd.Run.Flags(), func(f command.Flag) bool { return f.Name == name && !f.Common })
}

// locate gives the line of a mistake in the plan file. It returns any other error as it is.
func (p *planFlags) locate(err error) error {
	if part, ok := errors.AsType[*plans.PartError](err); ok {
		err = &planfile.Error{Line: p.File.Line(part.Flags...), Err: part.Err}
	}
	located, ok := errors.AsType[*planfile.Error](err)
	if !ok {
		return err
	}
	violations, others := rules.Split(located.Err)
	for _, other := range others {
		v := rules.Refuse(rules.Schema, "%v", other)
		if usage, ok := errors.AsType[*app.UsageError](other); ok {
			v.Hint = usage.Hint
		}
		violations = append(violations, v)
	}
	for _, v := range violations {
		v.Message = fmt.Sprintf("%s:%d: %s", p.FilePath, located.Line, v.Message)
	}
	return rules.Err(violations)
}
