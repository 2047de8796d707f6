package export

import (
	"cmp"
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/literature"
	"claimset/git-claimset/record"
	"claimset/git-claimset/source"
)

// The blocks of the review extension, which records a literature review.
type (
	reviewOnPaper struct {
		Protocol *reviewProtocol `json:"protocol,omitempty"`
		Searches []reviewSearch  `json:"searches,omitempty"`
		Flow     *reviewFlow     `json:"flow,omitempty"`
		Flags    []record.Flag   `json:"flags,omitempty"`
	}
	reviewProtocol struct {
		Question  string   `json:"question,omitempty"`
		Sources   []string `json:"sources"`
		Include   []string `json:"include"`
		Exclude   []string `json:"exclude,omitempty"`
		Period    string   `json:"period,omitempty"`
		Guideline string   `json:"guideline,omitempty"`
		LabEvent  event.ID `json:"lab_event"`
	}
	reviewSearch struct {
		Source   string   `json:"source"`
		Query    string   `json:"query"`
		Date     string   `json:"date"`
		Results  int      `json:"results"`
		LabEvent event.ID `json:"lab_event"`
	}
	// reviewFlow counts the works at each stage, as a PRISMA diagram does.
	reviewFlow struct {
		Identified        *int           `json:"identified,omitempty"`
		Screened          int            `json:"screened,omitempty"`
		ExcludedScreening int            `json:"excluded_screening,omitempty"`
		Assessed          int            `json:"assessed,omitempty"`
		ExcludedFullText  canon.Map[int] `json:"excluded_full_text,omitempty"`
		Included          int            `json:"included"`
		OtherSources      int            `json:"other_sources,omitempty"`
	}
	reviewOnReference struct {
		Read      string   `json:"read,omitempty"`
		Version   string   `json:"version,omitempty"`
		CheckedOn string   `json:"checked_on"`
		Artefact  string   `json:"artefact,omitempty"`
		LabEvent  event.ID `json:"lab_event"`
	}
	reviewOnClaim struct {
		Extracts []reviewExtract `json:"extracts"`
	}
	reviewExtract struct {
		Reference string `json:"reference"`
		Locator   string `json:"locator,omitempty"`
		Kind      string `json:"kind"`
		Text      string `json:"text,omitempty"`
		*source.Quote
		Artefact string   `json:"artefact,omitempty"`
		LabEvent event.ID `json:"lab_event"`
	}
)

// A screenedWork is a publication with the screening that stands at each stage.
type screenedWork struct {
	literature.Work
	titleAbstract, fullText *event.Event
	reference               string // its ID in the draft, if it is included
}

// screenings returns the screenings that stand, the earlier stage first.
func (w *screenedWork) screenings() (all []*literature.Screening) {
	for _, e := range []*event.Event{w.titleAbstract, w.fullText} {
		if e != nil {
			all = append(all, event.As[literature.Screening](e))
		}
	}
	return all
}

func excludes(s *literature.Screening) bool { return s.Decision == "exclude" }

// work returns the entry of a publication among those screened, or nil.
func (b *builder) work(w literature.Work) *screenedWork {
	if i := slices.IndexFunc(b.works, func(known *screenedWork) bool { return known.Is(w) }); i >= 0 {
		return b.works[i]
	}
	return nil
}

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
	for _, e := range b.record.All(literature.TypeScreening) {
		s := event.As[literature.Screening](e)
		if s == nil || b.record.Latest(e.ID) != e {
			continue
		}
		if b.work(s.Work) == nil {
			b.works = append(b.works, &screenedWork{Work: s.Work})
		}
		if w := b.work(s.Work); s.Stage == "full_text" {
			w.fullText = e
		} else {
			w.titleAbstract = e
		}
	}
	for _, w := range b.works {
		if slices.ContainsFunc(w.screenings(), excludes) {
			continue
		}
		e := cmp.Or(w.fullText, w.titleAbstract)
		s := event.As[literature.Screening](e)
		artefact, _ := b.idOf(s.Source)
		w.reference = nextID("B", b.Draft.References)
		b.mapID(e, w.reference)
		b.Draft.References = append(b.Draft.References, Reference{
			ID: w.reference, Target: w.Target, IDType: w.IDType,
			Ext: canon.Marshal(b.reviewBlock(reviewOnReference{s.Read, s.Version, e.At.Date(), artefact, e.ID})),
		})
	}
}

var advises = pattern(`(?i)\b(should|must|use|avoid|prefer|recommend)\b`)

// addExtracts cites what the included works say about a claim's hypothesis.
func (b *builder) addExtracts(c *Claim) {
	var block reviewOnClaim
	for _, e := range b.record.Current(literature.TypeExtract) {
		x := event.As[literature.Extract](e)
		if x == nil || b.work(x.Work) == nil {
			continue
		}
		reference := b.work(x.Work).reference
		if _, bears := b.record.Among(x.For, c.Hypothesis.LabEvent); !bears || reference == "" {
			continue
		}
		extract := reviewExtract{Reference: reference, Locator: x.Locator, Kind: "summary", Text: x.Text, Quote: x.Quote, LabEvent: e.ID}
		if extract.Artefact, _ = b.idOf(x.Source); advises().MatchString(string(c.Statement)) {
			extract.Kind = "recommendation"
		}
		block.Extracts = append(block.Extracts, extract)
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
	r := b.record
	block := reviewOnPaper{Flags: literature.Flags(r)}
	for _, e := range r.Current(literature.TypeProtocol) {
		if p := event.As[literature.Protocol](e); p != nil {
			question := cmp.Or(record.Body[event.Question](r, p.Question), new(event.Question))
			block.Protocol = &reviewProtocol{question.Text, p.Sources, p.Include, p.Exclude, p.Period, p.Guideline, e.ID}
		}
	}
	identified := 0
	for _, e := range r.Current(literature.TypeSearch) {
		if s := event.As[literature.Search](e); s != nil {
			block.Searches = append(block.Searches, reviewSearch{s.Source, s.Query, cmp.Or(s.At, e.At).Date(), s.Results, e.ID})
			identified += s.Results
		}
	}
	if len(b.works) > 0 {
		if block.Flow = countWorks(b.works); len(block.Searches) > 0 {
			block.Flow.Identified = &identified
		}
	}
	for _, e := range r.Current(literature.TypeExtract) {
		if _, exported := b.idOf(e.ID); !exported && !e.Withheld() {
			b.tell("claims", "the extract %s is on no claim: %s", e.ID, e.Body().Gist())
		}
	}
	return b.reviewBlock(block)
}

func countWorks(works []*screenedWork) *reviewFlow {
	flow := new(reviewFlow)
	for _, w := range works {
		if s := event.As[literature.Screening](w.titleAbstract); s != nil {
			if flow.Screened++; excludes(s) {
				flow.ExcludedScreening++
			}
		}
		if s := event.As[literature.Screening](w.fullText); s != nil {
			if flow.Assessed++; excludes(s) {
				flow.ExcludedFullText.Set(s.Reason, flow.ExcludedFullText.Get(s.Reason)+1)
			}
		}
		if w.reference == "" {
			continue
		}
		if flow.Included++; !slices.ContainsFunc(w.screenings(), func(s *literature.Screening) bool { return len(s.Searches) > 0 }) {
			flow.OtherSources++
		}
	}
	return flow
}
