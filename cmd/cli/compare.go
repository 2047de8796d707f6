package cli

import (
	"cmp"
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/experiment"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/rules"
)

func init() {
	register(&Verb{
		Name: "compare", Group: Testing, Order: 64, Access: Reads,
		Summary: "compare two arms of recorded runs, and record nothing",
		Help: `Prints what run --compare would have added. The runs are chosen with their results
known, so the comparison is exploratory.

An arm or a unit is a condition of the results, a parameter or the seed of their
run, or "run" for the run itself. Without --compare it is the comparison that the
runs recorded, or else that of the first of two runs with the second.`,
		Example: `git claimset compare RN1 RN2 --unit seed
git claimset compare RN1 RN2 RN3 RN4 RN5 RN6 --compare variant=int8:fp32 --unit seed`,
		Args: []Arg{{Name: "RUN", Help: "the runs whose results are compared", Many: true}},
		Declare: func(f *Flags) Action {
			var options experiment.Options
			declareComparison(f, &options)
			return func(c *Call) error { return c.compare(options) }
		},
	})
}

func (c *Call) compare(options experiment.Options) error {
	_, r, err := c.Load()
	if err != nil {
		return err
	}
	var ids []event.ID
	for _, arg := range c.Args {
		for _, id := range splitIDs(arg) {
			run, err := findRun(r, id)
			if err != nil {
				return err
			} else if slices.Contains(ids, id) {
				return usagef("%s is named twice", id)
			}
			ids = append(ids, id)
			if recorded, err := experiment.OptionsOf(run); err == nil {
				options.Unit = cmp.Or(options.Unit, recorded.Unit)
				if len(options.Compare) == 0 {
					options.Compare = recorded.Compare
				}
			}
		}
	}
	if len(options.Compare) == 0 && len(ids) == 2 {
		options.Compare = []string{"run=" + event.Join(ids, ":")}
	} else if len(options.Compare) == 0 {
		return usagef("say what is compared").try("add, for example, --compare variant=int8:fp32 --unit seed")
	}
	contrasts, err := experiment.ParseContrasts(options.Compare, cmp.Or(options.Unit, "seed"))
	if err != nil {
		return usagef("%v", err)
	}
	review := experiment.CompareRuns(r, ids, contrasts)
	c.warn(prose.Abridge(review.Remarks))
	if len(review.Differences) == 0 {
		return rules.Refuse(rules.Record, "these runs give no difference").Try("git claimset list --type result shows their conditions")
	}
	c.printView(review)
	return nil
}
