package inbox

import (
	"claimset/git-claimset/event"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
	"claimset/git-claimset/report"
)

// findNew lists what has happened in the log that view adds to.
func (r *reader) findNew(view *record.Record) {
	concerns := r.session.Concerns(r.logs, view)
	for _, t := range view.Tests() {
		if view.Owns(t.ID()) {
			r.test(view, t, concerns)
		}
	}
	for _, c := range concerns.All.Serious() {
		if last := lastOf(view, c.Events); last != nil && view.Owns(last.ID) {
			r.tell(r.item(Concern, last, "serious concern about %s: %s", c.Subject(), c.Message), "")
		}
	}
	for _, e := range view.Current(event.TypeDeviation) {
		if d := event.As[event.Deviation](e); d != nil && view.Owns(e.ID) {
			r.tell(r.item(Deviation, e, "deviation %s: %s (%s)", e.ID, d.Gist(), d.Reason), "")
		}
	}
	if view.Log == "" {
		r.keys()
	}
}

func (r *reader) test(view *record.Record, t *record.Test, concerns *report.Concerns) {
	for _, e := range t.Runs {
		if run := event.As[event.Run](e); run != nil && run.ExitStatus != event.Success {
			r.tell(r.item(FailedTest, e, "the test %s of %s did not succeed (%s), and counts as its attempt", e.ID, t.ID(), run.ExitStatus), "")
		}
	}
	if !t.Decided() {
		return
	}
	v := report.VerdictOf(t, r.session.Place().Code, nil).With(concerns)
	events := event.IDs(t.Runs)
	for _, status := range v.Recorded {
		events = append(events, status.Value)
	}
	item := r.item(Verdict, lastOf(view, events), "%s", v.Brief())
	if item.Event = t.ID(); len(t.Plan.Hypotheses) == 1 {
		if claim := view.AsOf(t.Plan.Hypotheses[0], t.ID()); claim != nil {
			item.Text += " — " + report.Gist(claim)
		}
	}
	if notes := len(v.Concerns) - len(v.Concerns.Serious()); notes > 0 {
		item.Text += " (" + prose.Count(notes, "note") + ")"
	}
	r.tell(item, r.command("verdict", string(t.ID())))
}

// keys lists the changes of keys, since anyone can bind an actor's first one.
func (r *reader) keys() {
	for _, b := range r.main.Bindings() {
		r.tell(r.item(Key, r.main.Get(b.Event), "the key %s was bound to %s", b.Key.Fingerprint(), r.who(b.Actor)), "")
		if b.Removed != "" {
			r.tell(r.item(Key, r.main.Get(b.Removed), "the key %s of %s was removed", b.Key.Fingerprint(), r.who(b.Actor)), "")
		}
	}
}

// lastOf returns the one of these events that was written last, or nil.
func lastOf(r *record.Record, ids []event.ID) (last *event.Event) {
	for _, id := range ids {
		if e := r.Get(id); e != nil && (last == nil || r.Before(last.ID, id)) {
			last = e
		}
	}
	return last
}
