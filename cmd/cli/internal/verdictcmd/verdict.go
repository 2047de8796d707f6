// Package verdictcmd declares the verbs that record the outcome of a test.
package verdictcmd

import (
	"slices"

	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/verdicts"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
)

// Verdict is git claimset verdict.
var Verdict = &command.Verb{
	Name: "verdict", Access: command.Writes, Without: []string{"supersedes"},
	Summary: "show what a plan's rule gives, and record it",
	Help: `Shows the rules, the value of each quantity, the outcome, and any flag that
weakens the test. It exits with 0 whatever the outcome. For an estimation plan it
shows each value, and there is nothing to record.

Only --record writes: a status for each hypothesis that lacks its verdict, citing
the deciding runs and the results that the rule used. Repeating it adds nothing.`,
	Example: `git claimset verdict PL1
git claimset verdict PL1 --record
git claimset verdict PL2 --record --rule supported --why "All five interviews name the cause"`,
	Args: []command.Arg{{Name: "PLAN", Help: "any version of a confirmatory or estimation plan"}},
	Declare: func(f *command.Flags) command.Action {
		var v verdictFlags
		f.Switch(&v.record, "record", "write the statuses that report the verdict")
		f.Each(&v.met, "rule", "which text `RULE` the evidence met: supported, not_supported or neither; begin with \"H1:\" for one hypothesis")
		f.Text(&v.why, "why", "`TEXT` to add to the rationale")
		f.Labelled("rule")
		return v.run
	},
}

type verdictFlags struct {
	record bool
	met    []string
	why    string
}

func (v *verdictFlags) run(c *command.Call) error {
	plan := event.ID(c.Arg(0))
	if v.record {
		if err := verdicts.Record(c.Session(), plan, v.met, v.why); err != nil {
			return err
		}
	} else if len(v.met) > 0 || v.why != "" {
		return app.Usagef("--rule and --why go with --record")
	}
	verdict, err := verdicts.Of(c.Session(), plan)
	if err != nil {
		return err
	}
	if !c.JSON && command.Terminal(c.Stdout) != nil { // a script still gets every digit
		verdict.Values = verdict.RoundedValues()
	}
	c.PrintView(verdict)
	c.Session().Warn(verdict.Warnings...)
	for _, remark := range verdict.Remarks() {
		c.Say(lab.Info, "%s", remark)
	}
	if missing := verdict.Unrecorded(); len(missing) > 0 && !v.record {
		where, as := c.Session().GivenFlags()
		next := event.ShellWords(slices.Concat([]string{"git", "claimset", "verdict", string(plan), "--record"}, where, as)...)
		if !missing[0].Rule.Computed() {
			next += " --rule supported|not_supported|neither"
		}
		c.Say(lab.Info, "not recorded yet: %s", next)
	}
	return nil
}
