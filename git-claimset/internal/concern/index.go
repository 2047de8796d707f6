package concern

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/qualitative"
	"claimset/git-claimset/record"
)

// An index lets each check find its events without reading the whole record.
type index struct {
	here    *source
	tests   []*test // of the record being checked
	runs    []*run  // of every source
	imports []*run
	// elsewhere holds the runs of the other sources.
	elsewhere []*run
	// withheld holds the withheld plans of the record being checked.
	withheld []event.ID

	testOfRun map[*run]*test
	runByID   map[event.ID]*run     // of the record being checked
	byClaim   map[claimKey][]claim  // of every source
	byCommand map[string][]*run     // of every source, by commandKey
	byShape   map[string][]*run     // confirmatory runs; see withoutNumbers
	byData    map[canon.Hash][]*run // by each declared file
	byPlan    map[event.ID][]*run   // exploratory runs, by the first ID of their plan
	// byContrast holds the exploratory runs of every source; see contrastKey.
	byContrast map[string][]*run
	// named holds the last element of each path that a confirmatory run may name.
	named map[string]bool
	// rejected holds the rejected plans of the record being checked, by what they measure.
	rejected map[claimKey][]*test
	// unrun holds the plans of other studies that have not been run.
	unrun map[claimKey][]claim
	// byTarget holds every version of the approvals, checks, deviations, decisions
	// and statuses, by the first ID of the event that they are about.
	byTarget    map[event.ID][]*event.Event
	retractions map[event.ID]record.Retraction
	approvalsOf map[event.ID][]record.Approval // by the first ID of their target
	receipts    []record.Receipt               // in the order of their heads
	// correctedTerms holds the terms that have been corrected, by their earlier names.
	correctedTerms map[string][]event.ID

	// These are filled when first needed.
	sightings   map[float64][]sighting
	byCell      map[string][]*run              // see exploredCell
	codeChanges map[[2]string]bool             // whether the code differs between two commits
	others      map[claim][]claim              // see otherTests
	failures    map[claimKey][]claim           // see failuresOf
	choices     map[*test]bool                 // see hadChoice
	shaped      map[*test]*Concern             // see shapedByLook
	snapshots   map[*run]*qualitative.Snapshot // see codingsAt
	codingsNow  func() *qualitative.Snapshot
}

func newIndex(s Study) *index {
	x := &index{
		here: &source{Record: s.Record}, testOfRun: map[*run]*test{}, runByID: map[event.ID]*run{},
		byClaim: map[claimKey][]claim{}, byCommand: map[string][]*run{}, byData: map[canon.Hash][]*run{},
		byPlan: map[event.ID][]*run{}, byTarget: map[event.ID][]*event.Event{}, codeChanges: map[[2]string]bool{},
		byShape: map[string][]*run{}, choices: map[*test]bool{}, byContrast: map[string][]*run{}, unrun: map[claimKey][]claim{},
		retractions: s.Record.Retractions(), correctedTerms: map[string][]event.ID{}, others: map[claim][]claim{},
		snapshots: map[*run]*qualitative.Snapshot{}, rejected: map[claimKey][]*test{}, named: map[string]bool{}, shaped: map[*test]*Concern{},
	}
	x.codingsNow = sync.OnceValue(func() *qualitative.Snapshot { return qualitative.Take(s.Record) })
	x.indexTargets()
	for _, e := range s.Record.All(event.TypeTerm) {
		if term := event.As[event.Term](e); term != nil && s.Record.Latest(e.ID) != e {
			x.correctedTerms[term.Term] = append(x.correctedTerms[term.Term], e.ID)
		}
	}
	if len(s.Record.All(event.TypePlan))+len(s.Record.All(event.TypeStatus)) == 0 {
		return x
	}
	for _, e := range s.Record.All(event.TypePlan) {
		if e.Withheld() {
			x.withheld = append(x.withheld, e.ID)
		}
	}
	x.approvalsOf, x.failures = map[event.ID][]record.Approval{}, map[claimKey][]claim{}
	for _, a := range s.Record.Approvals() {
		target := s.Record.Root(a.Target)
		x.approvalsOf[target] = append(x.approvalsOf[target], a)
	}
	if s.Logs != nil {
		x.receipts = slices.SortedStableFunc(slices.Values(s.Logs.Receipts), func(a, b record.Receipt) int { return a.Seq - b.Seq })
	}
	// Views of one study share their first events, and so does a copy of a study.
	known := map[identity]bool{}
	x.tests = x.addSource(x.here, known)
	for _, plan := range s.Record.Current(event.TypePlan) {
		if plan.Supersedes != "" {
			x.addWithdrawn(plan.ID)
		}
	}
	for _, other := range otherSources(s) {
		x.addSource(other, known)
	}
	return x
}

func otherSources(s Study) (sources []*source) {
	add := func(study string, logs *record.Logs, except *string) {
		for _, log := range append([]*record.Log{logs.Main}, logs.Unmerged()...) {
			if except == nil || log.Name != *except {
				sources = append(sources, &source{logs.View(log.Name), study})
			}
		}
	}
	if s.Logs != nil {
		add("", s.Logs, &s.Record.Log)
	}
	for _, study := range slices.Sorted(maps.Keys(s.Others)) {
		if s.Others[study] != s.Logs {
			add(study, s.Others[study], nil)
		}
	}
	return sources
}

// An identity is the same for an event in every source that has it.
type identity struct {
	id      event.ID
	content canon.Hash
	at      event.Time // only for plans, whose bodies hold no time
}

// addSource indexes the runs of s that are not known yet, and returns its tests.
func (x *index) addSource(s *source, known map[identity]bool) (tests []*test) {
	fresh, lastStart := map[event.ID]*run{}, event.Time("")
	for _, e := range s.All(event.TypeRun) {
		key := identity{id: e.ID, content: e.ContentHash}
		if body := event.As[event.Run](e); body != nil && !known[key] {
			r := newRun(e, body, s)
			r.late, lastStart = e.Origin != nil || r.seenFrom() < lastStart, max(lastStart, body.StartedAt)
			known[key], fresh[e.ID] = true, r
			x.addRun(r)
		}
	}
	voids := map[event.ID]*record.Voiding{}
	for _, v := range s.Voidings() {
		voids[s.Root(v.Plan)] = v
	}
	for _, planned := range s.Tests() {
		t := newTest(planned, s)
		t.void = voids[s.Root(planned.ID())]
		for _, e := range planned.Runs {
			if r := fresh[e.ID]; r != nil {
				t.runs, x.testOfRun[r] = append(t.runs, r), t
			}
		}
		if s == x.here || len(t.runs) > 0 {
			tests = append(tests, t)
			x.addClaims(t)
		}
		if s == x.here && len(t.Runs) == 0 && s.Rejection(t.ID()) != nil {
			x.rejected[t.measurementKey()] = append(x.rejected[t.measurementKey()], t)
		}
		key := identity{t.ID(), t.Version.ContentHash, t.Version.At}
		if s.study != "" && len(t.Runs) == 0 && !known[key] {
			x.addUnrun(t)
		}
		known[key] = true
	}
	return tests
}

func (x *index) addRun(r *run) {
	x.runs = append(x.runs, r)
	if r.body.Imported() {
		x.imports = append(x.imports, r)
	}
	if r.body.Label == event.Confirmatory {
		for _, word := range namedPaths(r.body) {
			x.named[path.Base(word)] = true
		}
	}
	x.byCommand[r.commandKey] = append(x.byCommand[r.commandKey], r)
	if r.body.Label == event.Confirmatory {
		shape := withoutNumbers(r)
		x.byShape[shape] = append(x.byShape[shape], r)
	}
	for _, file := range r.body.Data {
		x.byData[file.Hash] = append(x.byData[file.Hash], r)
	}
	if r.body.Label == event.Exploratory {
		for _, c := range r.contrasts() {
			x.byContrast[contrastKey(c)] = append(x.byContrast[contrastKey(c)], r)
		}
	}
	if r.from != x.here {
		x.elsewhere = append(x.elsewhere, r)
		return
	}
	x.runByID[r.ID] = r
	if r.body.Label == event.Exploratory && r.body.Plan != "" {
		plan := r.from.Root(r.body.Plan)
		x.byPlan[plan] = append(x.byPlan[plan], r)
	}
}

func (x *index) indexTargets() {
	r := x.here
	for _, t := range []event.Type{event.TypeApproval, event.TypeCheck, event.TypeDeviation, event.TypeDecision, event.TypeStatus} {
		for _, e := range r.All(t) {
			var targets []event.ID
			switch b := e.Body().(type) {
			case *event.Approval:
				targets = ids(b.Target)
			case *event.Check:
				targets = ids(cmp.Or(r.RunOf(b.Target), b.Target))
			case *event.Deviation:
				targets = ids(b.Plan)
			case *event.Decision:
				targets = b.Affects
			case *event.Status:
				targets = ids(b.Target)
			}
			for _, id := range targets {
				x.byTarget[r.Root(id)] = append(x.byTarget[r.Root(id)], e)
			}
		}
	}
}

// about returns every version of the events of type t that are about id.
func (x *index) about(id event.ID, t event.Type) []*event.Event {
	return slices.DeleteFunc(slices.Clone(x.byTarget[x.here.Root(id)]), func(e *event.Event) bool { return e.Type != t })
}

// A claimKey is shared by related tests. One of its fields is set.
type claimKey struct {
	id       event.ID // the first ID of a hypothesis of the study being checked
	words    string   // the words that were tested
	measures string   // the results that the plan reads
}

func (t *test) measurementKey() claimKey {
	var read []string
	for _, q := range t.Plan.Quantities() {
		q.Value.Field = ""
		read = append(read, decision.Describe(q.Key, q.Value))
	}
	slices.Sort(read)
	return claimKey{measures: strings.Join(slices.Compact(read), "\n")}
}

func (c claim) keys() (keys []claimKey) {
	if id := c.from.own(c.from.Root(c.hypothesis())); id != "" {
		keys = append(keys, claimKey{id: id})
	}
	if h := event.As[event.Hypothesis](c.from.AsOf(c.hypothesis(), c.ID())); h != nil {
		keys = append(keys, wordsKey(h))
	}
	return keys
}

func wordsKey(h *event.Hypothesis) claimKey {
	plain := words(h.Gist())
	for i, word := range plain {
		plain[i] = strings.Trim(word, `.,;:!?"'“”‘’()*_`)
	}
	// "2 GB" is "2GB", but "1, 2" is not "12".
	var key strings.Builder
	for i, word := range plain {
		if i > 0 && strings.TrimRight(plain[i-1], "0123456789") != plain[i-1] && strings.TrimLeft(word, "0123456789") != word {
			key.WriteByte(' ')
		}
		key.WriteString(word)
	}
	return claimKey{words: strings.ToLower(key.String())}
}

func (x *index) addClaims(t *test) {
	for _, c := range t.claims() {
		x.addClaim(c)
	}
	if key := t.measurementKey(); key.measures != "" && (t.IsEstimation() || len(t.Plan.Hypotheses) > 0) {
		x.byClaim[key] = append(x.byClaim[key], claim{test: t})
	}
}

func (x *index) addClaim(c claim) {
	for _, key := range c.keys() {
		x.byClaim[key] = append(x.byClaim[key], c)
	}
}

func (x *index) addUnrun(t *test) {
	for _, c := range t.claims() {
		for _, key := range c.keys() {
			x.unrun[key] = append(x.unrun[key], c)
		}
	}
}

// unrunElsewhere returns the plans for c's claim that other studies have not run.
func (x *index) unrunElsewhere(c claim) (all []claim) {
	for _, key := range c.keys() {
		all = append(all, x.unrun[key]...)
	}
	return all
}

// testsOf returns the tests that have any of the keys, each once.
func (x *index) testsOf(keys ...claimKey) (all []claim) {
	seen := map[*test]bool{}
	for _, key := range keys {
		for _, c := range x.byClaim[key] {
			if !seen[c.test] {
				seen[c.test], all = true, append(all, c)
			}
		}
	}
	return all
}

// otherTests returns the other tests of c's claim, whether or not they have been run.
// Many checks ask for them, so the list is kept, and callers must not change it.
func (x *index) otherTests(c claim) []claim {
	others, known := x.others[c]
	if !known {
		others = slices.Clip(slices.DeleteFunc(x.testsOf(c.keys()...), func(other claim) bool { return other.test == c.test }))
		x.others[c] = others
	}
	return others
}

// alsoTests reports whether t is among the other tests of c's claim.
func (x *index) alsoTests(t *test, c claim) bool {
	return slices.ContainsFunc(x.otherTests(c), func(other claim) bool { return other.test == t })
}
