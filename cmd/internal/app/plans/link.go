package plans

import (
	"net/url"
	"strings"
	"unicode"

	"claimset/cmd/internal/app"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/secret"
)

// Link records a relation from an event to a target, which is an ID or a URL, or
// removes it. A link that is in force already is not recorded again.
func Link(s *app.Session, from event.ID, relation record.Relation, target string, remove bool) (*lab.Change, error) {
	l := record.Link{From: from, Relation: relation}
	if relation == record.TrackedIn {
		if u, err := url.Parse(target); err != nil || u.Host == "" || strings.ContainsFunc(target, unicode.IsSpace) {
			return nil, app.Usagef("tracked-in takes the URL of an issue, not %q", target)
		}
		l.URL = secret.StripURLs(target)
	} else {
		to, err := s.ResolveLabel(target)
		if err != nil {
			return nil, err
		}
		l.To = event.ID(to)
	}
	if !l.WellFormed() {
		return nil, rules.Refuse(rules.Schema, "%s is not a link", l).Try("part-of joins two questions, rival-of and requires two hypotheses, and tracked-in takes an http or https URL")
	}
	change, err := s.Write(func(tx *lab.Tx, d lab.Draft) error {
		r := tx.ViewOf(d.By)
		for _, id := range []event.ID{l.From, l.To} {
			if id != "" && r.Get(id) == nil {
				return rules.Refuse(rules.L12, "there is no event %s", id).Try("git claimset list")
			}
		}
		links, latest := r.Links(), r.LatestLink(l)
		switch exists := links.Index(latest) >= 0; {
		case remove && !exists:
			return rules.Refuse(rules.Schema, "there is no link %s", l).Try("git claimset summary")
		case !remove && exists:
			return nil
		case !remove && links.Conflict(latest) != "":
			return rules.Refuse(rules.Schema, "%s", links.Conflict(latest)).Try("git claimset link --remove takes a link back")
		}
		return app.AppendAll(tx, d, l.Body(remove))
	})
	if err == nil && len(change.Events) == 0 {
		s.Say(lab.Info, "that link is recorded already; nothing was written")
	}
	return change, err
}
