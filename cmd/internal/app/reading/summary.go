// Package reading holds the use cases that say where a study stands, and what to do next.
package reading

import (
	"cmp"
	"os"
	"path/filepath"

	"claimset/cmd/internal/app"
	"claimset/git-claimset/event"
	"claimset/git-claimset/experiment"
	"claimset/git-claimset/record"
	"claimset/git-claimset/report"
	"claimset/git-claimset/rules"
	"claimset/refs"
)

// Summary says where the study stands.
func Summary(s *app.Session) (report.Summary, error) {
	logs, r, err := s.Load()
	if err != nil {
		return report.Summary{}, err
	}
	place := s.Place()
	summary := report.SummaryOf(place.ConcernInput(logs, r))
	summary.Assessment = place.Graph(r).Assess()
	summary.Unrecorded = unrecordedFiles(place, r)
	return summary, nil
}

// unrecordedFiles lists the project's result files that no run holds.
func unrecordedFiles(place *refs.Place, r *record.Record) []string {
	top := "."
	if place.Code != nil {
		top = place.Code.Top
	}
	return experiment.Unrecorded(os.DirFS(top), r, func(dir string) bool { return place.Holds(filepath.Join(top, dir)) })
}

// Trail returns the whole record as text or, if one of the two IDs is given, only
// the trail of that hypothesis or estimation plan.
func Trail(s *app.Session, hypothesis, estimate event.ID) (report.Reading, error) {
	only := cmp.Or(hypothesis, estimate)
	logs, r, err := s.Load()
	if err != nil {
		return report.Reading{}, err
	}
	if r.Get(only) == nil && logs.Holding(only) != "" {
		r = logs.View(logs.Holding(only))
	}
	if e := r.Get(only); hypothesis != "" && (e == nil || e.Type != event.TypeHypothesis) {
		return report.Reading{}, rules.Refuse(rules.L12, "%q is not a hypothesis of this record", only).Try("git claimset list --type hypothesis")
	}
	if t := r.Test(only); estimate != "" && (t == nil || !t.IsEstimation()) {
		return report.Reading{}, rules.Refuse(rules.L12, "%q is not an estimation plan of this record", only).Try("git claimset list --type plan")
	}
	return report.Read(logs, r, only), nil
}
