package rules

import (
	"cmp"
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// signature checks that nobody speaks for an actor who has a key, except with that key.
func (c *Case) signature() {
	e, main := c.Event, cmp.Or(c.Main, c.Record)
	if change, ok := record.KeyChangeIn(e); ok {
		c.keyChange(change)
	} else if len(main.Bindings()) == 0 {
		return
	}
	author := record.Author(e)
	switch keys := main.SigningKeys(e); {
	case len(keys) == 0:
	case e.Signature == "" && c.CanSign != nil:
		if !c.CanSign(keys) {
			c.Break(Signature, "what %s writes must be signed with the key %s, which is not available here", author, keys[0].Fingerprint()).
				Try("if you are %s, load it with ssh-add or say where it is with git claimset key add FILE; otherwise write as yourself", author)
		}
	default:
		if _, err := main.SignedWith(e); err != nil {
			c.Break(Signature, "what %s writes must be signed with their key, and %v", author, err)
		}
	}
	if person := record.RelayedFor(e); person != "" && len(main.KeysFor(person, e)) > 0 {
		c.Break(Signature, "%s has a key, so nothing is relayed for them: their word must be signed", person).
			Try("ask them to record it themselves; git claimset inbox gives them the command")
	}
	c.correctionOfSigned(main)
}

// correctionOfSigned keeps others from correcting what only its owner can say: who
// they are, and what they approved or checked.
func (c *Case) correctionOfSigned(main *record.Record) {
	e, old := c.Event, c.Record.Get(c.Event.Supersedes)
	if old == nil {
		return
	}
	if _, ok := record.KeyChangeIn(old); ok {
		c.Break(Signature, "%s records a key, and is never corrected", old.ID).Try("git claimset key add, or git claimset key remove")
		return
	}
	var owner event.ID
	switch {
	case old.Type == event.TypeActor:
		owner = old.ID
	case old.Type == event.TypeApproval || old.Type == event.TypeCheck || record.RejectedIn(old) != "":
		owner = record.Speaker(old)
	}
	if owner != "" && len(main.KeysFor(owner, e)) > 0 && !c.Record.Same(owner, record.Author(e)) {
		c.Break(Signature, "%s has a key, so only they can correct %s", owner, old.ID).Try("ask them to, or say what is wrong in a note")
	}
}

func (c *Case) keyChange(change record.KeyChange) {
	r, e := c.Record, c.Event
	switch bound := slices.Contains(r.KeysOf(e.By), change.Key); {
	case r.Log != "" || e.Origin != nil:
		c.Break(Signature, "keys are changed only in the main log").Try("change them after git claimset merge")
	case e.Supersedes != "":
		c.Break(Signature, "a change of keys corrects no event").Try("leave out --supersedes")
	case bound && !change.Remove:
		c.Break(Signature, "the key %s is already bound to %s", change.Key.Fingerprint(), e.By).Try("git claimset key list")
	case !bound && change.Remove:
		c.Break(Signature, "the key %s is not bound to %s", change.Key.Fingerprint(), e.By).Try("git claimset key list")
	}
}

// KeyChange checks that the writer of e, a new event that may change their keys, has
// nothing in their name in an open log. Those events are judged by the keys that are
// bound when they are merged, so the change could leave the log impossible to merge.
func KeyChange(logs *record.Logs, main *record.Record, e *event.Event) *Violation {
	if _, ok := record.KeyChangeIn(e); !ok {
		return nil
	}
	for _, log := range logs.Unmerged() {
		for _, open := range log.Events {
			if main.Same(open.By, e.By) || main.Same(record.RelayedFor(open), e.By) {
				return Refuse(Signature, "%s is in the name of %s, and its log is not merged yet", open.ID, e.By).
					Try("git claimset merge %s, and then change the keys", log.Name)
			}
		}
	}
	return nil
}
