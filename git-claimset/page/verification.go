package page

import (
	"claimset/git-claimset/event"
	"claimset/git-claimset/report"
)

// A verification is what verify found when the page was made.
type verification struct {
	Errors, Warnings list[report.Finding]
	Notes            list[string]
	// OpenLogs names the agent logs that the page does not show.
	OpenLogs []event.ID
}

func (p *page) verification() verification {
	found := report.Verified(p.Verified)
	redact := func(f report.Finding) report.Finding {
		id := event.ID(f.ID)
		if e := p.Record.Get(id); p.private(e) || e == nil && id.Log() != "" {
			f.Message = "git claimset verify gives the details, which may be private"
		}
		return f
	}
	v := verification{
		Errors:   take(found.Errors, p.budget.details(), redact),
		Warnings: take(found.Warnings, p.budget.details(), redact),
		Notes:    first(found.Notes, p.budget.details()),
	}
	for _, log := range p.Verified.Logs.Unmerged() {
		v.OpenLogs = append(v.OpenLogs, event.ID(log.Name))
	}
	return v
}
