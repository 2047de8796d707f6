package reading

import (
	"slices"

	"claimset/cmd/internal/app"
	"claimset/cmd/internal/escape"
	"claimset/git-claimset/graph"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/report"
	"claimset/refs"
)

// Briefing tells a fresh agent where the work stands, in the lab that is named or
// else in every study.
func Briefing(s *app.Session) (report.Briefing, error) {
	studies, err := describeStudies(s)
	if err != nil {
		return report.Briefing{}, err
	}
	if len(studies) == 0 {
		s.Say(lab.Info, "there is no study here; git claimset setup attaches the remote's, or starts one")
	}
	return report.BriefingOf(studies, escape.Line), nil
}

// describeStudies goes on past a study that cannot be read, so that it does not hide the others.
func describeStudies(s *app.Session) ([]report.Dossier, error) {
	where := s.Where()
	var listed []refs.Listed
	if where.Lab == "" && where.Study == "" {
		var err error
		if listed, err = refs.Studies(where); err != nil || len(listed) == 0 && !lab.Exists(refs.LabDir) {
			return nil, err
		}
	}
	if len(listed) == 0 {
		d, err := describe(s)
		return []report.Dossier{d}, err
	}
	studies := make([]report.Dossier, len(listed))
	for i, study := range listed {
		one, err := s, study.Err
		if len(listed) > 1 {
			one = s.ForStudy(study.Name)
		}
		if err == nil && study.Attached {
			studies[i], err = describe(one)
		} else if err == nil {
			studies[i] = describeUnattached(one, study, listed)
		}
		if err != nil {
			studies[i] = report.Unreadable(study.Name, err)
		}
	}
	return studies, nil
}

func describe(s *app.Session) (report.Dossier, error) {
	situation, err := assessedSituation(s)
	if err != nil {
		return report.Dossier{}, err
	}
	summary := report.SummaryOf(s.Place().ConcernInput(situation.Logs, situation.Record))
	return report.DossierFrom(s.Place().Name, situation, summary, slices.Collect(steps(s, situation))), nil
}

// describeUnattached describes a study from the main logs of the branches alone.
func describeUnattached(s *app.Session, study refs.Listed, all []refs.Listed) report.Dossier {
	logs := &record.Logs{Main: &record.Log{Events: study.Record.Events()}}
	situation := s.Situation(logs, study.Record)
	situation.Evidence = graph.New(study.Record, nil).Assess()
	summary := report.SummaryOf(report.ConcernInput{Record: study.Record, Others: refs.LogsOf(all, study.Name)})
	return report.DossierFrom(study.Name, situation, summary, slices.Collect(situation.Steps()))
}
