package rules

import (
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// MainOnly reports whether events of type t are written only to the main log.
func MainOnly(t event.Type) bool {
	return slices.Contains([]event.Type{
		event.TypeInit, event.TypeActor, event.TypeMerge, event.TypePaper, event.TypeRelocation, event.TypeExtension,
	}, t)
}

// placement checks that the event is in the right log (L10).
func (c *Case) placement() {
	r, e := c.Record, c.Event
	if e.Origin == nil && (c.Writing || !record.Contributed(r.Log)) {
		c.notByContributor()
	}
	if r.Log != "" {
		if e.Origin != nil {
			c.Break(L10, "an event of an agent log has no origin")
		}
		c.writtenIn(r.Log)
		return
	}
	switch merge := c.unfinishedMerge(); {
	case e.Origin == nil && merge != nil:
		c.Break(L10, "a merge is followed at once by all the events it announces")
	case e.Origin == nil:
		if e.ID.Log() != "" {
			c.Break(L10, "only merged events have an actor's prefix in the main log")
		}
	case merge == nil:
		c.Break(L10, "it has an origin, but no merge announces it")
	default:
		log, _ := record.LogName(e.Origin.Log)
		if !slices.Contains(record.MergedLogs(merge), log) {
			c.Break(L10, "its origin %s is not one of the logs being merged", e.Origin.Log)
			return
		}
		c.writtenIn(log)
	}
}

func (c *Case) writtenIn(log string) {
	e := c.Event
	switch {
	case record.Contributed(log):
		c.contributed(log)
	case MainOnly(e.Type):
		c.Break(L10, "an event of type %s is written only to the main log, and %s has an agent log", e.Type, log).
			Try("write it --by an actor without one, or after git claimset merge")
	case e.ID.Log() != log:
		c.Break(L10, "the IDs in the log of %s begin with %s.", log, log)
	case !c.Record.Same(e.By, event.ID(log)):
		c.Break(L10, "only %s writes its own log, not %s", log, e.By)
	case e.Supersedes != "" && e.Supersedes.Log() != log:
		c.Break(L10, "an agent log corrects only its own events, and %s is not one", e.Supersedes).Try("correct it after git claimset merge")
	}
}

// unfinishedMerge returns the merge whose events are still to come, or nil.
func (c *Case) unfinishedMerge() *event.Merge {
	r := c.Record
	merges := r.All(event.TypeMerge)
	if len(merges) == 0 {
		return nil
	}
	e := merges[len(merges)-1]
	if merge := event.As[event.Merge](e); merge != nil && len(r.Events())-r.Position(e.ID) <= merge.EventsMerged {
		return merge
	}
	return nil
}

func (c *Case) merge(b *event.Merge) {
	logs := record.MergedLogs(b)
	if len(logs) == 0 || b.EventsMerged < 0 {
		c.Break(Schema, "a merge names at least one log, and how many events follow")
	}
	c.contributorsMerged(b)
	var merged []string
	for _, e := range c.Record.All(event.TypeMerge) {
		if earlier := event.As[event.Merge](e); earlier != nil {
			merged = append(merged, record.MergedLogs(earlier)...)
		}
	}
	for _, log := range logs {
		if slices.Contains(merged, log) {
			c.Break(L10, "the log of %s is merged only once", log).Try("for more concurrent work, register the agent as a new actor")
		}
		merged = append(merged, log)
	}
	c.noOpenAttempt(logs)
}

// noOpenAttempt refuses to merge a log while a run under one of its plans is in
// progress, since nothing can be added to a log once it is merged (L10).
func (c *Case) noOpenAttempt(logs []string) {
	if c.Attempts == nil {
		return
	}
	open, err := c.Attempts()
	if err != nil {
		c.Break(System, "cannot tell whether a run is in progress: %v", err)
	}
	if i := slices.IndexFunc(open, func(a record.Attempt) bool { return slices.Contains(logs, a.Plan.Log()) }); i >= 0 {
		c.Break(L10, "nothing was merged, because the run that %s began under %s is not recorded yet", open[i].By, open[i].Plan).
			Try("merge when it has ended, or name only the other agents; if it was lost, git claimset doctor closes it")
	}
}

// AgentLog checks an agent's or a contributor's log against the main log: its
// name, its base and, if it was merged, that exactly its events were copied (L10).
func AgentLog(logs *record.Logs, main *record.Record, log *record.Log) []*Violation {
	var found []*Violation
	fail := func(format string, args ...any) {
		v := Refuse(L10, format, args...)
		v.Log = record.LogPath(log.Name)
		found = append(found, v)
	}
	if record.Contributed(log.Name) {
		if v := contributorLog(logs, main, log); v != nil {
			v.Log = record.LogPath(log.Name)
			found = append(found, v)
		}
	} else if actor := main.Get(event.ID(log.Name)); actor == nil || actor.Type != event.TypeActor {
		fail("%s is the log of no registered actor", record.LogPath(log.Name))
	}
	if logs.Base(log) < 0 {
		fail("the log of %s does not begin from any event of the main log", log.Name)
	}
	mergeEvent := logs.MergeOf(log.Name)
	if mergeEvent == nil {
		return found
	}
	var copies []*event.Event
	for _, e := range MergedBy(main, mergeEvent) {
		if e.Origin != nil && e.Origin.Log == record.LogPath(log.Name) {
			copies = append(copies, e)
		}
	}
	if len(copies) != len(log.Events) {
		fail("%s merged %d events of %s, whose log holds %d: a log is merged whole, and nothing is added afterwards",
			mergeEvent.ID, len(copies), log.Name, len(log.Events))
	}
	for i, e := range copies[:min(len(copies), len(log.Events))] {
		original, header := log.Events[i], e.Header
		header.Seq, header.Prev, header.Origin = e.Origin.Seq, original.Prev, nil
		if header != original.Header || e.Origin.HeaderHash != original.Hash() {
			found = append(found, Refuse(L10, "it is not the event that its origin names in %s", e.Origin.Log).At(e))
		}
	}
	return found
}

// MergedBy returns the events that follow a merge event as part of it.
func MergedBy(r *record.Record, e *event.Event) []*event.Event {
	after := r.Events()[r.Position(e.ID)+1:]
	if merge := event.As[event.Merge](e); merge != nil {
		return after[:max(0, min(len(after), merge.EventsMerged))]
	}
	return nil
}

// Merges checks, from the main log alone, that each merge is complete and in the
// order of §3.5. Events with equal times may be in either order.
func Merges(r *record.Record) []*Violation {
	var found []*Violation
	for _, e := range r.All(event.TypeMerge) {
		merge, merged := event.As[event.Merge](e), MergedBy(r, e)
		if merge != nil && len(merged) < merge.EventsMerged {
			found = append(found, Refuse(L10, "it announces %d events, and %d follow", merge.EventsMerged, len(merged)).At(e))
		}
		var byLog canon.Map[*record.Log]
		for _, m := range merged {
			if m.Origin == nil {
				continue
			}
			if byLog.Get(m.Origin.Log) == nil {
				byLog.Set(m.Origin.Log, &record.Log{Name: record.WrittenIn(m)})
			}
			log := byLog.Get(m.Origin.Log)
			if log.Events = append(log.Events, m); m.Origin.Seq != len(log.Events) {
				found = append(found, Refuse(L10, "the events of %s are not merged whole and in their own order", m.Origin.Log).At(m))
			}
		}
		var logs []*record.Log
		for _, entry := range byLog {
			logs = append(logs, entry.Value)
		}
		if want := record.Interleave(logs); len(want) == len(merged) && !slices.EqualFunc(want, merged, func(a, b *event.Event) bool { return a.At == b.At }) {
			found = append(found, Refuse(L10, "the merged events are not interleaved in order of time").At(e))
		}
	}
	return found
}
