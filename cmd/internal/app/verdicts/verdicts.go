// Package verdicts holds the use cases that show, record and set aside the outcome of a test.
package verdicts

import (
	"slices"

	"claimset/cmd/internal/app"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/report"
	"claimset/git-claimset/rules"
)

// Of returns what the rule of a plan gives.
func Of(s *app.Session, plan event.ID) (report.Verdict, error) {
	logs, r, err := s.LoadLogsHolding(plan)
	if err != nil {
		return report.Verdict{}, err
	}
	test, err := report.FindTest(r, plan)
	if err != nil {
		return report.Verdict{}, err
	}
	in := s.Place().ConcernInput(logs, r)
	v := report.VerdictOf(test, in.Code, in.Attempts).With(report.FindConcerns(in))
	// A script that exits with 0 has also failed if it does not report what the rule reads.
	unbound := slices.ContainsFunc(test.Bindings(), func(b decision.Binding) bool { return b.Problem != "" })
	if step, failed := s.Situation(logs, r).Retry(test); failed || unbound && v.Void == nil && v.Verdict == report.Optional(event.Inconclusive) {
		s.Say(lab.Info, "%s", step)
	}
	return v, nil
}

func findTest(s *app.Session, plan event.ID) (*record.Test, error) {
	r, err := s.LoadHolding(plan)
	if err != nil {
		return nil, err
	}
	return report.FindTest(r, plan)
}

// Record writes a status for each hypothesis of a plan that lacks its verdict.
// For text rules, each of met says which rule was met: "supported", or "H1: supported".
func Record(s *app.Session, plan event.ID, met []string, why string) error {
	// Another clone may have recorded the verdict already.
	change, err := s.WriteOnLatest(func(tx *lab.Tx, d lab.Draft) error {
		r := tx.ViewOf(d.By)
		test, err := report.FindTest(r, plan)
		if err != nil {
			return err
		}
		judgement := report.Judgement{Met: map[event.ID]string{}, Why: why}
		for _, text := range met {
			typed, rule := app.CutHypothesis(text, test.Plan.Hypotheses)
			h, named := r.Among(test.Plan.Hypotheses, typed)
			if typed != "" && !named {
				return rules.Refuse(rules.L17, "%s does not test %s", plan, typed).Try("git claimset verdict %s", plan)
			}
			judgement.Met[h] = rule
		}
		statuses, err := report.VerdictOf(test, nil, nil).Statuses(judgement)
		if err != nil {
			return err
		}
		return app.AppendAll(tx, d, statuses...)
	})
	if err != nil {
		return err
	}
	if len(change.Events) == 0 {
		s.Say(lab.Info, "the verdict was recorded already; nothing was written")
	}
	test, err := findTest(s, plan)
	if err == nil {
		s.AttachNotes(test.Runs...)
	}
	return err
}

// Void records the decision that sets aside a plan whose runs were defective.
func Void(s *app.Session, b *event.Decision) (*lab.Change, error) {
	b.Affects = []event.ID{b.Void.Plan, b.Void.RepeatedBy}
	change, err := s.Append(b)
	if err != nil || s.DryRun {
		return change, err
	}
	r, err := s.LoadHolding(b.Void.Plan)
	if err != nil {
		return nil, err
	}
	if t := r.Test(b.Void.Plan); t != nil { // unless a replay has renumbered it
		s.AttachNotes(t.Runs...)
		s.Warn(t.VoidWarnings()...)
	}
	return change, nil
}
