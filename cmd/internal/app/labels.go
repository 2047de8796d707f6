package app

import (
	"cmp"
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
)

// IsLabel reports whether text is a revision label, such as PL1.R2.
func IsLabel(text string) bool {
	_, ok := event.ParseRevision(text)
	return ok
}

// ResolveLabel returns the ID that a revision label stands for, and any other
// text as it is.
func (s *Session) ResolveLabel(text string) (string, error) {
	label, ok := event.ParseRevision(text)
	if !ok {
		return text, nil
	}
	find := func() (event.ID, error) {
		r, err := s.LoadHolding(label.Root)
		if err != nil {
			return "", err
		}
		return findRevision(r, label)
	}
	id, err := find()
	// Another clone may have written that revision.
	if len(rules.Violations(err)) > 0 && s.place != nil && s.WillWrite && s.Fetch() {
		id, err = find()
	}
	s.labelled = append(s.labelled, id)
	return string(id), err
}

// ResolveRefs resolves the revision labels among the references of a body.
func (s *Session) ResolveRefs(body event.Body) (failure error) {
	body.Refs(func(ref event.Ref) event.ID {
		id, err := s.ResolveLabel(string(ref.ID))
		failure = cmp.Or(failure, err)
		return event.ID(id)
	})
	return failure
}

// NamedExactly reports whether the user gave id as a revision label. It then means
// that one version, whereas a plain ID means the latest.
func (s *Session) NamedExactly(id event.ID) bool { return slices.Contains(s.labelled, id) }

func findRevision(r *record.Record, label event.Revision) (event.ID, error) {
	switch chain := r.Chain(label.Root); {
	case len(chain) == 0:
		return "", rules.Refuse(rules.L12, "%s is a revision of %s, and there is no such event", label, label.Root).Try("git claimset list")
	case chain[0].ID != label.Root:
		return "", rules.Refuse(rules.L12, "revisions are counted from the first version, and %s is itself %s", label.Root, r.Revision(label.Root)).
			Try("git claimset show %s --diff", chain[0].ID)
	case label.Number < 1 || label.Number > len(chain):
		return "", rules.Refuse(rules.L12, "there is no %s: revisions count from R1, and the latest is R%d", label, len(chain)).
			Try("git claimset show %s --diff", label.Root)
	default:
		return chain[label.Number-1].ID, nil
	}
}

// CutHypothesis splits "H1: p < alpha" into the hypothesis and the rest. An ID from
// an agent log counts only if it is among those named. Other text is returned whole.
func CutHypothesis(text string, named []event.ID) (event.ID, string) {
	before, rest, found := strings.Cut(text, ":")
	h := event.ID(strings.TrimSpace(before))
	if !found || h.Type() != event.TypeHypothesis || h.Log() != "" && !slices.Contains(named, h) {
		return "", text
	}
	return h, strings.TrimSpace(rest)
}
