package export

import (
	"cmp"
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/report"
	"claimset/git-claimset/rules"
)

// Suffix follows a paper's name in the name of its file.
const Suffix = ".claimset.json"

// Stem returns the paper's name, given the name of its claimset file.
func Stem(file string) string {
	for _, suffix := range []string{".json", ".draft", ".claimset", ".draft"} {
		file = strings.TrimSuffix(file, suffix)
	}
	return file
}

// papers returns the papers that are not withheld, sorted by name.
func papers(r *record.Record) []*event.Paper {
	var all []*event.Paper
	for _, e := range r.Current(event.TypePaper) {
		if paper := event.As[event.Paper](e); paper != nil {
			all = append(all, paper)
		}
	}
	slices.SortFunc(all, func(a, b *event.Paper) int { return cmp.Compare(a.Name, b.Name) })
	return all
}

// choosePaper decides which paper is exported, and to which file.
func (b *builder) choosePaper() error {
	name, all, names := b.options.Paper, papers(b.record), PaperNames(b.record)
	for _, paper := range all {
		if paper.Name == name || name == "" && len(all) == 1 {
			b.paper, name = paper, paper.Name
		}
	}
	switch {
	case b.paper != nil:
	case len(all) > 0 && name == "":
		return rules.Refuse(Rule, "the study has several papers: %s", event.Join(names, ", ")).Try("add --paper NAME")
	case len(all) > 0:
		return rules.Refuse(Rule, "the study has no paper %s, only %s", name, event.Join(names, ", ")).Try("git claimset paper NAME --questions Q… records another")
	case name != "" && !event.ValidName(name):
		return rules.Refuse(Rule, "%q cannot name a paper: use %s", name, event.NameRule)
	}
	b.File = cmp.Or(b.options.File, FileOf(b.record, name))
	return nil
}

// FileOf returns the usual name of a paper's draft. The paper "" is the whole study.
func FileOf(r *record.Record, paper string) string {
	if name := cmp.Or(paper, r.Study()); event.ValidName(name) {
		return name + Suffix
	}
	return "claimset.draft.json"
}

// PaperNames returns the names of a study's papers, or only "" if it declares none.
func PaperNames(r *record.Record) (names []string) {
	for _, paper := range papers(r) {
		names = append(names, paper.Name)
	}
	if names == nil {
		return []string{""}
	}
	return names
}

// roots returns the first version of each of ids, without duplicates.
func roots(r *record.Record, ids []event.ID) []event.ID {
	var first []event.ID
	for _, id := range ids {
		first = appendNew(first, r.Root(id))
	}
	return first
}

// hypotheses returns the hypotheses under the paper's questions. A withheld
// hypothesis has no known question, so it is included only if the paper has all of them.
func (b *builder) hypotheses() []*event.Event {
	r := b.record
	all := r.Current(event.TypeHypothesis)
	if b.paper == nil || len(roots(r, b.paper.Questions)) == len(r.Current(event.TypeQuestion)) {
		return all
	}
	return slices.DeleteFunc(all, func(e *event.Event) bool {
		h := event.As[event.Hypothesis](e)
		return h == nil || !slices.Contains(roots(r, b.paper.Questions), r.Root(h.Question))
	})
}

func (b *builder) describePaper(labRecord string) {
	r := b.record
	runs := report.CountRuns(r)
	whole := b.count(len(r.Current(event.TypeQuestion)), r.Current(event.TypeHypothesis))
	p := Paper{
		Title: r.Init().WorkingTitle, Autonomy: "unknown", ContributionRecord: "complete", Origin: "native", Study: r.Study(),
		Exploration: Exploration{LabRecord: labRecord, Counts: whole, Runs: RunCounts{
			Total: len(r.All(event.TypeRun)), Confirmatory: runs.Confirmatory, Exploratory: runs.Exploratory + runs.Withheld, Failed: runs.Failed,
		}},
	}
	if slices.ContainsFunc(r.Current(event.TypeActor), (*event.Event).Withheld) {
		p.ContributionRecord = "partial"
	}
	if b.paper != nil {
		covers := &Covers{Questions: roots(r, b.paper.Questions), Lab: whole}
		for _, other := range papers(r) {
			if other != b.paper {
				covers.OtherPapers = append(covers.OtherPapers, OtherPaper{other.Name, roots(r, other.Questions)})
			}
		}
		p.Title = cmp.Or(b.paper.Title, p.Title)
		p.Exploration.Counts, p.Exploration.Covers = b.count(len(covers.Questions), b.hypotheses()), covers
	}
	p.Exploration.NotClaimed, p.Ext = b.listNotClaimed(), b.describeReview()
	b.Draft.SchemaVersion, b.Draft.Paper = b.features.version, p
}

func (b *builder) count(questions int, hypotheses []*event.Event) Counts {
	n := Counts{Questions: questions}
	for _, e := range hypotheses {
		standing, _ := b.record.Standing(e.ID)
		n.Hypotheses.add(standing)
		if h := event.As[event.Hypothesis](e); h != nil && h.Origin == event.FromExploration {
			n.Hypotheses.FromExploration++
		}
		for _, v := range verdictsOn(b.record, e) {
			n.Tests.add(v.outcome)
		}
	}
	return n
}

func (n *OutcomeCounts) add(s event.Standing) {
	switch n.Total++; s {
	case event.Supported:
		n.Supported++
	case event.NotSupported:
		n.NotSupported++
	case event.Inconclusive:
		n.Inconclusive++
	}
}

func (n *HypothesisCounts) add(s event.Standing) {
	switch n.OutcomeCounts.add(s); {
	case s == event.Revised:
		n.Revised++
	case s == event.Abandoned:
		n.Abandoned++
	case s.IsOpen():
		n.Open++
	}
}
