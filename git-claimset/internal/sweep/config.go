package sweep

import (
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/condition"
	"claimset/git-claimset/internal/convention"
	"claimset/git-claimset/prose"
)

// recordConfig makes parameters of the values that all the cells' configurations
// share. The others are in each cell's copy of its file.
func (t *tally) recordConfig(log Log) {
	var shared canon.Object
	first := true
	for _, cell := range t.cells {
		switch {
		case cell == nil || len(cell.Config) == 0:
		case first:
			shared, first = slices.Clone(cell.Config), false
		default:
			shared = slices.DeleteFunc(shared, func(e canon.Entry[canon.Value]) bool { return cell.Config.Get(e.Key) != e.Value })
		}
	}
	if len(shared) > 0 {
		t.session.Amend(func(run *event.Run, _ *event.RunFacts) {
			for _, e := range shared {
				name := convention.ConfigParameter(e.Key)
				if given := run.Parameters.Get(name); given != "" && condition.Key(given) != condition.Key(e.Value) {
					log.Warn(fmt.Sprintf("the parameter %s was %s, and is recorded with the configuration's %s", name, given, e.Value))
				}
				run.Parameters.Set(name, e.Value)
			}
		})
	}
	for _, factor := range t.sweep.Compared {
		if keys := t.changesWith(factor); len(keys) > 0 {
			log.Warn(fmt.Sprintf("the arms differ not only in %s, but also in the configuration's %s", factor, strings.Join(prose.Abridge(keys), ", ")))
		}
	}
}

// changesWith returns the keys of the configuration that are constant within each
// value of an axis, and differ between them. It leaves out those that only hold the
// axis's own value, such as the name of an output folder.
func (t *tally) changesWith(axis string) (keys []string) {
	byArm := map[string]canon.Object{}
	var arms []string
	for n, cell := range t.cells {
		arm := canon.Map[string](t.sweep.Grid.Cell(n)).Get(axis)
		if cell == nil || len(cell.Config) == 0 || arm == "" {
			continue
		}
		if _, seen := byArm[arm]; !seen {
			byArm[arm], arms = slices.Clone(cell.Config), append(arms, arm)
		}
		byArm[arm] = slices.DeleteFunc(byArm[arm], func(e canon.Entry[canon.Value]) bool {
			return cell.Config.Get(e.Key) != e.Value || strings.Contains(e.Value.String(), arm) && e.Value.Kind() == canon.KindText ||
				condition.Key(e.Value) == condition.Key(canon.AsTyped(arm))
		})
	}
	for _, arm := range arms {
		for _, e := range byArm[arm] {
			if other := byArm[arms[0]].Get(e.Key); other != "" && other != e.Value && !slices.Contains(keys, e.Key) {
				keys = append(keys, e.Key)
			}
		}
	}
	return keys
}
