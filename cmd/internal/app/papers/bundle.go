package papers

import (
	"claimset/cmd/internal/app"
	"claimset/git-claimset/event"
	"claimset/git-claimset/graph/hypgraph"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/rules"
	"claimset/refs"
)

// Bundle returns the whole record as a HypGraph bundle.
func Bundle(s *app.Session, o refs.VerifyOptions) (*hypgraph.Bundle, error) {
	place, err := s.Open()
	if err != nil {
		return nil, err
	}
	verified, err := place.Verify(o)
	if err != nil {
		return nil, err
	}
	if len(verified.Errors) > 0 {
		first := verified.Errors[0]
		return nil, rules.Refuse(first.Rule, "a bundle has a chain of its own, which would hide that the record does not verify: %s", first.Message).
			Try("git claimset verify")
	}
	bundle := hypgraph.Of(place.Graph(verified.Record), hypgraph.Options{
		Generator: event.ToolName + " " + s.Version, Now: event.Now(), Code: place.Code, Unmerged: verified.Logs.Unmerged(),
	})
	for _, loss := range bundle.Losses {
		s.Say(lab.Info, "lost: %s (%s)", loss.What, prose.Brief(event.Join(loss.Events, ", "), 40))
	}
	return &bundle, nil
}
