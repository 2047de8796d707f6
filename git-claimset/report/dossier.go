package report

import (
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/graph"
	"claimset/git-claimset/internal/advice"
	"claimset/git-claimset/record"
)

// Unreadable returns the dossier of a study that cannot be read.
func Unreadable(name string, why error) Dossier {
	return Dossier{Name: name, About: []string{"Cannot be read: " + why.Error(), "Run git claimset doctor"}}
}

// DossierOf gathers what someone needs to resume a study. Code may be nil.
func DossierOf(name string, s Situation, code record.Code, steps []Step) Dossier {
	return DossierFrom(name, s, Summarise(s.Logs, s.Record, code, s.Attempts), steps)
}

// DossierFrom is like DossierOf, given the study's summary.
func DossierFrom(name string, s Situation, summary Summary, steps []Step) Dossier {
	r := s.Record
	var open, settled, pending, decided []string
	for _, h := range summary.Hypotheses {
		line := h.headline(string(h.Question))
		if h.Status.IsOpen() {
			open = append(open, line)
		} else {
			settled = append(settled, line)
		}
	}
	for _, v := range summary.Tests {
		if v.Decided {
			decided = append(decided, v.Brief())
		} else {
			pending = append(pending, v.Brief()+". "+v.Test.Plan.Design)
		}
	}
	writer := "Nobody writes by default here: register with git claimset actor, or give --by"
	if s.Actor != "" {
		writer = "You write as " + string(s.Actor)
	}
	if r.Log != "" {
		writer += ", to your own log"
	}
	all, list := s.Command("summary"), func(t event.Type) string { return s.Command("list", "--type", string(t)) }
	topic := func(heading string, items []string, more string) advice.Topic {
		return advice.Topic{Heading: heading, Items: items, More: more}
	}
	latest := func(heading string, t event.Type) advice.Topic {
		return topic(heading, newestFirst(convert(itemsOf(r, r.Current(t)), Item.String)), list(t))
	}
	return Dossier{
		Name: name, More: all,
		About: append(summary.Lines()[:2:2], writer),
		Topics: []advice.Topic{
			topic("Next steps", convert(steps, Step.String), s.Command("next")),
			topic("Actors", convert(summary.Actors, Item.String), list(event.TypeActor)),
			topic("Questions", convert(summary.Questions, Item.String), list(event.TypeQuestion)),
			topic("Open hypotheses", open, all),
			topic("Pending plans", pending, all),
			topic("Open attempts", convert(summary.Attempts, record.Attempt.String), all),
			topic("Open disputes", convert(summary.Disputes, Item.String), all),
			topic("Concerns about verdicts", convert(summary.verdictConcerns(), concernLine), all),
			topic("For a second look", newestFirst(convert(s.Evidence.Concerns, graph.Concern.String)), all),
			topic("Findings", newestFirst(convert(s.Evidence.Findings, findingLine)), all),
			topic("Decided plans", newestFirst(decided), all),
			topic("Settled hypotheses", newestFirst(settled), all),
			topic("Approvals", newestFirst(convert(summary.Approvals, record.Approval.String)), all),
			latest("Decisions", event.TypeDecision),
			latest("Runs", event.TypeRun),
			latest("Notes", event.TypeNote),
			latest("Assumptions", event.TypeAssumption),
			latest("Terms", event.TypeTerm),
		},
	}
}

func newestFirst(items []string) []string {
	slices.Reverse(items)
	return items
}
