package export

import (
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// noteCollaborators lists the facts about outside contributors, and about an
// earlier record that this one continues, that the draft has no fields for.
func (b *builder) noteCollaborators() {
	if earlier := b.record.Init().Continues; earlier != nil {
		b.tell("artefacts", "the record continues %s; cite that record, of which nothing is exported", earlier)
	}
	for _, e := range b.record.Current(event.TypeActor) {
		id, exported := b.idOf(e.ID)
		if actor := event.As[event.Actor](e); exported && actor != nil && actor.GitHub != "" && actor.ORCID == "" {
			b.todo("contributors."+id+".orcid", "ask for an ORCID iD: the record has only the GitHub account %s", actor.GitHub)
		}
	}
	if keys := contributorKeys(b.record); len(keys) > 0 && !b.features.notClaimed {
		b.todo("contributors", "lab IDs that begin with a contributor's key (%s) are valid only from claimset v0.44", event.Join(keys, ", "))
	}
}

// contributorKeys returns the key of each outside contributor.
func contributorKeys(r *record.Record) (keys []string) {
	for _, e := range r.Current(event.TypeActor) {
		if key := r.ContributorOf(e.ID); key != "" {
			keys = appendNew(keys, key)
		}
	}
	return keys
}
