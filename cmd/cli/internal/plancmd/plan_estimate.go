package plancmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/rules"
)

// parseEstimands reads each NAME=VARIABLE or NAME={…}.
func parseEstimands(texts []string) (canon.Map[event.Estimand], error) {
	var estimands canon.Map[event.Estimand]
	for _, text := range texts {
		name, value, err := command.CutPair("estimand", text)
		if err != nil {
			return nil, err
		}
		if _, twice := estimands.Lookup(name); twice {
			return nil, rules.Refuse(rules.L32, "there are two estimands called %s", name)
		}
		var e event.Estimand
		if err := parseNamed("an estimand", value, &e, &e.Named); err != nil {
			return nil, rules.Refuse(rules.L32, "--estimand %s: %v", name, err).
				Try(`write NAME=VARIABLE, or 'NAME={"variable":"…","conditions":{…},"field":"…","run":1,"table":true}'`)
		}
		estimands.Set(name, e)
	}
	return estimands, nil
}
