package sourcecmd

import (
	"cmp"
	"os"
	"strings"

	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/sources"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/qualitative"
	"claimset/git-claimset/runner"
)

// Count is git claimset count.
var Count = &command.Verb{
	Name: "count", Access: command.Writes, Without: []string{"supersedes"},
	Summary: "count coded material, as a run",
	Help: `With --plan it computes the plan's counts, and under a confirmatory plan that is
the test, with its one attempt. A plan states a count as a quantity:

    --quantity 'n={"count": {"codes": ["TM2"], "distinct_by": "author"}}'

With --codes it makes an exploratory count. A code stands for its narrower codes
too. The keys of --where are pass, unit, coder, venue, published_from and
published_to.`,
	Example: `git claimset count --codes TM2 --distinct-by author --where published_from=2025
git claimset count --plan PL1`,
	Declare: func(f *command.Flags) command.Action {
		var (
			job   runner.Job
			count qualitative.Count
			where []string
			noPin bool
		)
		name := "n"
		match, unit, distinctBy := qualitative.Choices()
		f.ID(&job.Plan, "plan", "the `PLAN` whose counts are computed")
		f.Switch(&job.Exploratory, "exploratory", "do not count the run as its plan's test")
		f.IDs(&count.Codes, "codes", "the codes to count")
		command.Choice(f, &count.Match, "match", match, "whether a unit needs any of the codes, which is the default, or all")
		command.Choice(f, &count.Unit, "unit", unit, "what must carry the codes; by default a source")
		command.Choice(f, &count.DistinctBy, "distinct-by", distinctBy, "what is counted among those units; by default themselves")
		f.Each(&where, "where", "count only the codings with this `KEY=VALUE`")
		f.Text(&name, "name", "what the count is called")
		command.NoPinFlag(f, &noPin)
		return func(c *command.Call) (err error) {
			var asked canon.Map[qualitative.Count]
			switch {
			case job.Plan != "" && f.AnyGiven("codes", "match", "unit", "distinct-by", "where", "name"):
				return app.Usagef("a plan says itself what is counted").Try("give --plan alone, or leave it out to explore")
			case job.Plan != "":
			case len(count.Codes) == 0:
				return app.Usagef("count needs --plan or --codes")
			case event.Blank(name):
				return app.Usagef("--name cannot be blank")
			default:
				if count.Where, err = command.ParsePairs("where", where); err != nil {
					return err
				}
				if asked, err = parseCounts(canon.Marshal(canon.Map[qualitative.Count]{{Key: name, Value: count}})); err != nil {
					return err
				}
			}
			job.Pin = !noPin
			if job, err = sources.CountJob(c.Session(), job, asked); err != nil {
				return err
			}
			return c.Run(job)
		}
	},
}

// Counter is git claimset counter, the command that a count runs and records.
var Counter = &command.Verb{
	Name: "counter", Hidden: true,
	Summary: "tally $CLAIMSET_CODINGS into $CLAIMSET_RESULTS",
	Declare: func(f *command.Flags) command.Action {
		var text string
		f.Text(&text, "counts", "a `JSON` object of counts by name")
		f.Require("counts")
		return func(c *command.Call) error {
			counts, err := parseCounts(canon.Guess(text))
			if err != nil {
				return err
			}
			return qualitative.Answer(counts, os.Getenv(qualitative.CodingsVariable), cmp.Or(os.Getenv(runner.ResultsVariable), os.DevNull), c.Stdout)
		}
	},
}

func parseCounts(v canon.Value) (counts canon.Map[qualitative.Count], err error) {
	for name, written := range v.Members() {
		count, problems := qualitative.ParseCount(written)
		if len(problems) > 0 {
			return nil, app.Usagef("the count %s: %s", name, strings.Join(problems, "; "))
		}
		counts.Set(name, count)
	}
	if len(counts) == 0 {
		return nil, app.Usagef("--counts takes a JSON object of counts by name")
	}
	return counts, nil
}
