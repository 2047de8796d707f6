package runs

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"claimset/cmd/internal/app"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
)

// Directory returns the working directory as a plan records it: from the top of the
// code, and "" for the top itself. The session's lab must be open.
func Directory(s *app.Session) string {
	if dir := path.Clean(s.Place().DataPath(".")); dir != "." {
		return dir
	}
	return ""
}

// A Parser reads the arguments of run that a plan has fixed.
type Parser func(line string) (Invocation, error)

// Planned returns the invocation that a plan has fixed, or nil if it has none.
func Planned(plan *event.Plan, parse Parser) (*Invocation, error) {
	line := record.ExtrasOf(plan).Command
	if line == "" {
		return nil, nil
	}
	in, err := parse(line)
	if err != nil {
		return nil, rules.Refuse(rules.Schema, "the plan's command cannot be read: %v", err).Try("correct the plan with --supersedes")
	}
	return &in, nil
}

// FollowPlan completes a request with the command that its plan has fixed, and
// notes where it departs from that command.
func (r *Request) FollowPlan(s *app.Session, parse Parser) error {
	plan := new(event.Plan)
	if r.Plan != "" {
		view, err := loadWithPlan(s, r.Plan)
		if err != nil {
			return err
		}
		if t := view.Test(r.Plan); t != nil {
			plan = t.Plan
		} else if len(r.Command) == 0 {
			return rules.Refuse(rules.L12, "%s is not a plan of this record", r.Plan).Try("git claimset list --type plan")
		}
	}
	planned, err := Planned(plan, parse)
	switch {
	case err != nil:
		return err
	case planned == nil && len(r.Command) == 0:
		return app.Usagef("run needs COMMAND").Try("give it after --, as in git claimset run -- python3 explore.py, or name a --plan that fixes one")
	case planned == nil:
		return nil
	case len(r.Command) > 0 && !slices.Equal(r.Command, planned.Command) && (r.Exploratory || !plan.Planned()):
		return nil // other work under the plan, to which its options do not apply
	}
	dir, here := record.ExtrasOf(plan).Directory, Directory(s)
	if dir != here && len(r.Command) == 0 {
		return rules.Refuse(rules.Schema, "the command of %s runs in %s, and this is %s", r.Plan, describeDirectory(dir), describeDirectory(here)).Try("change to that folder first")
	}
	given := Invocation{r.Command, r.Options, r.Parameters, r.Seeds}
	actual, err := planned.With(given)
	if err != nil {
		return err
	}
	r.Command, r.Options, r.Parameters, r.Seeds = actual.Command, actual.Options, actual.Parameters, actual.Seeds
	if actual.String() != given.String() {
		s.Say(lab.Info, "from %s: run %s", r.Plan, actual)
	}
	// Further parameters and seeds only describe the run.
	actual.Parameters = slices.DeleteFunc(slices.Clone(actual.Parameters), func(p canon.Entry[canon.Value]) bool { return planned.Parameters.Get(p.Key) == "" })
	if len(planned.Seeds) == 0 {
		actual.Seeds = nil
	}
	if actual.String() != planned.String() {
		r.Departures = append(r.Departures, fmt.Sprintf("the plan has run %s, and this is run %s", planned, actual))
	}
	if dir != here {
		r.Departures = append(r.Departures, fmt.Sprintf("the plan's command runs in %s, and this one in %s", describeDirectory(dir), describeDirectory(here)))
	}
	return nil
}

func describeDirectory(dir string) string { return cmp.Or(dir, "the top folder") }
