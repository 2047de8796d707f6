package runview

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/compare"
	"claimset/git-claimset/internal/condition"
	"claimset/git-claimset/internal/convention"
	"claimset/git-claimset/internal/runtable"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
)

// Confounders returns a warning if the arms of a comparison differ in a setting
// other than the one compared: a parameter, the code, the data or the packages.
// Where the arms are two runs, any one setting is taken to be the one compared.
func (v *Viewer) Confounders(runs []event.ID, c compare.Contrast) (warnings []string) {
	events := make([]*event.Event, len(runs))
	for i, id := range runs {
		events[i] = v.Record.Get(id)
	}
	t := runtable.Of(v.Record, events, c.Factor)
	byRun, varying := c.Factor == runtable.RunColumn.Name, t.Varying()
	// Each setting maps to the values that it has in each arm.
	var names []string
	values := map[string]*[2]map[string]string{}
	var filled [2]bool
	for _, row := range t.Rows {
		settings := settingsOf(row, varying)
		arm := settings.Get(c.Factor)
		if byRun {
			arm = canon.Text(string(row.Event.ID))
		}
		side := slices.Index([]string{condition.Key(c.Arm), condition.Key(c.Comparator)}, condition.Key(arm))
		if side < 0 {
			continue
		}
		filled[side] = true
		for _, s := range settings {
			// The command line may pass the compared value under another name.
			if s.Key == c.Factor || s.Key == c.Unit || runtable.IsRepetition(s.Key) || s.Value == arm && arm.Kind() == canon.KindText {
				continue
			}
			if values[s.Key] == nil {
				values[s.Key], names = &[2]map[string]string{{}, {}}, append(names, s.Key)
			}
			values[s.Key][side][condition.Key(s.Value)] = s.Value.String()
		}
	}
	var differing []string
	for _, name := range names {
		a, b := values[name][0], values[name][1]
		if !maps.EqualFunc(a, b, func(string, string) bool { return true }) {
			differing = append(differing, fmt.Sprintf("%s (%s against %s)", name, listValues(a), listValues(b)))
		}
	}
	list := strings.Join(prose.Abridge(differing), ", ")
	switch {
	case !filled[0] || !filled[1]:
	case byRun && len(differing) > 1:
		return []string{"the runs differ in more than one setting, and any of them may explain the difference: " + list}
	case !byRun && len(differing) > 0:
		return []string{fmt.Sprintf("the arms differ not only in %s, but also in %s", c.Factor, list)}
	}
	return nil
}

// settingsOf returns a row's values of some parameters, and its code, data and packages.
func settingsOf(row *runtable.Row, parameters []*runtable.Column) (settings canon.Object) {
	// A file that holds a setting, or that a parameter names, is counted with that.
	counted := map[string]bool{}
	for _, p := range row.Run.Parameters {
		if file, _, isSetting := record.SplitSetting(p.Key); isSetting {
			counted[file] = true
		}
	}
	for _, c := range parameters {
		if value := row.Value(c); value != "" {
			settings.Set(c.Name, value)
			counted[value.String()] = true
		}
	}
	code := canon.Short(row.Run.CodeVersion)
	if patch := outputOf(row.Run, event.PatchFile); patch != nil {
		code += " with changes " + canon.Short(patch.Hash)
	}
	settings.Set("the code", canon.Text(code))
	for _, file := range row.Run.Data {
		if !counted[file.Path] {
			settings.Set("the data "+file.Path, canon.Text(canon.Short(file.Hash)))
		}
	}
	if listing := outputOf(row.Run, convention.PackagesFile); listing != nil {
		settings.Set("the packages", canon.Text(canon.Short(listing.Hash)))
	}
	return settings
}

func listValues(values map[string]string) string {
	return cmp.Or(prose.Brief(strings.Join(slices.Sorted(maps.Values(values)), ", "), 40), "none")
}
