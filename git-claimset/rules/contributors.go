package rules

import (
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// contributed checks an event from a contributor's log, either in that log or as
// merged into the main log (L34, L35).
func (c *Case) contributed(log string) {
	r, e := c.Record, c.Event
	key, n := record.ContributorOf(log)
	if key == "" {
		return // contributorLog reports the invalid name
	}
	seq := e.Seq
	if e.Origin != nil {
		seq = e.Origin.Seq
	}
	if n == 1 && seq == 1 {
		c.opening(key)
	}
	switch corrected := r.Get(e.Supersedes); {
	case e.ID.Log() != key:
		c.Break(L34, "the IDs in the log %s begin with %s.", log, key)
	case MainOnly(e.Type) && e.Type != event.TypeActor:
		c.Break(L35, "an event of type %s is written only to the main log, by the record's owner", e.Type)
	case e.By.Log() != key:
		c.Break(L35, "the log %s is written only by actors that its contributor's logs register, and %s is not one", log, e.By)
	case corrected != nil && record.WrittenIn(corrected) != log:
		c.Break(L35, "a contributor's log corrects only its own events, and %s is not one", e.Supersedes)
	case n > 1:
		c.numberContinues(log)
	}
}

// opening checks the first event of a contributor's first log.
func (c *Case) opening(key string) {
	e, first := c.Event, event.Parts{Log: key, Prefix: event.TypeActor.Prefix(), Number: 1}.ID()
	switch actor := event.As[event.Actor](e); {
	case e.Type != event.TypeActor || e.ID != first || e.By != first:
		c.Break(L34, "a contributor's first log opens with the actor %s, who registers themselves", first)
	case actor == nil:
	case actor.Kind != event.Human:
		c.Break(L34, "a contributor is a person, and %s is an %s", e.ID, actor.Kind)
	case !actor.HasKey(key):
		c.Break(L34, "neither the orcid nor the github account of %s gives the key %s", e.ID, key)
	}
}

func (c *Case) numberContinues(log string) {
	id, _ := c.Event.ID.Parts()
	for _, earlier := range slices.Backward(c.Record.All(c.Event.Type)) {
		if p, _ := earlier.ID.Parts(); p.Log == id.Log && p.Number >= id.Number && record.WrittenIn(earlier) != log {
			c.Break(L35, "numbers carry on from a contributor's earlier logs, which reached %s", earlier.ID)
			return
		}
	}
}

// notByContributor refuses an event by a contributor. They may not write to the
// owner's logs, and this tool does not write theirs.
func (c *Case) notByContributor() {
	if key := c.Record.ContributorOf(c.Event.By); key != "" {
		c.Fail(WritesElsewhere(c.Event.By, key))
	}
}

// WritesElsewhere refuses a write by one of a contributor's actors.
func WritesElsewhere(actor event.ID, key string) *Violation {
	return Refuse(L35, "%s writes only to an open log of the contributor %s", actor, key).
		Try("git claimset reads and merges such logs, and does not write them; give an actor of the main log with --by")
}

// contributorsMerged checks the contributors' logs that a merge names.
func (c *Case) contributorsMerged(b *event.Merge) {
	for _, file := range b.Contributors {
		log, _ := record.LogName(file)
		if key, _ := record.ContributorOf(log); key == "" {
			c.Break(L34, "%q is not the path of a contributor's log", file)
		} else if v := mayOpenLog(c.Record, log); v != nil {
			c.Fail(v)
		}
	}
}

// mayOpenLog checks that a contributor's log may be opened on the main log r.
func mayOpenLog(r *record.Record, log string) *Violation {
	switch key, n := record.ContributorOf(log); {
	case key == "":
		return Refuse(L34, "%s is not named for a contributor: the name is an ORCID iD, or github- and an account in lower case, with .2, .3 and so on for later logs", record.LogPath(log))
	case !r.Features.Contributors:
		return Refuse(L34, "%s is a contributor's log, which a record begun under v%s cannot have", record.LogPath(log), r.Features.Version)
	case n > 1 && r.MergeOf(record.ContributorLog(key, n-1)) == nil:
		return Refuse(L34, "the log %s begins only after %s is merged", log, record.ContributorLog(key, n-1))
	}
	return nil
}

// contributorLog checks a contributor's log as a whole (L34).
func contributorLog(logs *record.Logs, main *record.Record, log *record.Log) *Violation {
	if logs.Base(log) >= 0 {
		main = logs.Before(log.Name)
	}
	if v := mayOpenLog(main, log.Name); v != nil {
		return v
	}
	if _, n := record.ContributorOf(log.Name); n == 1 && len(log.Events) == 0 {
		return Refuse(L34, "%s is empty, and a contributor's first log opens with their registration", record.LogPath(log.Name))
	}
	return nil
}
