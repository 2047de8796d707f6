package literature

import (
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/rules"
)

// A checker applies the one rule that covers an event's type.
type checker struct {
	*rules.Case
	rule rules.Rule
}

func check(c *rules.Case) {
	switch b := c.Event.Body().(type) {
	case *Protocol:
		checker{c, "review.L1"}.protocol(b)
	case *Search:
		checker{c, "review.L2"}.search(b)
	case *Screening:
		checker{c, "review.L3"}.screening(b)
	case *Extract:
		checker{c, "review.L4"}.extract(b)
	}
}

func (ck checker) require(holds bool, format string, args ...any) {
	if !holds {
		ck.Break(ck.rule, format, args...)
	}
}

func (ck checker) oneOf(field, value string, allowed ...string) {
	ck.require(slices.Contains(allowed, value), "%s must be one of %s, not %q", field, strings.Join(allowed, ", "), value)
}

func (ck checker) texts(field string, texts []string) {
	ck.require(len(texts) > 0 && !slices.ContainsFunc(texts, event.Blank), "%s lists at least one text, and none that is blank", field)
}

func (ck checker) work(w Work) {
	ck.require(!event.Blank(w.Target), "a %s names its work by a target and an id_type", ck.Event.Type)
	ck.oneOf("the id_type of a work", w.IDType, "doi", "arxiv", "handle", "pmid", "isbn", "url", "curie", "physical", "reference")
	for _, key := range canon.UnknownKeys[Work](ck.Event.Raw.Get("work")) {
		ck.Break(ck.rule, "a work has no part called %q", key)
	}
}

func (ck checker) protocol(b *Protocol) {
	ck.texts("sources", b.Sources)
	ck.texts("include", b.Include)
	if b.Exclude != nil {
		ck.texts("exclude", b.Exclude)
	}
}

func (ck checker) search(b *Search) {
	ck.require(!event.Blank(b.Source) && !event.Blank(b.Query), "a search has its source and its query")
	ck.require(!ck.Event.Raw.Get("results").IsNull() && b.Results >= 0, "a search says how many results it gave: 0 or more")
	ck.require(b.At == "" || b.At.Valid(), "at must be a UTC time such as 2026-10-15T10:00:00Z, not %q", b.At)
}

func (ck checker) screening(b *Screening) {
	ck.work(b.Work)
	ck.oneOf("stage", b.Stage, "title_abstract", "full_text")
	ck.oneOf("decision", b.Decision, include, exclude)
	ck.require(b.Decision != exclude || !event.Blank(b.Reason), "a work is excluded with a reason")
	if b.Decision == include || b.Read != "" {
		ck.oneOf("read", b.Read, "full_text", "abstract", "secondary")
	}
	if b.Version != "" {
		ck.oneOf("version", b.Version, "published", "preprint", "author_copy", "working_paper", "other")
	}
}

func (ck checker) extract(b *Extract) {
	ck.work(b.Work)
	ck.require(mayBeIncluded(ck.Record, b.Work), "%s is not an included work: a screening must include it, and none exclude it", b.Work)
	ck.require(len(b.For) > 0, "an extract names the hypotheses that it is for")
	ck.require(event.Blank(b.Text) != (b.Quote == nil), "an extract has either its text or a quote")
	if b.Quote != nil {
		ck.require(b.Source != "", "a quote names the source that it is taken from")
		b.Quote.Check(ck.Case, b.Source, ck.rule, ck.rule)
	}
}
