// Package litreview turns the events of a literature review into the blocks that
// the review extension adds to a claimset.
package litreview

import (
	"cmp"
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/literature"
	"claimset/git-claimset/memo"
	"claimset/git-claimset/record"
)

// A Work is a publication with the screening that stands at each stage.
type Work struct {
	literature.Work
	// Reference is its ID in the claimset, once the caller has given it one.
	Reference string

	titleAbstract, fullText *event.Event
}

// screenings returns the screenings that stand, the earlier stage first.
func (w *Work) screenings() (all []*literature.Screening) {
	for _, e := range []*event.Event{w.titleAbstract, w.fullText} {
		if e != nil {
			all = append(all, event.As[literature.Screening](e))
		}
	}
	return all
}

func excludes(s *literature.Screening) bool { return s.Decision == "exclude" }

// Included reports whether no screening that stands excludes the work.
func (w *Work) Included() bool { return !slices.ContainsFunc(w.screenings(), excludes) }

// LastScreening returns the screening of the latest stage that the work reached.
func (w *Work) LastScreening() *event.Event { return cmp.Or(w.fullText, w.titleAbstract) }

// Block returns the block of the work's reference. The function gives the
// artefact that a captured source became, or "".
func (w *Work) Block(artefactOf func(event.ID) string) OnReference {
	e := w.LastScreening()
	s := event.As[literature.Screening](e)
	return OnReference{s.Read, s.Version, e.At.Date(), artefactOf(s.Source), e.ID}
}

// Works are the publications that a review screened.
type Works []*Work

// Screened returns the works of a record, in the order of their screenings.
func Screened(r *record.Record) (works Works) {
	for _, e := range r.All(literature.TypeScreening) {
		s := event.As[literature.Screening](e)
		if s == nil || r.Latest(e.ID) != e {
			continue
		}
		w := works.Find(s.Work)
		if w == nil {
			w = &Work{Work: s.Work}
			works = append(works, w)
		}
		if s.Stage == "full_text" {
			w.fullText = e
		} else {
			w.titleAbstract = e
		}
	}
	return works
}

// Find returns the entry of a publication, or nil.
func (works Works) Find(w literature.Work) *Work {
	if i := slices.IndexFunc(works, func(known *Work) bool { return known.Is(w) }); i >= 0 {
		return works[i]
	}
	return nil
}

var advises = memo.Regexp(`(?i)\b(should|must|use|avoid|prefer|recommend)\b`)

// KindOfExtract returns the kind of the extracts on a claim with this statement.
func KindOfExtract(statement string) string {
	if advises().MatchString(statement) {
		return "recommendation"
	}
	return "summary"
}

// Describe returns the paper's block, with the protocol, the searches and the counts.
func Describe(r *record.Record, works Works) OnPaper {
	block := OnPaper{Flags: literature.Flags(r)}
	for _, e := range r.Current(literature.TypeProtocol) {
		if p := event.As[literature.Protocol](e); p != nil {
			question := cmp.Or(record.Body[event.Question](r, p.Question), new(event.Question))
			block.Protocol = &Protocol{question.Text, p.Sources, p.Include, p.Exclude, p.Period, p.Guideline, e.ID}
		}
	}
	identified := 0
	for _, e := range r.Current(literature.TypeSearch) {
		if s := event.As[literature.Search](e); s != nil {
			block.Searches = append(block.Searches, Search{s.Source, s.Query, cmp.Or(s.At, e.At).Date(), s.Results, e.ID})
			identified += s.Results
		}
	}
	if len(works) > 0 {
		if block.Flow = works.flow(); len(block.Searches) > 0 {
			block.Flow.Identified = &identified
		}
	}
	return block
}

func (works Works) flow() *Flow {
	flow := new(Flow)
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
		if !w.Included() {
			continue
		}
		if flow.Included++; !slices.ContainsFunc(w.screenings(), func(s *literature.Screening) bool { return len(s.Searches) > 0 }) {
			flow.OtherSources++
		}
	}
	return flow
}
