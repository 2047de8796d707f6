package runs

import (
	"slices"
	"strings"

	"claimset/cmd/internal/app"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/experiment"
	"claimset/git-claimset/runner"
)

// An Invocation is a command with the options of run that a plan can fix.
type Invocation struct {
	Command    []string
	Options    experiment.Options
	Parameters canon.Object
	Seeds      []canon.Value
}

// InvocationOf returns what a recorded run was started with.
func InvocationOf(run *event.Run) (Invocation, error) {
	options, err := experiment.OptionsOf(run)
	options.Intervals = nil
	in := Invocation{Command: run.Command, Options: options, Parameters: run.GivenParameters()}
	in.Parameters.Delete(experiment.ParamOptions)
	in.Parameters.Delete(experiment.ParamName)
	in.Parameters.Delete(event.ParamDirectory)
	if !slices.ContainsFunc(options.Each, func(axis string) bool { return PairName(axis) == "seed" }) {
		in.Seeds = run.Seeds
	}
	return in, err
}

// String returns the invocation as the arguments of run, quoted for a shell.
func (in Invocation) String() string {
	words := in.Options.Flags()
	for _, p := range in.Parameters {
		value := p.Value.String()
		if canon.AsTyped(value) != p.Value {
			value = string(p.Value)
		}
		words = append(words, "--param", p.Key+"="+value)
	}
	for _, seed := range in.Seeds {
		words = append(words, "--seed", string(seed))
	}
	return event.ShellWords(slices.Concat(words, []string{"--"}, in.Command)...)
}

// Check finds the mistakes that would keep the invocation from deciding a plan.
func (in Invocation) Check(plan *event.Plan) (warnings []string, err error) {
	x, err := newExperiment(in.Options, in.Parameters)
	if err != nil {
		return nil, err
	}
	if _, err := x.Job(runner.Job{Command: in.Command}); err != nil {
		return nil, app.Usagef("%v", err)
	}
	if err := x.CanDecide(plan); err != nil {
		return nil, err
	}
	return x.Warnings(in.Command), nil
}

// Startable checks that the command's program can be started, for every cell of its sweep.
func (in Invocation) Startable() error {
	x, err := newExperiment(in.Options, in.Parameters)
	if err != nil {
		return err
	}
	return x.CheckPrograms(in.Command[0])
}

// With returns in, changed by whatever given sets. A parameter, or an axis of the
// sweep, replaces only the one of its name.
func (in Invocation) With(given Invocation) (Invocation, error) {
	each := slices.Clone(in.Options.Each)
	for _, axis := range given.Options.Each {
		if i := slices.IndexFunc(each, func(old string) bool { return PairName(old) == PairName(axis) }); i >= 0 {
			each[i] = axis
		} else {
			each = append(each, axis)
		}
	}
	options := overlay(canon.Marshal(in.Options).Object(), canon.Marshal(given.Options).Object())
	in.Options = experiment.Options{}
	err := canon.Unmarshal(canon.Marshal(options), &in.Options)
	in.Options.Each, in.Parameters = each, overlay(in.Parameters, given.Parameters)
	if len(given.Command) > 0 {
		in.Command = given.Command
	}
	if len(given.Seeds) > 0 {
		in.Seeds = given.Seeds
	}
	return in, err
}

func overlay(base, over canon.Object) canon.Object {
	base = slices.Clone(base)
	for _, e := range over {
		base.Set(e.Key, e.Value)
	}
	return base
}

// PairName returns the NAME of NAME=VALUE, as --param and --each take it.
func PairName(pair string) string {
	name, _, _ := strings.Cut(pair, "=")
	return strings.TrimSpace(name)
}
