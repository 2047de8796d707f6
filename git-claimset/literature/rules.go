package literature

import (
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/rules"
)

// A judge applies the one rule that covers an event's type.
type judge struct {
	*rules.Case
	rule rules.Rule
}

func check(c *rules.Case) {
	switch b := c.Event.Body().(type) {
	case *Protocol:
		judge{c, "review.L1"}.protocol(b)
	case *Search:
		judge{c, "review.L2"}.search(b)
	case *Screening:
		judge{c, "review.L3"}.screening(b)
	case *Extract:
		judge{c, "review.L4"}.extract(b)
	}
}

func (j judge) require(holds bool, format string, args ...any) {
	if !holds {
		j.Break(j.rule, format, args...)
	}
}

func (j judge) oneOf(field, value string, allowed ...string) {
	j.require(slices.Contains(allowed, value), "%s must be one of %s, not %q", field, strings.Join(allowed, ", "), value)
}

func (j judge) texts(field string, texts []string) {
	j.require(len(texts) > 0 && !slices.ContainsFunc(texts, event.Blank), "%s lists at least one text, and none that is blank", field)
}

func (j judge) work(w Work) {
	j.require(!event.Blank(w.Target), "a %s names its work by a target and an id_type", j.Event.Type)
	j.oneOf("the id_type of a work", w.IDType, "doi", "arxiv", "handle", "pmid", "isbn", "url", "curie", "physical", "reference")
	for _, key := range canon.UnknownKeys[Work](j.Event.Raw.Get("work")) {
		j.Break(j.rule, "a work has no part called %q", key)
	}
}

func (j judge) protocol(b *Protocol) {
	j.texts("sources", b.Sources)
	j.texts("include", b.Include)
	if b.Exclude != nil {
		j.texts("exclude", b.Exclude)
	}
}

func (j judge) search(b *Search) {
	j.require(!event.Blank(b.Source) && !event.Blank(b.Query), "a search has its source and its query")
	j.require(!j.Event.Raw.Get("results").IsNull() && b.Results >= 0, "a search says how many results it gave: 0 or more")
	j.require(b.At == "" || b.At.Valid(), "at must be a UTC time such as 2026-10-15T10:00:00Z, not %q", b.At)
}

func (j judge) screening(b *Screening) {
	j.work(b.Work)
	j.oneOf("stage", b.Stage, "title_abstract", "full_text")
	j.oneOf("decision", b.Decision, include, exclude)
	j.require(b.Decision != exclude || !event.Blank(b.Reason), "a work is excluded with a reason")
	if b.Decision == include || b.Read != "" {
		j.oneOf("read", b.Read, "full_text", "abstract", "secondary")
	}
	if b.Version != "" {
		j.oneOf("version", b.Version, "published", "preprint", "author_copy", "working_paper", "other")
	}
}

func (j judge) extract(b *Extract) {
	j.work(b.Work)
	j.require(mayBeIncluded(j.Record, b.Work), "%s is not an included work: a screening must include it, and none exclude it", b.Work)
	j.require(len(b.For) > 0, "an extract names the hypotheses that it is for")
	j.require(event.Blank(b.Text) != (b.Quote == nil), "an extract has either its text or a quote")
	if b.Quote != nil {
		j.require(b.Source != "", "a quote names the source that it is taken from")
		b.Quote.Check(j.Case, b.Source, j.rule, j.rule)
	}
}
