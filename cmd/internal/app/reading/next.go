package reading

import (
	"iter"
	"os"
	"path/filepath"
	"slices"

	"claimset/cmd/internal/app"
	"claimset/git-claimset/export"
	"claimset/git-claimset/record"
	"claimset/git-claimset/report"
	"claimset/refs"
)

// Next lists the open steps, in the order in which to take them.
func Next(s *app.Session) ([]report.Step, error) {
	situation, err := assessedSituation(s)
	if err != nil {
		return nil, err
	}
	var first []report.Step
	if study := s.Place().Study; study != nil && study.Anchors() {
		// Fetched commits are taken in when the lab is opened, unless that needs a replay.
		fork, err := study.Fork()
		if err != nil {
			return nil, err
		} else if len(fork.Theirs) > 0 {
			first = []report.Step{{Step: "take in the work that was fetched, which may change the steps below", Command: situation.Command("sync")}}
		}
	}
	return slices.AppendSeq(first, steps(s, situation)), nil
}

// assessedSituation loads the situation together with the strength of its evidence.
func assessedSituation(s *app.Session) (report.Situation, error) {
	logs, r, err := s.Load()
	if err != nil {
		return report.Situation{}, err
	}
	situation, err := situationOf(s, logs, r)
	situation.Evidence = s.Place().Graph(r).Assess()
	return situation, err
}

// situationOf describes r, a view of the open lab's logs, as it stands for the session's actor.
func situationOf(s *app.Session, logs *record.Logs, r *record.Record) (situation report.Situation, err error) {
	situation = s.Situation(logs, r)
	situation.Papers = papers(s.Place(), r)
	if len(r.PendingTests()) > 0 { // otherwise no attempt can be a step, so git is not asked
		situation.Attempts, err = s.Place().Keeper.Attempts()
	}
	return situation, err
}

// papers looks for each paper's draft where export writes it.
func papers(place *refs.Place, r *record.Record) (papers []report.Paper) {
	for _, name := range export.PaperNames(r) {
		paper, path := report.Paper{Name: name}, filepath.Join(place.Dir, "..", export.FileOf(r, name))
		if _, err := os.Stat(path); err == nil {
			paper.Draft = app.ShortPath(path)
		}
		papers = append(papers, paper)
	}
	return papers
}

// steps yields the open steps, including those that depend on the remote.
func steps(s *app.Session, situation report.Situation) iter.Seq[report.Step] {
	keeper := s.Place().Keeper
	return situation.Steps(func(situation report.Situation) []report.Step {
		held := situation.Logs.Receipts
		if !keeper.Anchors() || record.AnchorBetween(slices.Concat(held, keeper.Receipts(held)), situation.Record.Head(), nil) != nil {
			return nil
		}
		return []report.Step{{Step: "anchor the latest events", Command: situation.Command("anchor")}}
	})
}
