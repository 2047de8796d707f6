package export

import (
	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/litreview"
	"claimset/git-claimset/literature"
)

func (b *builder) exportsReview() bool {
	return b.features.estimates && b.record.Declared(literature.Name)
}

func (b *builder) reviewBlock(block any) canon.Object {
	return b.declareExtensions(canon.Object{{Key: literature.Name, Value: canon.Marshal(block)}})
}

// addIncludedWorks adds a reference for each work that the review included.
func (b *builder) addIncludedWorks() {
	if !b.exportsReview() {
		return
	}
	b.works = litreview.Screened(b.record)
	for _, w := range b.works {
		if !w.Included() {
			continue
		}
		w.Reference = nextID("B", b.Draft.References)
		b.mapID(w.LastScreening(), w.Reference)
		b.Draft.References = append(b.Draft.References, Reference{
			ID: w.Reference, Target: w.Target, IDType: w.IDType,
			Ext: canon.Marshal(b.reviewBlock(w.Block(b.artefactOfSource))),
		})
	}
}

func (b *builder) artefactOfSource(source event.ID) string {
	id, _ := b.idOf(source)
	return id
}

// addExtracts cites what the included works say about a claim's hypothesis.
func (b *builder) addExtracts(c *Claim) {
	var block litreview.OnClaim
	for _, e := range b.record.Current(literature.TypeExtract) {
		x := event.As[literature.Extract](e)
		if x == nil || b.works.Find(x.Work) == nil {
			continue
		}
		reference := b.works.Find(x.Work).Reference
		if _, bears := b.record.Among(x.For, c.Hypothesis.LabEvent); !bears || reference == "" {
			continue
		}
		block.Extracts = append(block.Extracts, litreview.Extract{
			Reference: reference, Locator: x.Locator, Kind: litreview.KindOfExtract(string(c.Statement)),
			Text: x.Text, Quote: x.Quote, Artefact: b.artefactOfSource(x.Source), LabEvent: e.ID,
		})
		c.Support = append(c.Support, Support{Kind: "cited", Reference: reference, Locator: x.Locator})
		b.mapID(e, c.ID)
	}
	if len(block.Extracts) > 0 {
		c.Ext = append(c.Ext, b.reviewBlock(block)...)
	}
}

// describeReview returns the paper's block, with the protocol, the searches and the counts.
func (b *builder) describeReview() canon.Object {
	if !b.exportsReview() {
		return nil
	}
	for _, e := range b.record.Current(literature.TypeExtract) {
		if _, exported := b.idOf(e.ID); !exported && !e.Withheld() {
			b.tell("claims", "the extract %s is on no claim: %s", e.ID, e.Body().Gist())
		}
	}
	return b.reviewBlock(litreview.Describe(b.record, b.works))
}
