package concern

import (
	"cmp"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/sweep"
	"claimset/git-claimset/memo"
	"claimset/git-claimset/record"
)

// shellWord matches a word as event.ShellWords writes it, unless it holds a quote.
var shellWord = memo.Regexp(`'[^']*'|\S+`)

// plannedOption returns the values that a plan's command gives to an option of run.
func plannedOption(plan *event.Plan, option string) (values []string) {
	options, _, _ := strings.Cut(" "+record.ExtrasOf(plan).Command, " -- ")
	words := shellWord().FindAllString(options, -1)
	for i := 1; i < len(words); i++ {
		if words[i-1] == option {
			values = append(values, strings.Trim(words[i], "'"))
		}
	}
	return values
}

// plannedUnit returns the --unit of a plan's command, or "".
func plannedUnit(plan *event.Plan) string { return cmp.Or(plannedOption(plan, "--unit")...) }

// plannedGrid returns the sweep of a plan's command.
func plannedGrid(plan *event.Plan) sweep.Grid { return gridOf(plannedOption(plan, "--each")) }

// plannedUnits returns the seeds that a plan's command sweeps, or else the values of its unit.
func plannedUnits(plan *event.Plan) []canon.Value {
	grid := plannedGrid(plan)
	if seeds := grid.Seeds(); len(seeds) > 0 {
		return seeds
	}
	return valuesOf(grid.Axis(plannedUnit(plan)))
}

func valuesOf(axis *sweep.Axis) (values []canon.Value) {
	if axis == nil {
		return nil
	}
	for _, value := range axis.Values {
		values = append(values, canon.AsTyped(value))
	}
	return values
}

// unitsFor returns the run's seeds or else, if they can be the units of a plan, the values of
// its own unit. A sweep that names none is taken to have the plan's, or its longest axis.
func (r *run) unitsFor(plan *event.Plan) []canon.Value {
	if len(r.body.Seeds) > 0 || len(r.options.Each) == 0 {
		return r.body.Seeds
	}
	// Folds and repetitions all count from 1, so their numbers alone say little.
	files := plannedFiles(plan)
	if len(files) > 0 && len(r.body.Data) > 0 && !record.SharesFile(r.body.Data, files) ||
		len(plannedGrid(plan).Seeds()) > 0 && !r.hasWordsOf(plan) {
		return nil
	}
	grid, unit := r.grid(), cmp.Or(r.options.Unit, plannedUnit(plan))
	if len(grid) > 0 && unit != "" && grid.Axis(unit) == nil {
		return valuesOf(slices.MaxFunc(grid, func(a, b *sweep.Axis) int { return len(a.Values) - len(b.Values) }))
	}
	return valuesOf(grid.Axis(unit))
}

var placeholder = memo.Regexp(`\{\w+\}`)

// hasWordsOf reports whether the run has a plan's command, whatever it calls the placeholders.
func (r *run) hasWordsOf(plan *event.Plan) bool {
	unnamed := func(command string) string { return placeholder().ReplaceAllString(command, "{}") }
	return strings.HasSuffix(unnamed(record.ExtrasOf(plan).Command), unnamed("-- "+event.ShellWords(r.body.Command...)))
}

// onlyOtherUnits reports whether the test's command differs from an earlier plan's in nothing
// but its seeds or units, as when a pilot shows how many are needed. They must not have
// been picked by what the look showed.
func (t *test) onlyOtherUnits(earlier *event.Plan, look *run) bool {
	old, now, seen := plannedUnits(earlier), plannedUnits(t.Plan), look.unitsFor(earlier)
	if len(now) == 0 {
		now = t.declaredSeeds()
	}
	unkept := slices.DeleteFunc(slices.Clone(seen), func(unit canon.Value) bool { return slices.Contains(now, unit) })
	picked := 0 < len(unkept) && len(unkept) < len(seen)
	dropped := slices.ContainsFunc(unkept, func(unit canon.Value) bool { return slices.Contains(old, unit) })
	if picked || dropped {
		return false
	} else if len(old) > 0 {
		return withoutUnits(earlier) == withoutUnits(t.Plan)
	}
	// Without a sweep, the seeds are words of the command.
	before, after := strings.Fields(record.ExtrasOf(earlier).Command), strings.Fields(record.ExtrasOf(t.Plan).Command)
	return !slices.ContainsFunc(after, func(word string) bool {
		return word != "--seed" && !slices.Contains(before, word) && !slices.Contains(now, canon.AsTyped(word))
	}) && !slices.ContainsFunc(before, func(word string) bool { return !slices.Contains(after, word) && !canon.Value(word).IsInt() })
}

// declaredSeeds returns the seeds of the test's first run or, until then, those that its plan declares.
func (t *test) declaredSeeds() []canon.Value {
	if len(t.runs) > 0 {
		return t.runs[0].body.Seeds
	}
	return valuesOf(&sweep.Axis{Values: plannedOption(t.Plan, "--seed")})
}

// withoutUnits returns a plan's command without its list of seeds or units.
func withoutUnits(plan *event.Plan) string {
	command := record.ExtrasOf(plan).Command
	for _, axis := range plannedOption(plan, "--each") {
		if name, _, _ := strings.Cut(axis, "="); name == "seed" || name == plannedUnit(plan) {
			command = strings.Replace(command, event.ShellWords("--each", axis), "", 1)
		}
	}
	return command
}
