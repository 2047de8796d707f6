// Package plancmd declares the verbs that fix a test in advance.
package plancmd

import (
	"strings"

	"claimset/cmd/cli/internal/command"
	"claimset/cmd/cli/internal/runcmd"
	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/plans"
	"claimset/cmd/internal/planfile"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
)

// Plan is git claimset plan.
var Plan = &command.Verb{
	Name: "plan", Access: command.Writes,
	Summary: "fix a test or an estimate in advance",
	Args:    []command.Arg{{Name: "COMMAND", Help: "the command that the plan fixes, so that run --plan is enough", Command: true, AfterDashes: true, Optional: true}},
	Help: `The easiest way is a file: --template prints one to edit, and --from records it
with its question and hypotheses. Any of the flags below can be a key in it.

A confirmatory plan says which results would support its hypotheses and which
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
git claimset plan --template > plan.md
git claimset plan --from plan.md
git claimset plan --hypotheses H1 --design "Three data sets" --analysis "Paired differences" --on "difference in loss" --for-each ds=a,b,c --below 0 --correct holm --each ds=a,b,c --each seed=1..10 --each m=new,old --compare m=new:old --unit seed -- ./eval {ds} {seed} {m}
git claimset plan --hypotheses H1 --design "200 new queries" --analysis "Median latency" --framework deterministic --quantity t="median ms" --supported "t < 50" --not-supported "t >= 50"
git claimset plan --hypotheses H1 H2 --design "Held-out issues" --analysis "Shares by theme" --decision rule.json
git claimset plan --hypotheses H3 --comment entrylib:2026.000123@v1/RV1.c6 --review RV1.json --analysis "Median latency"
git claimset plan --question Q1 --design "200 new queries" --analysis "Median latency" --estimand t="median ms" --choice "sample size|200 queries|supervisor"
git claimset plan --kind exploratory --design "Try three cache sizes" --analysis "Plot the latencies"`,
	Declare: func(f *command.Flags) command.Action {
		p := planFlags{runs: 1}
		f.Text(&p.FilePath, "from", "read the whole plan from this Markdown `FILE`, and record all that is new in it")
		f.Switch(&p.template, "template", "print a plan file to start from")
		command.Choice(f, &p.Kind, "kind", event.PlanKinds, "what the plan is for (confirmatory if a rule is given, estimation if an estimand is)")
		f.IDs(&p.Hypotheses, "hypotheses", "the hypotheses that it tests")
		f.Text(&p.Design, "design", "`TEXT` that says what will be run, on what, with which settings; required without --comment")
		f.Text(&p.Analysis, "analysis", "`TEXT` that says what will be computed from the outputs; required")
		p.rule.declare(f)
		f.Each(&p.Secondary, "secondary", "a secondary outcome: a `VARIABLE` that is reported, but decides nothing")
		p.invocation.Declare(f)
		runcmd.DeclareNoDefaults(f)
		command.SettingFlag(f, &p.Settings)
		f.ID(&p.Question, "question", "the `ID` of the question that an estimation plan answers")
		f.Each(&p.estimands, "estimand", "a value to report, as `NAME=VARIABLE`, or NAME={…} with variable, conditions, statistic, field, run and table")
		f.Each(&p.Diagnostics, "diagnostic", "a `VARIABLE` that every deciding run must report, or the plan is flagged")
		f.Each(&p.choices, "choice", "a part of the design and where it came from, as `WHAT|CHOICE|SOURCE[|REF]`; the sources are "+event.Join(event.ChoiceSources, ", "))
		f.IntVar(&p.runs, "runs", p.runs, "the `N` first confirmatory runs decide the plan")
		f.Switch(&p.RequiresApproval, "requires-approval", "refuse its runs until a person has approved it")
		f.ID(&p.Approver, "approver", "as --requires-approval, and only the approval of this `ACTOR` counts; give their ID or name")
		f.Text(&p.NewData, "new-data", "`TEXT` that says what the test uses that exploration did not")
		f.Each(&p.exclusions, "exclusion", "a rule that leaves units out of the analysis, as `NAME=RULE`")
		f.Each(&p.DataFiles, "data", "data that exists already: a file, which is hashed, or a description")
		f.Each(&p.PrivateData, "private-data", "as --data, and push only the results of every run that reads the `FILE`")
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
		return p.do
	},
}

type planFlags struct {
	plans.Request
	rule               ruleFlags
	setup              event.Setup
	invocation         runcmd.InvocationFlags
	template           bool
	runs               int
	exclusions         []string
	estimands, choices []string
	comment            string
	reviews            []string
}

func (p *planFlags) do(c *command.Call) error {
	switch {
	case p.template:
		c.Print(struct {
			Template string `json:"template"`
		}{planfile.Template}, func() { c.PrintText(planfile.Template) })
		return nil
	case c.Flags.Changed("from"):
		return p.writeFromFile(c)
	case !c.Flags.Changed("analysis"):
		return app.Usagef("plan needs --analysis").Try("%s\nor start from a file: git claimset plan --template", c.Verb.FirstExample())
	case p.comment == "" && !c.Flags.Changed("design"):
		return app.Usagef("plan needs --design").Try("%s", c.Verb.FirstExample())
	}
	return p.write(c, c.Args)
}

func (p *planFlags) write(c *command.Call, words []string) (err error) {
	if len(words) > 0 {
		if err := runcmd.TakeDefaults(c); err != nil {
			return err
		}
	}
	if p.Invocation, err = p.invocation.For(words); err != nil {
		return plans.InPart(err, "run", "command")
	}
	if err := p.complete(c); err != nil {
		return err
	}
	w, err := plans.Write(c.Session(), p.Request)
	if err != nil {
		return err
	}
	if len(p.rule.interval.on) > 0 && len(w.Change.Events) > 0 {
		sayRule(c, p.Decision)
	}
	c.Session().Warn(w.Warnings...)
	c.Print(w.Plan, func() {
		for _, e := range w.Change.Events {
			if e.Type != event.TypeNote && e != w.Plan { // notes name the approver and the private data
				c.Linef("%s", e.ID)
			}
		}
		c.Linef("%s", w.Plan.ID)
	})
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
			return plans.InPart(err, "comment", "review")
		}
	}
	if p.Estimands, err = parseEstimands(p.estimands); err != nil {
		return plans.InPart(err, "estimand")
	}
	for _, text := range p.choices {
		choice, err := parseChoice(text)
		if err != nil {
			return plans.InPart(err, "choice")
		}
		p.Choices = append(p.Choices, choice)
	}
	if p.Kind == "" && len(p.Estimands) > 0 {
		p.Kind = event.Estimation
	}
	if p.Kind == "" {
		if p.Decision == nil && p.Criterion == "" {
			return plans.InPart(app.Usagef("plan needs a rule or --kind").Try("give --on, or --supported and --not-supported, for a test; --estimand for an estimate; or --kind exploratory"), "rule")
		}
		p.Kind = event.Confirmatory
	}
	p.RequiresApproval = p.RequiresApproval || p.Approver != ""
	if p.runs != 1 {
		p.Runs = canon.Int(p.runs)
	}
	if len(p.setup.Terms()) > 0 {
		p.Setup = &p.setup
	}
	for _, text := range p.exclusions {
		name, rule, err := command.CutPair("exclusion", text)
		if err != nil {
			return plans.InPart(err, "exclusion")
		}
		p.Exclusions = append(p.Exclusions, event.Exclusion{Name: name, Rule: strings.TrimSpace(rule)})
	}
	return nil
}
