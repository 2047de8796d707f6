// Package plancmd declares the verbs that fix a test in advance.
package plancmd

import (
	"strings"

	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/plans"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
)

// Plan is git claimset plan.
var Plan = &command.Verb{
	Name: "plan", Access: command.Writes,
	Summary: "fix a test or an estimate in advance",
	Help: `A confirmatory plan says which results would support its hypotheses and which
would refute them. With quantities, the two rules are expressions and the verdict
is computed. Without, they are text, and you later say which one was met.

An estimation plan decides nothing: it names a question, and the values that will
be reported whatever they are. Like --diagnostic, it needs a record begun under
v0.22 or later.

Commit the analysis code first: the plan records the commit, and a test whose
code changed afterwards is flagged.

A quantity may also be a count of coded material: see git claimset help count.

These frameworks need parameters:

  frequentist   alpha, test, sides, correction, sample
  equivalence   alpha, test, lower_bound, upper_bound, sample
  bayesian      prior, threshold, sample`,
	Example: `git claimset plan --hypotheses H1 --design "Five seeds" --analysis "Paired difference" --on "difference in loss" --below 0 --min-units 5
git claimset plan --hypotheses H1 --design "200 new queries" --analysis "Median latency" --framework deterministic --quantity t="median ms" --supported "t < 50" --not-supported "t >= 50"
git claimset plan --hypotheses H1 H2 --design "Held-out issues" --analysis "Shares by theme" --decision rule.json
git claimset plan --hypotheses H3 --comment entrylib:2026.000123@v1/RV1.c6 --review RV1.json --analysis "Median latency"
git claimset plan --question Q1 --design "200 new queries" --analysis "Median latency" --estimand t="median ms" --choice "sample size|200 queries|supervisor"
git claimset plan --kind exploratory --design "Try three cache sizes" --analysis "Plot the latencies"`,
	Declare: func(f *command.Flags) command.Action {
		p := planFlags{runs: 1}
		command.Choice(f, &p.Kind, "kind", event.PlanKinds, "what the plan is for (confirmatory if a rule is given, estimation if an estimand is)")
		f.IDs(&p.Hypotheses, "hypotheses", "the hypotheses that it tests")
		f.Text(&p.Design, "design", "`TEXT` that says what will be run, on what, with which settings; required without --comment")
		f.Text(&p.Analysis, "analysis", "`TEXT` that says what will be computed from the outputs")
		p.rule.declare(f)
		command.SettingFlag(f, &p.Settings)
		f.ID(&p.Question, "question", "the `ID` of the question that an estimation plan answers")
		f.Each(&p.estimands, "estimand", "a value to report, as `NAME=VARIABLE`, or NAME={…} with variable, conditions, statistic, field, run and table")
		f.Each(&p.Diagnostics, "diagnostic", "a `VARIABLE` that every deciding run must report, or the plan is flagged")
		f.Each(&p.choices, "choice", "a part of the design and where it came from, as `WHAT|CHOICE|SOURCE[|REF]`; the sources are "+event.Join(event.ChoiceSources, ", "))
		f.IntVar(&p.runs, "runs", p.runs, "the `N` first confirmatory runs decide the plan")
		f.Switch(&p.RequiresApproval, "requires-approval", "refuse its runs until a person has approved it")
		f.Text(&p.NewData, "new-data", "`TEXT` that says what the test uses that exploration did not")
		f.Each(&p.exclusions, "exclusion", "a rule that leaves units out of the analysis, as `NAME=RULE`")
		f.Each(&p.DataFiles, "data", "data that exists already: a file, which is hashed, or a description")
		f.Each(&p.HoldoutFiles, "holdout", "a `FILE` that is kept for this test only")
		f.IDs(&p.setup.Studied, "studied", "the terms for what is examined or compared")
		f.IDs(&p.setup.Cases, "cases", "the terms for what or whom it is examined on")
		f.IDs(&p.setup.Procedure, "procedure", "the terms for how cases are obtained and analysed")
		f.IDs(&p.setup.Lens, "lens", "the terms for what is recorded, and how it is read")
		f.IDs(&p.setup.Context, "context", "the terms for where and when")
		f.Words(&p.Addresses, "addresses", "each review `COMMENT` that it answers, such as entrylib:2026.000123@v1/RV1.c6")
		f.Text(&p.comment, "comment", "take the rule and the design from the current test of this review `COMMENT`")
		f.Each(&p.reviews, "review", "a `FILE` that holds the comment's review, or a later one; give the oldest first")
		f.Text(&p.Criterion, "criterion", "the rule as `TEXT`, in a record begun before v0.5")
		f.Require("analysis")
		return p.write
	},
}

type planFlags struct {
	plans.Request
	rule               ruleFlags
	setup              event.Setup
	runs               int
	exclusions         []string
	estimands, choices []string
	comment            string
	reviews            []string
}

func (p *planFlags) write(c *command.Call) error {
	if p.comment == "" && !c.Flags.Changed("design") {
		return app.Usagef("plan needs --design").Try("%s", c.Verb.FirstExample())
	}
	if err := p.complete(c); err != nil {
		return err
	}
	change, warnings, err := plans.Write(c.Session(), p.Request)
	if err != nil {
		return err
	}
	if len(p.rule.interval.on) > 0 {
		sayRule(c, p.Decision)
	}
	c.Session().Warn(warnings...)
	c.PrintChange(change)
	return nil
}

// complete fills in what the flags give indirectly.
func (p *planFlags) complete(c *command.Call) (err error) {
	if p.Decision, err = p.rule.build(c, p.Hypotheses); err != nil {
		return err
	}
	if err := c.Session().ResolveRefs(&p.Plan); err != nil { // the codes of its counts
		return err
	}
	if p.comment != "" || len(p.reviews) > 0 {
		if err := p.AnswerComment(p.comment, p.reviews); err != nil {
			return err
		}
	}
	if p.Estimands, err = parseEstimands(p.estimands); err != nil {
		return err
	}
	for _, text := range p.choices {
		choice, err := parseChoice(text)
		if err != nil {
			return err
		}
		p.Choices = append(p.Choices, choice)
	}
	if p.Kind == "" && len(p.Estimands) > 0 {
		p.Kind = event.Estimation
	}
	if p.Kind == "" {
		if p.Decision == nil && p.Criterion == "" {
			return app.Usagef("plan needs a rule or --kind").Try("give --on, or --supported and --not-supported, for a test; --estimand for an estimate; or --kind exploratory")
		}
		p.Kind = event.Confirmatory
	}
	if p.runs != 1 {
		p.Runs = canon.Int(p.runs)
	}
	if len(p.setup.Terms()) > 0 {
		p.Setup = &p.setup
	}
	for _, text := range p.exclusions {
		name, rule, err := command.CutPair("exclusion", text)
		if err != nil {
			return err
		}
		p.Exclusions = append(p.Exclusions, event.Exclusion{Name: name, Rule: strings.TrimSpace(rule)})
	}
	return nil
}
