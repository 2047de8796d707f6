package concern

import (
	"cmp"
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/qualitative"
	"claimset/git-claimset/record"
)

// recoded looks for codings that changed between a look at them and the test. To go on
// to new sources is the usual course of a study. To go back to those that were counted,
// or to the codebook, is to choose the outcome.
func (f *finder) recoded(t *test) {
	looks := f.looksAtCodings(t)
	for _, c := range t.claims() {
		var first *recoding
		for _, look := range looks {
			if r := f.recodingSince(look, c); r != nil && (first == nil || r.decisive && !first.decisive) {
				first = r
			}
		}
		if first != nil {
			f.addRecoding(c, first)
		}
	}
}

// A recoding is what became of the coded material between a look and a test.
type recoding struct {
	look     *run
	gave     event.Standing // the outcome at the look, or "" if it cannot be computed
	reworked []event.ID     // the changes to what had been coded by then
	decisive bool           // the outcome depends on those changes
}

// recodingSince returns nil if nothing that may matter has changed.
func (f *finder) recodingSince(look *run, c claim) *recoding {
	then, now := f.codingsAt(look), f.codingsFor(c.test)
	added, reworked := f.compareCodings(then, now)
	r, outcome := &recoding{look: look, reworked: reworked}, c.verdict().Result()
	if f.toCome(c.test) {
		outcome = event.Supported // assume that its writer hopes for that
	}
	if qualitative.OnlyCounts(c.Plan) {
		// Where a code is listed twice, the later entry counts.
		withNewSources := &qualitative.Snapshot{
			Codes: slices.Concat(now.Codes, then.Codes), Sources: slices.Concat(now.Sources, then.Sources), Codings: slices.Concat(then.Codings, added),
		}
		r.gave = c.outcomeOf(c.tallies(then))
		r.decisive = r.gave != "" && c.outcomeOf(c.tallies(withNewSources)) != outcome
	} else {
		r.gave = c.outcomeOf(decision.Bind(c.verdict().Rule.Quantities, look.results()))
		r.decisive = r.gave != ""
	}
	r.decisive = r.decisive && len(reworked) > 0
	if outcome == "" || r.gave == outcome || len(reworked) == 0 && (r.gave == "" || len(added) == 0) {
		return nil
	}
	return r
}

func (f *finder) addRecoding(c claim, r *recoding) {
	events, changes := slices.Concat(ids(r.look.localID()), r.reworked, event.IDs(c.Runs)), some(r.reworked, func(id event.ID) string { return string(id) })
	switch {
	case r.decisive:
		f.add(c.test, Serious, PlanChanged, events, "when %s looked at the codings, by the plan's rule they gave %s; what it had counted was then changed, in %s", r.look, r.gave, changes).
			about(c.hypothesis()).
			try("restore what was counted, or state a new hypothesis with --from-exploration --prompted-by %s, and test it on new sources", r.look.ID)
	case r.gave == "":
		f.add(c.test, Note, PlanChanged, events, "%s looked at the codings before the test, and they were then changed, in %s", r.look, changes).about(c.hypothesis())
	case len(c.runs) > 0:
		f.add(c.test, Note, PlanChanged, events, "when %s looked at the codings, by the plan's rule they gave %s; more sources were then coded, and the writer chose when to stop", r.look, r.gave).
			about(c.hypothesis())
	}
}

// compareCodings returns the codings of sources that had none before, and the events
// that changed the rest: corrections, and further codings of a source.
func (f *finder) compareCodings(then, now *qualitative.Snapshot) (added []qualitative.ListedCoding, reworked []event.ID) {
	r := f.Record
	before, after, coded := versionsIn(then), versionsIn(now), map[event.ID]bool{}
	for _, coding := range then.Codings {
		coded[r.Root(coding.Source)] = true
	}
	for _, coding := range now.Codings {
		if !coded[r.Root(coding.Source)] {
			added = append(added, coding)
		} else if coding.ID == coding.Root && !before[coding.ID] {
			reworked = append(reworked, coding.ID)
		}
	}
	for id := range before {
		if after[id] {
			continue
		}
		chain := event.IDs(r.Chain(id))
		if i := slices.Index(chain, id); 0 <= i && i+1 < len(chain) {
			reworked = append(reworked, chain[i+1])
		}
	}
	slices.SortFunc(reworked, func(a, b event.ID) int { return r.Position(a) - r.Position(b) })
	return added, reworked
}

// versionsIn returns the versions of the codes, sources and codings of a snapshot.
func versionsIn(s *qualitative.Snapshot) map[event.ID]bool {
	versions := map[event.ID]bool{}
	for _, code := range s.Codes {
		versions[code.Version] = true
	}
	for _, source := range s.Sources {
		versions[source.ID] = true
	}
	for _, coding := range s.Codings {
		versions[coding.ID] = true
	}
	return versions
}

// countedBefore finds a count that had shown the test's numbers before its rule was fixed.
func (f *finder) countedBefore(t *test) *run {
	if !qualitative.OnlyCounts(t.Plan) {
		return nil
	}
	for _, look := range slices.Backward(f.looksAtCodings(t)) {
		if version := f.planAt(look, t); look.from != f.here || version != nil && len(f.differences(version, t.Version)) == 0 {
			continue
		}
		then, now := f.codingsAt(look), f.codingsFor(t)
		if 2*len(then.Codings) > len(now.Codings) && slices.EqualFunc(t.tallies(then), t.tallies(now), func(a, b decision.Binding) bool { return a.Value == b.Value }) {
			f.add(t, Serious, AnswerKnown, append(ids(look.ID), event.IDs(t.Runs)...), "%s had counted the codes of this test before its rule was fixed, and the counts have not changed since", look).
				try("a test needs sources that no earlier count had")
			return look
		}
	}
	return nil
}

// sameSourceTwice notes coded sources that are copies of one file. Two people may have
// written the same words.
func (f *finder) sameSourceTwice(t *test) {
	if !f.readsCodings(t) {
		return
	}
	first := map[canon.Hash]event.ID{}
	var events []event.ID
	var copies []string
	for _, listed := range f.codingsFor(t).Sources {
		source := event.As[event.Source](f.Record.Get(listed.ID))
		if source == nil || len(source.Files) == 0 {
			continue
		}
		hash := source.Files[0].Hash
		if first[hash] = cmp.Or(first[hash], listed.ID); first[hash] != listed.ID {
			events, copies = append(events, first[hash], listed.ID), append(copies, string(listed.ID+" is a copy of "+first[hash]))
		}
	}
	if len(copies) > 0 {
		f.add(t, Note, FewerUnits, events, "coded sources with the same content count separately: %s", some(copies, itself))
	}
}

// readsCodings reports whether the study has codings, and a test was given them or will count them.
func (f *finder) readsCodings(t *test) bool {
	if len(f.Record.All(qualitative.TypeCoding)) == 0 {
		return false
	}
	if len(t.runs) == 0 {
		return len(t.Runs) == 0 && qualitative.OnlyCounts(t.Plan)
	}
	return t.runs[0].body.IsCounter() || qualitative.ReadCodings(t.runs[0].Event)
}

// looksAtCodings returns the study's runs before a test that counted its codes, or that
// were given the codings and reported a variable of its plan.
func (f *finder) looksAtCodings(t *test) (looks []*run) {
	if !f.readsCodings(t) {
		return nil
	}
	planned := codesOf(qualitative.Counts(t.Plan))
	related := func(code event.ID) bool {
		return len(planned) == 0 || slices.ContainsFunc(planned, func(other event.ID) bool { return f.isUnder(code, other) || f.isUnder(other, code) })
	}
	for _, r := range f.runs {
		if r.from.study != "" || f.testOfRun[r] == t || !t.follows(r) || !qualitative.ReadCodings(r.Event) || !r.revealed() || f.excused(r, t) {
			continue
		}
		if slices.ContainsFunc(r.countedCodes(), related) || !r.body.IsCounter() && r.reportsVariableOf(t.Plan) {
			looks = append(looks, r)
		}
	}
	return looks
}

// countedCodes returns the codes that the run's command gives to the counter.
func (r *run) countedCodes() []event.ID {
	var counts canon.Map[qualitative.Count]
	command := r.body.Command
	if i := slices.Index(command, "--counts"); i < 0 || i+1 == len(command) || canon.Read([]byte(command[i+1]), &counts) != nil {
		return nil
	}
	return codesOf(counts)
}

func codesOf(counts canon.Map[qualitative.Count]) (codes []event.ID) {
	for _, count := range counts {
		codes = append(codes, count.Value.Codes...)
	}
	return codes
}

// isUnder reports whether a code is theme, or has ever been narrower than it.
func (f *finder) isUnder(code, theme event.ID) bool {
	r := f.Record
	reached := ids(r.Root(code))
	for i := 0; i < len(reached); i++ {
		for _, version := range r.Chain(reached[i]) {
			for _, broader := range cmp.Or(event.As[event.Term](version), new(event.Term)).Broader {
				if root := r.Root(broader); !slices.Contains(reached, root) {
					reached = append(reached, root)
				}
			}
		}
	}
	return slices.Contains(reached, r.Root(theme))
}

// codingsFor returns the coded material that a test read, or would read now.
func (f *finder) codingsFor(t *test) *qualitative.Snapshot {
	if len(t.runs) == 0 {
		return f.codingsNow()
	}
	return f.codingsAt(t.runs[0])
}

// codingsAt returns the coded material as it was when a run was recorded.
func (f *finder) codingsAt(r *run) *qualitative.Snapshot {
	if f.snapshots[r] == nil {
		material := record.New(0)
		for _, e := range r.from.Events()[:r.position] {
			if e.Type == event.TypeTerm || e.Type == event.TypeSource || e.Type == qualitative.TypeCoding {
				material.Add(e)
			}
		}
		f.snapshots[r] = qualitative.Take(material)
	}
	return f.snapshots[r]
}

// tallies gives each quantity of a plan of counts its value in a snapshot.
func (t *test) tallies(s *qualitative.Snapshot) (bindings []decision.Binding) {
	for _, count := range qualitative.Counts(t.Plan) {
		for i, code := range count.Value.Codes {
			count.Value.Codes[i] = t.from.Root(code)
		}
		value := canon.Int(s.Tally(count.Value).Value)
		for _, q := range t.Plan.Quantities() {
			if decision.Variable(q.Key, q.Value) == qualitative.Variable(count.Key) {
				bindings = append(bindings, decision.Binding{Name: q.Key, Value: value})
			}
		}
	}
	return bindings
}

// outcomeOf returns what the claim's rule makes of some values, or "" if it cannot tell.
func (c claim) outcomeOf(values []decision.Binding) event.Standing {
	if rule := c.verdict().Rule; rule.Computed() {
		if outcome, problems := rule.Decide(values); len(problems) == 0 {
			return outcome
		}
	}
	return ""
}
