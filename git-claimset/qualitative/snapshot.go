package qualitative

import (
	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// A Snapshot is the coded material as a run is given it, in codings.json.
type Snapshot struct {
	// Codes are those applied and all that are broader, in order of first use.
	Codes   []ListedCode   `json:"codes"`
	Sources []ListedSource `json:"sources"`
	Codings []ListedCoding `json:"codings"`
}

// A ListedCode is the latest version of a term, under its first ID.
type ListedCode struct {
	ID         event.ID   `json:"id"`
	Version    event.ID   `json:"version"`
	Term       string     `json:"term"`
	Definition string     `json:"definition"`
	Code       *Code      `json:"code"`
	Broader    []event.ID `json:"broader"`
}

// A ListedSource is the latest version of a source, so that one that was
// corrected between two codings is still counted once.
type ListedSource struct {
	ID          event.ID   `json:"id"`
	URI         string     `json:"uri,omitempty"`
	Title       string     `json:"title,omitempty"`
	Author      string     `json:"author,omitempty"`
	Venue       string     `json:"venue,omitempty"`
	PublishedAt event.Time `json:"published_at,omitempty"`
	RetrievedAt event.Time `json:"retrieved_at,omitempty"`
}

// A ListedCoding is a coding in force. It names its source and codes as the
// snapshot lists them.
type ListedCoding struct {
	ID           event.ID             `json:"id"`
	Root         event.ID             `json:"root"`
	Source       event.ID             `json:"source"`
	Codes        []event.ID           `json:"codes"`
	CodeVersions *canon.Map[event.ID] `json:"code_versions"`
	Coder        event.ID             `json:"coder"`
	At           event.Time           `json:"at"`
	Remarks
	NoneApply bool     `json:"none_apply,omitempty"`
	Quote     *Passage `json:"quote,omitempty"`
}

// A Passage is a quote without its context.
type Passage struct {
	Exact string `json:"exact"`
	Start int    `json:"start"`
	End   int    `json:"end"`
}

// Take returns the codings in force with their codes and sources. Withheld
// terms and sources are not listed.
func Take(r *record.Record) *Snapshot {
	t := snapshotBuilder{Snapshot: new(Snapshot), record: r, listed: map[event.ID]bool{}}
	for _, e := range InForce(r) {
		b := event.As[Coding](e)
		coding := ListedCoding{
			ID: e.ID, Root: r.Root(e.ID), Source: t.source(b.Source), Codes: roots(r, b.Codes),
			Coder: e.By, At: e.At, Remarks: b.Remarks, NoneApply: b.NoneApply,
		}
		if len(b.CodeVersions) > 0 {
			coding.CodeVersions = &b.CodeVersions
		}
		if q := b.Quote; q != nil {
			coding.Quote = &Passage{q.Exact, q.Start, q.End}
		}
		t.codes(coding.Codes)
		t.Codings = append(t.Codings, coding)
	}
	return t.Snapshot
}

type snapshotBuilder struct {
	*Snapshot
	record *record.Record
	listed map[event.ID]bool
}

// source lists a source, and returns the ID that it is listed under.
func (t snapshotBuilder) source(id event.ID) event.ID {
	e := t.record.Latest(id)
	if e == nil {
		return id
	}
	if b := event.As[event.Source](e); b != nil && !t.listed[e.ID] {
		t.listed[e.ID] = true
		t.Sources = append(t.Sources, ListedSource{e.ID, b.URI, b.Title, b.Author, b.Venue, b.PublishedAt, b.RetrievedAt})
	}
	return e.ID
}

func (t snapshotBuilder) codes(ids []event.ID) {
	for _, id := range ids {
		e := t.record.Latest(id)
		if b := event.As[event.Term](e); b != nil && !t.listed[id] {
			t.listed[id] = true
			broader := roots(t.record, b.Broader)
			t.Codes = append(t.Codes, ListedCode{id, e.ID, b.Term, b.Definition, CodeOf(b), broader})
			t.codes(broader)
		}
	}
}

// ReadCodings reports whether a run was given a snapshot.
func ReadCodings(e *event.Event) bool {
	run := event.As[event.Run](e)
	return run != nil && !part(run.Blocks, codingsKey, run.Codings).IsNull()
}
