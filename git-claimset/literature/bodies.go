package literature

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/source"
)

// The types of event that the extension adds.
const (
	TypeProtocol  event.Type = "protocol"
	TypeSearch    event.Type = "search"
	TypeScreening event.Type = "screening"
	TypeExtract   event.Type = "extract"
)

// The decisions of a screening.
const (
	include = "include"
	exclude = "exclude"
)

// A Work is a publication, known by an identifier.
type Work struct {
	Target string `json:"target"`
	IDType string `json:"id_type"`
}

// Is reports whether w and other are the same work. DOIs ignore case.
func (w Work) Is(other Work) bool {
	return w == other || w.IDType == "doi" && other.IDType == "doi" && strings.EqualFold(w.Target, other.Target)
}

func (w Work) String() string { return w.IDType + ":" + w.Target }

// Protocol fixes where a review will search, and what it will include.
type Protocol struct {
	Question  event.ID `json:"question,omitempty"`
	Sources   []string `json:"sources"`
	Include   []string `json:"include"`
	Exclude   []string `json:"exclude,omitempty"`
	Period    string   `json:"period,omitempty"`
	Guideline string   `json:"guideline,omitempty"`
	event.Blocks
}

// Type implements event.Body.
func (*Protocol) Type() event.Type { return TypeProtocol }

// Refs implements event.Body.
func (b *Protocol) Refs(v event.Visitor) { v.One("question", &b.Question, event.TypeQuestion) }

// Gist implements event.Body.
func (b *Protocol) Gist() string {
	return "search " + strings.Join(b.Sources, ", ") + "; include " + strings.Join(b.Include, "; ")
}

// Search is one query of one source of literature.
type Search struct {
	Source   string     `json:"source"`
	Query    string     `json:"query"`
	Results  int        `json:"results"`
	At       event.Time `json:"at,omitempty"`
	Protocol event.ID   `json:"protocol,omitempty"`
	event.Blocks
}

// Type implements event.Body.
func (*Search) Type() event.Type { return TypeSearch }

// Refs implements event.Body.
func (b *Search) Refs(v event.Visitor) { v.One("protocol", &b.Protocol, TypeProtocol) }

// Gist implements event.Body.
func (b *Search) Gist() string {
	return fmt.Sprintf("%d found in %s: %s", b.Results, b.Source, b.Query)
}

// Screening includes or excludes a work at one stage.
type Screening struct {
	Work     Work       `json:"work"`
	Title    string     `json:"title,omitempty"`
	Stage    string     `json:"stage"`
	Decision string     `json:"decision"`
	Reason   string     `json:"reason,omitempty"`
	Read     string     `json:"read,omitempty"`
	Version  string     `json:"version,omitempty"`
	Source   event.ID   `json:"source,omitempty"`
	Searches []event.ID `json:"searches,omitempty"`
	event.Blocks
}

// Type implements event.Body.
func (*Screening) Type() event.Type { return TypeScreening }

// Refs implements event.Body.
func (b *Screening) Refs(v event.Visitor) {
	v.One("source", &b.Source, event.TypeSource)
	v.Each("searches", b.Searches, TypeSearch)
}

// Gist implements event.Body.
func (b *Screening) Gist() string {
	return b.Decision + " at " + b.Stage + ": " + cmp.Or(b.Title, b.Work.String())
}

// Extract is what an included work says that bears on some hypotheses.
type Extract struct {
	Work    Work          `json:"work"`
	For     []event.ID    `json:"for"`
	Locator string        `json:"locator,omitempty"`
	Text    string        `json:"text,omitempty"`
	Source  event.ID      `json:"source,omitempty"`
	Quote   *source.Quote `json:"quote,omitempty"`
	event.Blocks
}

// Type implements event.Body.
func (*Extract) Type() event.Type { return TypeExtract }

// Refs implements event.Body.
func (b *Extract) Refs(v event.Visitor) {
	v.Each("for", b.For, event.TypeHypothesis)
	v.One("source", &b.Source, event.TypeSource)
}

// Gist implements event.Body.
func (b *Extract) Gist() string {
	text := b.Text
	if b.Quote != nil {
		text = strconv.Quote(source.Collapse(b.Quote.Exact))
	}
	return b.Work.String() + " for " + event.Join(b.For, ", ") + ": " + text
}
