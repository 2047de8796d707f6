package cli

import (
	"slices"

	"claimset/git-claimset/graph"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/report"
	"claimset/refs"
)

func init() {
	register(&Verb{
		Name: "context", Group: Agents, Order: 30, Access: Reads,
		Summary: "brief a fresh agent on where the work stands",
		Help: `Prints Markdown: the next steps, who is who, the hypotheses, plans and verdicts,
and the latest decisions, runs and notes. It stays under 8,000 characters, and says
what it left out and which command shows that.

It covers every study unless one is named, and then uses no network and attaches
none. Where there is no study it says so on standard error, and succeeds.`,
		Example: `git claimset context`,
		Declare: func(*Flags) Action {
			return func(c *Call) error {
				studies, err := c.dossiers()
				if err != nil {
					return err
				}
				if len(studies) == 0 {
					c.Say(lab.Info, "there is no study here; git claimset setup attaches the remote's, or starts one")
				}
				briefing := report.BriefingOf(studies, Escape)
				c.Print(briefing, func() { c.print(briefing.Markdown) })
				return nil
			}
		},
	})
}

// dossiers describes the lab that is named, or else all that are here. One study
// that cannot be read does not hide the others.
func (c *Call) dossiers() ([]report.Dossier, error) {
	where := c.Where()
	var listed []refs.Listed
	if where.Lab == "" && where.Study == "" {
		var err error
		if listed, err = refs.Studies(where); err != nil || len(listed) == 0 && !lab.Exists(refs.LabDir) {
			return nil, err
		}
	}
	if len(listed) == 0 {
		d, err := c.dossier()
		return []report.Dossier{d}, err
	}
	studies := make([]report.Dossier, len(listed))
	for i, study := range listed {
		one, err := *c, study.Err
		if len(listed) > 1 {
			one.Study = study.Name
		}
		if err == nil && study.Attached {
			studies[i], err = one.dossier()
		} else if err == nil {
			logs := &record.Logs{Main: &record.Log{Events: study.Record.Events()}}
			s := one.asCaller(report.Situation{Logs: logs, Record: study.Record})
			s.Evidence = graph.New(study.Record, nil).Assess()
			studies[i] = report.DossierOf(study.Name, s, nil, slices.Collect(s.Steps()))
		}
		if err != nil {
			studies[i] = report.Unreadable(study.Name, err)
		}
	}
	return studies, nil
}

func (c *Call) dossier() (report.Dossier, error) {
	logs, r, err := c.Load()
	if err != nil {
		return report.Dossier{}, err
	}
	s, err := c.situation(logs, r)
	s.Evidence = c.place.Graph(r).Assess()
	return report.DossierOf(c.place.Name, s, c.place.Code, slices.Collect(c.steps(s))), err
}
