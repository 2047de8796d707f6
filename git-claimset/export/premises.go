package export

import (
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// A warrant is the reasoning that leads from premises to a claim.
type warrant struct {
	ID        string   `json:"id"`
	Reasoning string   `json:"reasoning"`
	Text      string   `json:"text"`
	Premises  []string `json:"premises"`
}

// premises returns the hypotheses that an outcome is said to follow from.
func (o outcome) premises() []event.ID {
	return slices.DeleteFunc(slices.Clone(o.cited), func(id event.ID) bool { return id.Type() != event.TypeHypothesis })
}

// addPremises links a claim to those that it follows from. It is called once all
// claims have their IDs. A claim with no runs behind it is supported by the argument.
func (b *builder) addPremises(c *Claim, o outcome) {
	var unlinked []event.ID
	for _, premise := range o.premises() {
		if claim := b.claimOf(premise, ""); claim != "" && claim != c.ID && b.features.estimates {
			c.DependsOn = appendNew(c.DependsOn, claim)
		} else {
			unlinked = append(unlinked, premise)
		}
	}
	if len(unlinked) > 0 {
		b.tell(c.where("depends_on"), "it follows from the premises %s: name their claims here, and give the argument as support", event.Join(unlinked, ", "))
	}
	if status := record.Body[event.Status](b.record, o.status); status != nil && len(c.DependsOn) > 0 && len(b.record.RunsBehind(o.cited)) == 0 {
		w := warrant{ID: nextID("W", b.Draft.Warrants), Reasoning: "deductive", Premises: c.DependsOn}
		w.Text = b.rewriteMarks("warrants."+w.ID+".text", status.Rationale)
		b.Draft.Warrants = append(b.Draft.Warrants, canon.Marshal(w))
		c.Support = append(c.Support, Support{Kind: "argument", Warrant: w.ID})
	}
}

// markSyntheses gives the novelty synthesis to each claim that a cited work
// supports, and to each that only follows from such claims.
func (b *builder) markSyntheses() {
	const synthesis = "synthesis"
	marked := map[string]bool{}
	for changed := b.features.synthesis; changed; {
		changed = false
		for i := range b.Draft.Claims {
			c := &b.Draft.Claims[i]
			cited := slices.ContainsFunc(c.Support, func(s Support) bool { return s.Reference != "" })
			follows := len(c.DependsOn) > 0 && !slices.ContainsFunc(c.DependsOn, func(id string) bool { return !marked[id] }) &&
				!slices.ContainsFunc(c.Support, func(s Support) bool { return s.Evidence != "" })
			if marked[c.ID] || !cited && !follows {
				continue
			}
			if c.Novelty, marked[c.ID], changed = synthesis, true, true; !cited {
				b.todo(c.where("novelty"), "it is called a synthesis because all its premises are: confirm that")
			}
		}
	}
}
