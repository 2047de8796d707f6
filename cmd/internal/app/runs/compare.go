package runs

import (
	"cmp"
	"slices"

	"claimset/cmd/internal/app"
	"claimset/git-claimset/event"
	"claimset/git-claimset/experiment"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/report"
	"claimset/git-claimset/rules"
)

// Compare compares two arms of recorded runs, and records nothing. What o leaves
// out comes from the comparison that the runs recorded; failing that, the first of
// two runs is compared with the second.
func Compare(s *app.Session, ids []event.ID, o experiment.Options) (experiment.Review, error) {
	var none experiment.Review
	_, r, err := s.Load()
	if err != nil {
		return none, err
	}
	for i, id := range ids {
		run, err := app.FindRun(r, id)
		if err != nil {
			return none, err
		} else if slices.Contains(ids[:i], id) {
			return none, app.Usagef("%s is named twice", id)
		}
		if recorded, err := experiment.OptionsOf(run); err == nil {
			o.Unit = cmp.Or(o.Unit, recorded.Unit)
			if len(o.Compare) == 0 {
				o.Compare = recorded.Compare
			}
		}
	}
	if len(o.Compare) == 0 && len(ids) == 2 {
		o.Compare = []string{"run=" + event.Join(ids, ":")}
	} else if len(o.Compare) == 0 {
		return none, app.Usagef("say what is compared").Try("add, for example, --compare variant=int8:fp32 --unit seed")
	}
	contrasts, err := experiment.ParseContrasts(o.Compare, cmp.Or(o.Unit, "seed"))
	if err != nil {
		return none, app.Usagef("%v", err)
	}
	review := experiment.CompareRuns(r, ids, contrasts)
	viewer := report.RunViewer{Record: r, Files: s.Place().FS()}
	for _, c := range contrasts {
		review.Remarks = append(review.Remarks, viewer.Confounders(ids, c)...)
	}
	s.Warn(prose.Abridge(review.Remarks)...)
	if len(review.Differences) == 0 {
		return none, rules.Refuse(rules.Record, "these runs give no difference").Try("git claimset list --type result shows their conditions")
	}
	for _, c := range contrasts {
		s.Say(lab.Info, "each difference by %s is %s minus %s", c.Factor, c.Arm, c.Comparator)
	}
	return review, nil
}
