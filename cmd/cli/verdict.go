package cli

import (
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/report"
	"claimset/git-claimset/rules"
)

func init() {
	register(&Verb{
		Name: "verdict", Group: Testing, Order: 80, Access: Writes, Without: []string{"supersedes"},
		Summary: "show what a plan's rule gives, and record it",
		Help: `Shows the rules, the value of each quantity, the outcome, and any flag that
weakens the test. It exits with 0 whatever the outcome. For an estimation plan it
shows each value, and there is nothing to record.

Only --record writes: a status for each hypothesis that lacks its verdict, citing
the deciding runs and the results that the rule used. Repeating it adds nothing.`,
		Example: `git claimset verdict PL1
git claimset verdict PL1 --record
git claimset verdict PL2 --record --rule supported --why "All five interviews name the cause"`,
		Args: []Arg{{Name: "PLAN", Help: "any version of a confirmatory or estimation plan"}},
		Declare: func(f *Flags) Action {
			var v verdictFlags
			f.Switch(&v.record, "record", "write the statuses that report the verdict")
			f.Each(&v.met, "rule", "which text `RULE` the evidence met: supported, not_supported or neither; begin with \"H1:\" for one hypothesis")
			f.Text(&v.why, "why", "`TEXT` to add to the rationale")
			f.Labelled("rule")
			return v.run
		},
	})
}

type verdictFlags struct {
	record bool
	met    []string
	why    string
}

func (v *verdictFlags) run(c *Call) error {
	plan := event.ID(c.Arg(0))
	if v.record {
		if err := v.write(c, plan); err != nil {
			return err
		}
	} else if len(v.met) > 0 || v.why != "" {
		return usagef("--rule and --why go with --record")
	}
	r, err := c.loadHolding(plan)
	if err != nil {
		return err
	}
	test, err := report.FindTest(r, plan)
	if err != nil {
		return err
	}
	code, open, err := c.surroundings()
	if err != nil {
		return err
	}
	if v.record {
		c.attachNotes(test.Runs...)
	}
	verdict := report.VerdictOf(test, code, open)
	c.printView(verdict)
	c.warn(verdict.Warnings)
	if missing := verdict.Unrecorded(); len(missing) > 0 && !v.record {
		next := "git claimset verdict " + string(plan) + " --record"
		if !missing[0].Rule.Computed() {
			next += " --rule supported|not_supported|neither"
		}
		c.Say(lab.Info, "not recorded yet: %s", next)
	}
	return nil
}

func (v *verdictFlags) write(c *Call, plan event.ID) error {
	// No rule refuses a second copy of a verdict, so look for one from another clone.
	change, err := c.writeOnLatest(func(tx *lab.Tx, d lab.Draft) error {
		r := tx.ViewOf(d.By)
		test, err := report.FindTest(r, plan)
		if err != nil {
			return err
		}
		judgement := report.Judgement{Met: map[event.ID]string{}, Why: v.why}
		for _, text := range v.met {
			typed, met := cutHypothesis(text, test.Plan.Hypotheses)
			h, named := r.Among(test.Plan.Hypotheses, typed)
			if typed != "" && !named {
				return rules.Refuse("L17", "%s does not test %s", plan, typed).Try("git claimset verdict %s", plan)
			}
			judgement.Met[h] = met
		}
		statuses, err := report.VerdictOf(test, nil, nil).Statuses(judgement)
		for i := 0; i < len(statuses) && err == nil; i++ {
			d.Body = statuses[i]
			_, err = tx.Append(d)
		}
		return err
	})
	if err == nil && len(change.Events) == 0 {
		c.Say(lab.Info, "the verdict was recorded already; nothing was written")
	}
	return err
}
