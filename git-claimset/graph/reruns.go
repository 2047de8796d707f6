package graph

import (
	"fmt"
	"path"
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// A Difference says how a rerun differs from its original.
type Difference string

// The differences.
const (
	SameCode         Difference = "same_code"
	OtherSeed        Difference = "new_seed"
	OtherEnvironment Difference = "new_env"
	OtherScript      Difference = "new_impl"
	OtherData        Difference = "new_data"
)

// Rank returns the rank that a finding gets from an agreeing rerun with this difference.
func (d Difference) Rank() Rank {
	switch d {
	case OtherData:
		return NewData
	case OtherScript:
		return SeparateImplementation
	}
	return ProjectRerun
}

// A Rerun is a later run that can be compared with one that a finding cites.
type Rerun struct {
	Run     event.ID   `json:"run"`
	Of      event.ID   `json:"of"`
	Differs Difference `json:"differs"`
	Agrees  bool       `json:"agrees"`
	// Void is set if it failed, or is disputed, withheld or altered. It then counts
	// as a rerun, but neither supports nor challenges the finding.
	Void bool `json:"void,omitempty"`
}

// Challenges reports whether the rerun contradicts the finding.
func (r Rerun) Challenges() bool { return !r.Agrees && !r.Void }

// Reruns are all the reruns of a finding. Since they can be repeated at will, those
// that agree are never shown without the rest.
type Reruns []Rerun

// Agreeing counts the reruns that agree.
func (rs Reruns) Agreeing() int {
	return len(slices.DeleteFunc(slices.Clone(rs), func(r Rerun) bool { return !r.Agrees }))
}

func (rs Reruns) String() string {
	if len(rs) == 0 {
		return "no reruns"
	}
	return fmt.Sprintf("%d of %d reruns agree", rs.Agreeing(), len(rs))
}

// A comparison holds what later runs are compared with.
type comparison struct {
	*Graph
	status *event.Status
	test   *record.Test // nil unless the status is a verdict
	rule   decision.Rule
	cited  []event.ID
	runs   []*event.Event // the runs that the cited evidence comes from
}

func (g *Graph) reruns(status *event.Status, cited []event.ID) Reruns {
	r := g.Record
	c := comparison{Graph: g, status: status, cited: cited, runs: r.RunsBehind(cited)}
	if len(c.runs) == 0 {
		return nil
	}
	c.test, c.rule = g.rule(status)
	var excluded []*event.Event
	if h := record.Body[event.Hypothesis](r, status.Target); h != nil {
		excluded = r.RunsBehind(h.PromptedBy) // L6
	}
	if c.test != nil {
		excluded = append(excluded, c.test.Runs...)
	}
	var reruns Reruns
	all := r.All(event.TypeRun)
	for _, e := range all[slices.Index(all, c.runs[0])+1:] {
		if run := event.As[event.Run](e); run == nil || run.Imported() || slices.Contains(excluded, e) {
			continue
		}
		if original, differs := c.original(e); original != nil {
			reruns = append(reruns, c.compareRerun(original, e, differs))
		}
	}
	return reruns
}

// original returns the cited run that e repeats, or nil. If there are several,
// it prefers one with e's seeds. The caller ensures that c.runs[0] precedes e.
func (c comparison) original(e *event.Event) (found *event.Event, differs Difference) {
	b := event.As[event.Run](e)
	for i, cited := range c.runs {
		a := event.As[event.Run](cited)
		// A run that was recorded later may still have begun first.
		if a == nil || i > 0 && !c.Record.Before(cited.ID, e.ID) || b.StartedAt < a.StartedAt && b.Reproduces() != cited.ID {
			continue
		}
		if d := c.difference(cited, e); d != "" && (found == nil || slices.Equal(a.Seeds, b.Seeds)) {
			found, differs = cited, d
		}
	}
	return found, differs
}

// difference returns how a later run differs from an original, or "" if the two
// cannot be compared.
func (c comparison) difference(original, later *event.Event) Difference {
	a, b := event.As[event.Run](original), event.As[event.Run](later)
	clean := !a.IsDirty() && !b.IsDirty() && a.CodeVersion != "" && b.CodeVersion != ""
	switch {
	case b.Reproduces() == original.ID,
		clean && b.Reproduces() == "" && a.CodeVersion == b.CodeVersion && slices.Equal(a.Command, b.Command) &&
			sameData(a, b) && sameJSON(a.GivenParameters(), b.GivenParameters()):
		if !slices.Equal(a.Seeds, b.Seeds) {
			return OtherSeed
		} else if !sameJSON(a.Environment, b.Environment) {
			return OtherEnvironment
		}
		return SameCode
	case c.onNewData(later):
		if slices.Equal(a.Command, b.Command) && c.sameValues(original, later) {
			return SameCode // whatever data it declares, it made the same computation
		}
		return OtherData
	case clean && len(a.Data) > 0 && sameData(a, b) && !c.Record.Same(original.By, later.By) &&
		!slices.Equal(a.Command, b.Command) && c.measuresTheSame(original, later) && c.otherScript(a, b):
		return OtherScript
	}
	return ""
}

func sameJSON(a, b any) bool { return canon.Marshal(a).Canonical() == canon.Marshal(b).Canonical() }

func sameData(a, b *event.Run) bool {
	hashes := func(files []event.File) []canon.Hash {
		var all []canon.Hash
		for _, file := range files {
			all = append(all, file.Hash)
		}
		return slices.Compact(slices.Sorted(slices.Values(all)))
	}
	return slices.Equal(hashes(a.Data), hashes(b.Data))
}

// ownVerdict returns the test of the hypothesis that a run completes, with its
// outcome; that is "" if there is no such test.
func (c comparison) ownVerdict(e *event.Event) (*record.Test, event.Standing) {
	t := c.Record.Test(event.As[event.Run](e).Plan)
	if t == nil || !t.Decided() || t.Runs[len(t.Runs)-1] != e {
		return nil, ""
	}
	h, named := c.Record.Among(t.Plan.Hypotheses, c.status.Target)
	if !named {
		return nil, ""
	}
	return t, t.Verdict(h).Result()
}

// onNewData reports whether e decides another test of the hypothesis, all of whose
// runs declare data that no cited run had.
func (c comparison) onNewData(e *event.Event) bool {
	if len(event.As[event.Run](e).Data) == 0 {
		return false
	}
	t, outcome := c.ownVerdict(e)
	if outcome == "" {
		return false
	}
	before, now := dataOf(c.runs), dataOf(t.Runs)
	return len(before) > 0 && len(now) > 0 && !record.SharesFile(before, now)
}

// dataOf returns the data of runs, or nil unless each declares some.
func dataOf(runs []*event.Event) []event.File {
	var files []event.File
	for _, e := range runs {
		run := event.As[event.Run](e)
		if run == nil || len(run.Data) == 0 {
			return nil
		}
		files = append(files, run.Data...)
	}
	return files
}

// otherScript reports whether the runs' scripts differ in both path and content.
func (c comparison) otherScript(a, b *event.Run) bool {
	pathA, blobA := c.script(a)
	pathB, blobB := c.script(b)
	return blobA != "" && blobB != "" && blobA != blobB && pathA != pathB
}

// script returns the first word of a command that is a file in the run's commit
// and is not declared as data.
func (c comparison) script(run *event.Run) (file, blob string) {
	for _, word := range run.Command {
		file = path.Clean(word)
		if slices.ContainsFunc(run.Data, func(data event.File) bool { return path.Clean(data.Path) == file }) {
			continue
		}
		if blob = c.files.Blob(run.CodeVersion, file); blob != "" {
			return file, blob
		}
	}
	return "", ""
}

// pairs returns a pair for each result of the original that is cited, and whether
// no result of either run is withheld.
func (c comparison) pairs(original, later *event.Event) (pairs []pair, complete bool) {
	before, completeBefore := c.Record.Candidates([]*event.Event{original})
	after, completeAfter := c.Record.Candidates([]*event.Event{later})
	whole := slices.Contains(c.cited, original.ID)
	pairs, _ = pairResults(before, after)
	pairs = slices.DeleteFunc(pairs, func(p pair) bool { return !whole && !slices.Contains(c.cited, p.original.ID) })
	return pairs, completeBefore && completeAfter
}

// sameValues reports whether a later run has exactly the original's values, for the
// results that the rule reads or, without a computed rule, for those that are cited.
func (c comparison) sameValues(original, later *event.Event) bool {
	pairs, _ := c.pairs(original, later)
	if c.rule.Computed() {
		pairs = slices.DeleteFunc(pairs, func(p pair) bool { return c.Record.TestReading(original, p.original.Observation) == nil })
	}
	return len(pairs) > 0 && !slices.ContainsFunc(pairs, func(p pair) bool { return !p.agrees(0) })
}

func (c comparison) measuresTheSame(original, later *event.Event) bool {
	pairs, _ := c.pairs(original, later)
	return len(pairs) > 0 && !slices.ContainsFunc(pairs, func(p pair) bool { return p.rerun.Observation == nil })
}

func (c comparison) compareRerun(original, later *event.Event, differs Difference) Rerun {
	rerun := Rerun{Run: later.ID, Of: original.ID, Differs: differs}
	b := event.As[event.Run](later)
	pairs, complete := c.pairs(original, later)
	rerun.Void = !complete || failed(original) || !c.recordedSuccess(later.ID) || len(c.faultsAt(Edge{Relation: Cites, To: later.ID})) > 0
	if rerun.Void {
		return rerun
	}
	tolerance := 0.0
	if b.Reproduces() != "" {
		tolerance = b.Tolerance()
	}
	counts := countedResults(c.Record, original, b)
	pairs = slices.DeleteFunc(pairs, func(p pair) bool { return !counts(p.original) })
	equal := len(pairs) > 0 && !slices.ContainsFunc(pairs, func(p pair) bool { return !p.agrees(tolerance) })
	switch _, own := c.ownVerdict(later); {
	case differs == OtherData:
		rerun.Agrees = own == c.status.To
	case c.rule.Computed():
		rerun.Agrees = c.outcomeWith(original, later) == c.status.To && (equal || b.Reproduces() == "")
	default:
		rerun.Agrees = equal || own == c.status.To
		rerun.Void = len(pairs) == 0 && own == ""
	}
	return rerun
}

// outcomeWith returns what the rule gives with a later run in the place of one that
// decided, or "" if it cannot be applied.
func (c comparison) outcomeWith(original, later *event.Event) event.Standing {
	runs := slices.Clone(c.test.Runs)
	i := slices.Index(runs, original)
	if i < 0 {
		return ""
	}
	runs[i] = later
	candidates, _ := c.Record.Candidates(runs)
	if outcome, problems := c.rule.Decide(decision.Bind(c.rule.Quantities, candidates)); len(problems) == 0 {
		return outcome
	}
	return ""
}
