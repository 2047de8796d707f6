package report

import (
	"cmp"
	"fmt"

	"claimset/git-claimset/event"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
)

// gistWidth is how many characters of an event's content a line shows.
const gistWidth = 160

// Gist summarises an event's content in one short line.
func Gist(e *event.Event) string { return prose.Brief(e.Body().Gist(), gistWidth) }

// Describe is Gist, followed by what the event corrects or is corrected by.
func Describe(r *record.Record, e *event.Event) string {
	if e.Type == event.TypeResult {
		if run := record.Body[event.Run](r, r.RunOf(e.ID)); run != nil && run.Imported() {
			return Gist(e) + " (imported)"
		}
	}
	if e.Type == event.TypeApproval || e.Type == event.TypeCheck || record.RejectedIn(e) != "" {
		return Gist(e) + r.ProofRemark(e) + corrections(r, e)
	}
	return Gist(e) + corrections(r, e)
}

func corrections(r *record.Record, e *event.Event) (text string) {
	if label := r.Revision(e.ID); label != "" {
		text = " [" + label + "]"
	}
	if e.Supersedes != "" {
		text += " (corrects " + string(e.Supersedes) + ")"
	}
	if latest := r.Latest(e.ID); latest != nil && latest.ID != e.ID {
		text += " (corrected by " + string(latest.ID) + ")"
	}
	return text
}

// List returns a line for each event, in columns: seq, ID, type, time, writer
// and content.
func List(r *record.Record, events []*event.Event) []string {
	var seq, id, kind, by int
	for _, e := range events {
		seq, id = max(seq, len(fmt.Sprint(e.Seq))), max(id, len(e.ID))
		kind, by = max(kind, len(e.Type)), max(by, len(e.By))
	}
	var l lines
	for _, e := range events {
		l.add("%*d  %-*s  %-*s  %s  %-*s  %s", seq, e.Seq, id, e.ID, kind, e.Type, e.At, by, cmp.Or(e.By, "-"), Describe(r, e))
	}
	return l
}

// Shown is an event with its corrections resolved (§4.3).
type Shown struct {
	Event *event.Event `json:"event"`
	// Chain names every version, oldest first. It is empty if there is only one.
	Chain []event.ID `json:"correction_chain"`
	// Revision is the event's label, or its ID if there is only one version.
	Revision string `json:"revision"`
}

// Show returns the latest version of id, which r must hold.
func Show(r *record.Record, id event.ID) Shown { return ShowExactly(r, r.Latest(id).ID) }

// ShowExactly returns the version id itself, which r must hold.
func ShowExactly(r *record.Record, id event.ID) Shown {
	shown := Shown{Event: r.Get(id), Revision: cmp.Or(r.Revision(id), string(id))}
	if chain := r.Chain(id); len(chain) > 1 {
		shown.Chain = event.IDs(chain)
	}
	return shown
}

// A Correction is one step from a version of an event to the next.
type Correction struct {
	From    event.ID   `json:"from"`
	To      event.ID   `json:"to"`
	By      event.ID   `json:"by"`
	At      event.Time `json:"at"`
	Changes []Change   `json:"changes"`
	// Withheld is set when either body is withheld, so that they cannot be compared.
	Withheld bool `json:"withheld,omitempty"`
}

// CorrectionOf compares an event with the version that it supersedes.
func CorrectionOf(old, e *event.Event) Correction {
	c := Correction{From: old.ID, To: e.ID, By: e.By, At: e.At, Withheld: old.Withheld() || e.Withheld()}
	if !c.Withheld {
		c.Changes = Changes(old.Raw, e.Raw)
	}
	return c
}

// A History is an event with what each of its corrections changed.
type History struct {
	Shown
	Corrections []Correction `json:"corrections"`
}

// HistoryOf returns the history of id, which r must hold.
func HistoryOf(r *record.Record, id event.ID) History {
	h, chain := History{Shown: Show(r, id)}, r.Chain(id)
	for i, e := range chain[1:] {
		h.Corrections = append(h.Corrections, CorrectionOf(chain[i], e))
	}
	return h
}

// Lines returns the history as text.
func (h History) Lines() []string {
	var l lines
	if len(h.Corrections) == 0 {
		l.add("%s has not been corrected", h.Event.ID)
	}
	for _, c := range h.Corrections {
		l.add("%s corrects %s (by %s at %s)", c.To, c.From, c.By, c.At)
		for _, change := range c.Changes {
			l.add("  %s", change)
		}
		if c.Withheld {
			l.add("  not compared: a body is withheld")
		} else if len(c.Changes) == 0 {
			l.add("  nothing changed")
		}
	}
	return l
}
