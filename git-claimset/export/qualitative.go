package export

import (
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/qualitative"
	"claimset/git-claimset/record"
)

// A qualitativeBlock is the qualitative extension's block on a definition or a claim.
type qualitativeBlock struct {
	Code      *qualitative.Code            `json:"code,omitempty"`
	Counts    canon.Map[qualitative.Count] `json:"counts,omitempty"`
	TestFlags []record.Flag                `json:"test_flags,omitempty"`
}

// An excerpt is the value of a result that quotes a source.
type excerpt struct {
	Text    string  `json:"text"`
	Locator locator `json:"locator"`
}

type locator struct {
	Artefact string   `json:"artefact"`
	Start    int      `json:"start"`
	End      int      `json:"end"`
	LabEvent event.ID `json:"lab_event"`
}

// addCounts gives a verdict's claim the counts of its plan and the extension's flags.
func (b *builder) addCounts(c *Claim, o outcome) {
	block := qualitativeBlock{TestFlags: qualitative.Flags(o.test)}
	for _, count := range qualitative.Counts(o.test.Plan) {
		if _, stated := c.Test.Quantities.Lookup(count.Key); !stated {
			continue
		}
		for i, code := range count.Value.Codes {
			count.Value.Codes[i] = event.ID(b.term(c.where("ext"), "1", code))
		}
		block.Counts = append(block.Counts, count)
	}
	if len(block.Counts)+len(block.TestFlags) > 0 {
		c.Ext.Set(qualitative.Name, canon.Marshal(block))
		c.Ext = b.declareExtensions(c.Ext)
	}
}

// addCodings makes evidence qualitative if any of its runs read codings, and
// adds the codings that the last of those runs read.
func (b *builder) addCodings(c *Claim, e *Evidence, runs []*event.Event) {
	readers := slices.DeleteFunc(slices.Clone(runs), func(run *event.Event) bool { return !qualitative.ReadCodings(run) })
	if len(readers) == 0 {
		return
	}
	r := b.record
	var sources, coders []event.ID
	var passes []string
	for _, in := range qualitative.InForce(record.Of(r.Events()[:r.Position(readers[len(readers)-1].ID)])) {
		coding := event.As[qualitative.Coding](in)
		sources, coders = appendNew(sources, r.Root(coding.Source)), appendNew(coders, r.Root(in.By))
		if !coding.Pass.IsNull() {
			passes = appendNew(passes, coding.Pass.String())
		}
		artefact, shown := b.idOf(coding.Source)
		if !shown {
			continue
		}
		e.Artefacts = appendNew(e.Artefacts, artefact)
		if q := coding.Quote; q != nil && len(coding.Codes) > 0 {
			e.Results = append(e.Results, Result{ID: nextID("R", e.Results), Observation: event.Observation{
				Named: event.Named{Variable: b.term("evidence."+e.ID, "66", coding.Codes[0])},
				Value: canon.Marshal(excerpt{q.Exact, locator{artefact, q.Start, q.End, in.ID}}),
			}})
		}
	}
	e.Profile, e.Design = "qual", ""
	e.AnalyticApproach, e.DataSources, e.Cases = "content_analysis", []string{"document"}, new(len(sources))
	if len(coders) == 1 && len(passes) <= 1 {
		b.addLimitation(c, "measurement", "One coder coded the sources in a single pass, so agreement between codings was not assessed.")
	}
}
