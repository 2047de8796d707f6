package litreview

import (
	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/source"
)

type (
	// OnPaper is the block of the paper.
	OnPaper struct {
		Protocol *Protocol     `json:"protocol,omitempty"`
		Searches []Search      `json:"searches,omitempty"`
		Flow     *Flow         `json:"flow,omitempty"`
		Flags    []record.Flag `json:"flags,omitempty"`
	}
	// A Protocol says where the review was to search, and what it was to include.
	Protocol struct {
		Question  string   `json:"question,omitempty"`
		Sources   []string `json:"sources"`
		Include   []string `json:"include"`
		Exclude   []string `json:"exclude,omitempty"`
		Period    string   `json:"period,omitempty"`
		Guideline string   `json:"guideline,omitempty"`
		LabEvent  event.ID `json:"lab_event"`
	}
	// A Search is one query of one source.
	Search struct {
		Source   string   `json:"source"`
		Query    string   `json:"query"`
		Date     string   `json:"date"`
		Results  int      `json:"results"`
		LabEvent event.ID `json:"lab_event"`
	}
	// A Flow counts the works at each stage, as a PRISMA diagram does.
	Flow struct {
		Identified        *int           `json:"identified,omitempty"`
		Screened          int            `json:"screened,omitempty"`
		ExcludedScreening int            `json:"excluded_screening,omitempty"`
		Assessed          int            `json:"assessed,omitempty"`
		ExcludedFullText  canon.Map[int] `json:"excluded_full_text,omitempty"`
		Included          int            `json:"included"`
		OtherSources      int            `json:"other_sources,omitempty"`
	}
	// OnReference is the block of an included work.
	OnReference struct {
		Read      string   `json:"read,omitempty"`
		Version   string   `json:"version,omitempty"`
		CheckedOn string   `json:"checked_on"`
		Artefact  string   `json:"artefact,omitempty"`
		LabEvent  event.ID `json:"lab_event"`
	}
	// OnClaim is the block of a claim that included works bear on.
	OnClaim struct {
		Extracts []Extract `json:"extracts"`
	}
	// An Extract is what one work says.
	Extract struct {
		Reference string `json:"reference"`
		Locator   string `json:"locator,omitempty"`
		Kind      string `json:"kind"`
		Text      string `json:"text,omitempty"`
		*source.Quote
		Artefact string   `json:"artefact,omitempty"`
		LabEvent event.ID `json:"lab_event"`
	}
)
