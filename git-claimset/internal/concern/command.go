package concern

import (
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/experiment"
	"claimset/git-claimset/record"
)

// commandDiffers looks for a deciding run that did not use the command which the
// plan fixed. This tool refuses such a run unless a deviation gives the reason.
func (f *finder) commandDiffers(t *test) {
	planned := record.ExtrasOf(t.Plan).Command
	if planned == "" {
		return
	}
	for _, run := range t.runs {
		explains := func(e *event.Event) bool { return event.As[event.Deviation](e).Run == run.ID }
		if run != f.draft && !run.usesCommand(planned) && !slices.ContainsFunc(t.Deviations(), explains) {
			f.add(t, Serious, CommandDiffers, ids(run.ID), "the plan fixed the command %s; %s ran another, or with other options, and no deviation says why", quote(planned), run.ID)
		}
	}
}

// leavesCommandOf reports whether a version of the plan fixed a command, and the test has another.
func (t *test) leavesCommandOf(plan *event.Plan) bool {
	planned := record.ExtrasOf(plan).Command
	if len(t.runs) == 0 {
		return planned != "" && planned != record.ExtrasOf(t.Plan).Command
	}
	return planned != "" && !t.runs[0].usesCommand(planned)
}

// usesCommand reports whether the run has the options and the command of a plan. The
// parameters and seeds between them only describe a run, and are not compared.
func (r *run) usesCommand(planned string) bool {
	options, err := experiment.OptionsOf(r.body) // unlike r.options, these must be readable
	rest, sameOptions := strings.CutPrefix(planned, event.ShellWords(options.Flags()...))
	rest, sameCommand := strings.CutSuffix(rest, "-- "+event.ShellWords(r.body.Command...))
	rest = strings.TrimSpace(rest)
	return err == nil && sameOptions && sameCommand && (rest == "" || strings.HasPrefix(rest, "--param ") || strings.HasPrefix(rest, "--seed "))
}
