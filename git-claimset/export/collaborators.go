package export

import (
	"slices"

	"claimset/git-claimset/event"
)

// noteCollaborators lists the facts about outside contributors, and about an
// earlier record that this one continues, that the draft has no fields for.
func (b *builder) noteCollaborators() {
	if earlier := b.record.Init().Continues; earlier != nil {
		b.todo("artefacts", "the record continues %s; cite that record, of which nothing is exported", earlier)
	}
	var keys []string
	for _, e := range b.record.Current(event.TypeActor) {
		if key := b.record.ContributorOf(e.ID); key != "" && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
		id, exported := b.idOf(e.ID)
		if actor := event.As[event.Actor](e); exported && actor != nil && actor.GitHub != "" && actor.ORCID == "" {
			b.todo("contributors."+id+".orcid", "ask for an ORCID iD: the record has only the GitHub account %s", actor.GitHub)
		}
	}
	if len(keys) > 0 {
		b.todo("contributors", "lab IDs that begin with a contributor's key (%s) are valid only from claimset v0.44", event.Join(keys, ", "))
	}
}
