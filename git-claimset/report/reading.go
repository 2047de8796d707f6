package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
	"claimset/git-claimset/results"
)

// A Reading is the record as plain text, to be read from top to bottom. Unlike
// other views it shortens nothing, and it leaves out the values of results.
type Reading struct {
	Study      Optional   `json:"study"`
	Title      Optional   `json:"title"`
	Version    Optional   `json:"lab_spec_version"`
	Repository Optional   `json:"repository"`
	Events     int        `json:"events"`
	Runs       RunCounts  `json:"runs"`
	HeadSeq    int        `json:"head_seq"`
	HeadHash   canon.Hash `json:"head_hash"`
	// Continues names the earlier record that this one continues.
	Continues *event.Continuation `json:"continues,omitempty"`

	Actors    []Item   `json:"actors"`
	Questions []Thread `json:"questions"`
	Timeline  []Entry  `json:"timeline"`
}

// A Thread is a question with its hypotheses and planned estimates.
type Thread struct {
	Item
	Hypotheses []Trail         `json:"hypotheses"`
	Estimates  []EstimateTrail `json:"estimates,omitempty"`
}

// A Trail is a hypothesis with the events that concern it.
type Trail struct {
	Hypothesis
	Trail []Entry `json:"trail"`
}

// An EstimateTrail is an estimation plan with the events that concern it.
type EstimateTrail struct {
	Item
	Decided bool    `json:"decided"`
	Trail   []Entry `json:"trail"`
}

// An Entry is an event in one line.
type Entry struct {
	Seq  int        `json:"seq"`
	At   event.Time `json:"at"`
	ID   event.ID   `json:"id"`
	Type event.Type `json:"type"`
	By   Optional   `json:"by"`
	Gist string     `json:"gist"`
}

func (e Entry) inTrail() string { return fmt.Sprintf("%s %s: %s", e.ID, e.Type, e.Gist) }

// Read returns the reading view of r, which is a view of logs. If a hypothesis or
// an estimation plan is named, the questions and the timeline hold only its trail.
func Read(logs *record.Logs, r *record.Record, only event.ID) Reading {
	init := r.Init()
	v := Reading{
		Study: Optional(r.Study()), Title: Optional(init.WorkingTitle), Version: Optional(init.LabSpecVersion),
		Events: len(r.Events()), Runs: CountRuns(r), Continues: init.Continues,
		Actors: convert(r.Current(event.TypeActor), func(e *event.Event) Item { return actorItem(logs, r, e) }),
	}
	if init.Repository != nil {
		v.Repository = Optional(*init.Repository)
	}
	if head := r.Head(); head != nil {
		v.HeadSeq, v.HeadHash = head.Seq, head.Hash()
	}
	entry := func(e *event.Event) Entry { return Entry{e.Seq, e.At, e.ID, e.Type, Optional(e.By), fullGist(r, e)} }
	// The first thread holds whatever has no known question.
	threads := append([]Thread{{}}, convert(r.Current(event.TypeQuestion), func(e *event.Event) Thread { return Thread{Item: itemOf(r, e)} })...)
	threadOf := func(question event.ID) *Thread {
		return &threads[max(slices.IndexFunc(threads, func(t Thread) bool { return r.Same(t.ID, question) }), 0)]
	}
	trails := r.Trails()
	for _, e := range r.Current(event.TypeHypothesis) {
		if only == "" || r.Same(e.ID, only) {
			h := hypothesisOf(r, e)
			thread := threadOf(h.Question)
			thread.Hypotheses = append(thread.Hypotheses, Trail{h, convert(trails.Of(e.ID), entry)})
		}
	}
	for _, t := range r.Tests() {
		if t.IsEstimation() && (only == "" || r.Same(t.ID(), only)) {
			thread := threadOf(t.Plan.Question)
			thread.Estimates = append(thread.Estimates, EstimateTrail{itemOf(r, t.Version), t.Decided(), convert(trails.Of(t.ID()), entry)})
		}
	}
	v.Questions = slices.DeleteFunc(threads, func(t Thread) bool { return len(t.Hypotheses)+len(t.Estimates) == 0 && (only != "" || t.ID == "") })
	timeline := r.Events()
	if only != "" {
		timeline = trails.Of(only)
	}
	for _, e := range timeline {
		if e.Type != event.TypeResult {
			v.Timeline = append(v.Timeline, entry(e))
		}
	}
	return v
}

func actorItem(logs *record.Logs, r *record.Record, e *event.Event) Item {
	parts := []string{e.Body().Gist()}
	if actor := event.As[event.Actor](e); actor != nil {
		if actor.ORCID != "" {
			parts = append(parts, "ORCID iD "+actor.ORCID)
		}
		if actor.GitHub != "" {
			parts = append(parts, "GitHub account "+actor.GitHub)
		}
		for _, m := range actor.Models {
			parts = append(parts, fmt.Sprintf("model %s %s %s", m.Provider, m.Name, m.Version))
		}
		if actor.System != nil {
			parts = append(parts, strings.TrimSpace("system "+actor.System.Name+" "+actor.System.Version))
		}
	}
	log, key := logs.OpenLog(r, e.ID), r.ContributorOf(e.ID)
	for _, merged := range logs.Agents {
		if log != merged.Name && (r.Same(event.ID(merged.Name), e.ID) || record.Prefix(merged.Name) == key) {
			parts = append(parts, "wrote to "+record.LogPath(merged.Name))
		}
	}
	if log != "" || key == "" {
		parts = append(parts, "writes to "+record.LogPath(log))
	}
	return Item{ID: e.ID, Text: strings.Join(parts, "; ")}
}

// fullGist returns an event's content in one line of any length.
func fullGist(r *record.Record, e *event.Event) string {
	text := e.Body().Gist()
	switch b := e.Body().(type) {
	case *event.Run:
		text += "; commit " + cmp.Or(b.CodeVersion, "not recorded") + when(b.IsDirty(), " with uncommitted changes")
		all, file := r.Results(e.ID), results.FileName
		if b.Results != nil {
			file = b.Results.Path
		}
		text += "; " + resultRange(all) + when(len(all) > 0, " in "+record.RunDir(e.ID)+"/"+file) + when(b.Imported(), ", imported")
	case *event.Approval:
		text += r.ProofRemark(e)
	case *event.Check:
		text += r.ProofRemark(e) + when(b.Notes != "", ": "+b.Notes) + when(b.Resolution != "", "; resolved: "+b.Resolution)
	case *event.Term:
		text += ": " + b.Definition
	}
	return strings.Join(strings.Fields(text), " ") + corrections(r, e)
}

// Lines returns the view as text.
func (v Reading) Lines() []string {
	l := lines{string(cmp.Or(v.Title, "(title withheld)"))}
	l.add("  study: %s", cmp.Or(v.Study, "not named"))
	l.add("  specification: %s", cmp.Or(v.Version, "not known"))
	l.add("  repository: %s", cmp.Or(v.Repository, "not recorded"))
	l.add("  %s; runs: %s", prose.Count(v.Events, "event"), v.Runs)
	l.add("  head: seq %d, %s", v.HeadSeq, v.HeadHash)
	if v.Continues != nil {
		l.add("  continues: %s", v.Continues)
	}
	l.section("Actors", convert(v.Actors, func(a Item) string { return string(a.ID) + " " + a.Text }))
	var questions lines
	for _, q := range v.Questions {
		if q.ID != "" {
			questions.add("%s %s", q.ID, q.Text)
		}
		for _, h := range q.Hypotheses {
			questions.add("  %s [%s] %s", h.ID, h.Status, h.Text)
			questions.each("    ", convert(h.Trail, Entry.inTrail))
		}
		for _, e := range q.Estimates {
			questions.add("  %s [%s] %s", e.ID, cmp.Or(when(e.Decided, "estimated"), "pending"), e.Text)
			questions.each("    ", convert(e.Trail, Entry.inTrail))
		}
	}
	l.section("Questions", questions)
	l.section("Timeline", convert(v.Timeline, func(e Entry) string {
		return fmt.Sprintf("%*d  %s  %-5s  %-10s  %-4s  %s", len(fmt.Sprint(v.HeadSeq)), e.Seq, e.At, e.ID, e.Type, cmp.Or(e.By, "-"), e.Gist)
	}))
	return l
}
