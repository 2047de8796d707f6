// Package plans holds the use cases that fix a test or an estimate in advance.
package plans

import (
	"os"
	"slices"
	"strings"

	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/runs"
	"claimset/cmd/internal/escape"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/qualitative"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/runner"
)

// A Request is a plan, with the files that complete it.
type Request struct {
	event.Plan
	DataFiles    []string // each a file, which is hashed, or a description
	HoldoutFiles []string
	Settings     []string // each FILE#KEY
}

// Write records a plan at the current state of the code. It also returns the
// warnings about the plan (§5.7.6).
func Write(s *app.Session, p Request) (change *lab.Change, warnings []string, err error) {
	if err := p.hashFiles(); err != nil {
		return nil, nil, err
	}
	if err := p.fixSettings(s); err != nil {
		return nil, nil, err
	}
	place, err := s.OpenForWrite()
	if err != nil {
		return nil, nil, err
	}
	var dirty []string
	if p.Code, dirty, err = place.Code.State(); err != nil {
		return nil, nil, err
	}
	change, err = s.Write(func(tx *lab.Tx, d lab.Draft) error {
		view := tx.ViewOf(d.By)
		plan, err := forVersionOf(view, p.Plan)
		if err != nil {
			return err
		}
		warnings = view.PlanWarnings(plan, d.By)
		if t := view.Test(d.Supersedes); t != nil && len(t.Runs) > 0 {
			warnings = append(warnings, string(t.ID())+" has been run, so this correction does not change its verdict: to test again, write a new plan")
		}
		return app.AppendAll(tx, d, plan)
	})
	if err != nil {
		return nil, nil, err
	}
	// A plan of counts runs none of the project's code, so its state does not matter.
	if p.Planned() && len(dirty) > 0 && !qualitative.OnlyCounts(&p.Plan) {
		warnings = append(warnings, dirtyWarning(dirty, app.Last(change).ID))
	}
	return change, warnings, nil
}

func (p *Request) hashFiles() error {
	for _, text := range p.DataFiles {
		var file event.File
		if info, err := os.Stat(text); err == nil && info.Mode().IsRegular() {
			if file, err = runner.HashData(text); err != nil {
				return err
			}
		}
		p.Data = append(p.Data, event.DataSet{Description: text, Hash: file.Hash})
	}
	for _, path := range p.HoldoutFiles {
		file, err := runner.HashData(path)
		if err != nil {
			return rules.Refuse(rules.Schema, "--holdout must name a file: %v", err)
		}
		p.Holdout = append(p.Holdout, file)
	}
	return nil
}

// fixSettings adds the settings' current values to the plan's rule.
func (p *Request) fixSettings(s *app.Session) error {
	if len(p.Settings) > 0 && p.Decision == nil {
		return app.Usagef("a setting is fixed as a parameter of the decision rule, and this plan has none").Try("give --setting to its runs instead")
	}
	settings, err := runs.ReadSettings(s, p.Settings)
	for _, setting := range settings {
		setting.FixIn(p.Decision)
	}
	return err
}

// forVersionOf returns the plan in the form that r's version of the specification has.
func forVersionOf(r *record.Record, plan event.Plan) (*event.Plan, error) {
	features := r.Features
	switch {
	case features.DecisionRules && plan.Criterion != "":
		return nil, rules.Refuse(rules.Schema, "only a record begun before v0.5 has a criterion").Try("give --supported and --not-supported")
	case !features.DecisionRules && (plan.Decision != nil || plan.Runs != ""):
		return nil, rules.Refuse(rules.Schema, "a v%s record has no decision rules", features.Version).Try("give --criterion")
	}
	for i, h := range plan.Hypotheses {
		if _, twice := r.Among(plan.Hypotheses[:i], h); twice {
			return nil, rules.Refuse(rules.Schema, "the plan names the hypothesis %s twice", h)
		}
	}
	if plan.Decision != nil {
		rule := *plan.Decision
		plan.Decision, rule.Quantities = &rule, slices.Clone(rule.Quantities)
		for i, q := range rule.Quantities {
			rule.Quantities[i].Value.Named = features.Name(q.Value.Name())
		}
		qualitative.PlaceCounts(&plan, features)
	}
	return &plan, nil
}

func dirtyWarning(files []string, plan event.ID) string {
	const shown = 10
	lines := []string{"these files have uncommitted changes, so the test will be flagged " + string(record.CodeChanged) + ":"}
	for _, file := range files[:min(len(files), shown)] {
		lines = append(lines, escape.Line(file))
	}
	if len(files) > shown {
		lines = append(lines, "and others, which git status lists")
	}
	return strings.Join(append(lines, "to avoid that, commit or ignore them, and repeat this command with --supersedes "+string(plan)), "\n")
}
