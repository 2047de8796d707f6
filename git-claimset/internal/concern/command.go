package concern

import (
	"path"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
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
		switch {
		case run == f.draft || run == t.lostRun() || run.usesCommand(planned): // a lost run's options are not known
		case slices.ContainsFunc(t.Deviations(), explains):
			f.add(t, Note, Deviation, ids(run.ID), "%s left the plan's command%s", run.ID, run.changesTo(planned))
		default:
			f.add(t, Serious, CommandDiffers, ids(run.ID), "the plan fixed the command %s; %s ran another, or with other options, and no deviation says why%s",
				quote(planned), run.ID, run.changesTo(planned))
		}
	}
}

// changesTo says, after a colon, how the run's options and command differ from a plan's.
func (r *run) changesTo(planned string) string {
	options, command, _ := strings.Cut(" "+planned, " -- ")
	for _, describing := range []string{" --param ", " --seed "} {
		options, _, _ = strings.Cut(options, describing)
	}
	changes := slices.Concat(changedWords(options, event.ShellWords(r.options.Flags()...)), changedWords(command, event.ShellWords(r.body.Command...)))
	if len(changes) == 0 {
		return ""
	}
	return ": it has " + strings.Join(changes, ", and ")
}

// changedWords describes the part of a text that differs, if any does.
func changedWords(before, after string) []string {
	a, b := strings.Fields(before), strings.Fields(after)
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	was, is := quoteWhole(strings.Join(a, " ")), quoteWhole(strings.Join(b, " "))
	switch {
	case len(a)+len(b) == 0:
		return nil
	case len(a) == 0:
		return []string{is + " added"}
	case len(b) == 0:
		return []string{was + " left out"}
	}
	return []string{is + " in place of " + was}
}

// commandChosen adds a concern, and reports whether the test left a planned command after
// exploration had run its script on its data, or on most of its seeds or the plan's. Such
// a run may have printed the answer, whatever it recorded.
func (f *finder) commandChosen(t *test) bool {
	if !t.leavesCommandOf(t.Plan) && f.Record.Root(t.ID()) == t.ID() && len(f.abandonedFor(t)) == 0 {
		return false // nothing has changed
	}
	own := plannedUnits(t.Plan)
	if len(t.runs) > 0 {
		own = t.runs[0].unitsFor(t.Plan)
	}
	tried := map[canon.Value]bool{}
	mostlyTried := func(units []canon.Value) bool {
		return 2*len(slices.DeleteFunc(slices.Clone(units), func(unit canon.Value) bool { return tried[unit] })) < len(units)
	}
	for _, look := range f.runs {
		if look.from != f.here || look.body.Label != event.Exploratory || !t.follows(look) || !look.revealed() {
			continue
		}
		version := f.planAt(look, t)
		then := event.As[event.Plan](version)
		if then == nil || !t.leavesCommandOf(then) {
			continue
		}
		planned := record.ExtrasOf(then).Command
		if !look.runsScriptOf(planned) && !look.reportsVariableOf(then) {
			continue
		}
		for _, unit := range look.unitsFor(then) {
			tried[unit] = true
		}
		if mostlyTried(own) || mostlyTried(plannedUnits(then)) || record.SharesFile(look.body.Data, t.data()) {
			f.add(t, Serious, PlanChanged, ids(version.ID, look.ID), "the test left the command of %s after the exploratory run %s had been seen, on the seeds or data of the plan or the test", version.ID, look.ID).
				try("run the command that %s fixed, or state a new hypothesis with --from-exploration --prompted-by %s, and use new seeds or data", version.ID, look.ID)
			return true
		}
	}
	return false
}

// runsScriptOf reports whether the run's command names a script that a plan's does.
func (r *run) runsScriptOf(planned string) bool {
	return slices.ContainsFunc(namedPaths(r.body), func(word string) bool {
		return (isScript(word) || strings.HasPrefix(word, "./")) && strings.Contains(planned, path.Base(word))
	})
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
