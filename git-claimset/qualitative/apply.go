package qualitative

import (
	"io/fs"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/source"
)

// Complete fills in b for writing to r. It adds the latest versions of the source
// and the codes, and the position of the excerpt if there is one.
func (b Coding) Complete(lab fs.FS, r *record.Record, excerpt *string) (*Coding, error) {
	e, err := source.Latest(r, b.Source)
	if err != nil {
		return nil, err
	}
	b.Source = e.ID
	for _, id := range b.Codes {
		code := r.Latest(id)
		if code == nil {
			return nil, errNoCode(id)
		}
		b.CodeVersions.Set(string(id), code.ID)
	}
	if excerpt == nil {
		return &b, nil
	}
	found, err := source.Cite(lab, e, *excerpt)
	if err != nil {
		return nil, err
	}
	if found.Occurrences > 1 {
		return nil, rules.Refuse(rules.L25, "%s has these words %d times", e.ID, found.Occurrences).Try("quote more of the passage, so that it is clear which is meant")
	}
	if event.As[event.Source](e).Visibility == event.Private {
		found.Prefix, found.Suffix = "", "" // the researcher chose to share only the excerpt
	}
	b.Quote = &found.Quote
	return &b, nil
}

func errNoCode(id event.ID) error {
	return rules.Refuse(rules.L12, "there is no code %s", id).Try("a code is a term that was recorded with --include: git claimset list --type term")
}
