package export

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/qualitative"
	"claimset/git-claimset/record"
)

// A Claimset holds the parts of a completed claimset that must agree with the
// record. Its authors may reword, renumber or add anything else.
type Claimset struct {
	SchemaVersion string `json:"schema_version"`
	Paper         struct {
		Licence     canon.Value `json:"licence"`
		Exploration canon.Value `json:"exploration"`
	} `json:"paper"`
	Models   []event.Model    `json:"models"`
	Claims   []completedClaim `json:"claims"`
	Evidence []struct {
		ID string `json:"id"`
		Observations
	} `json:"evidence"`
	Artefacts []struct {
		ID      string      `json:"id"`
		Kind    string      `json:"kind"`
		Version canon.Value `json:"version"`
	} `json:"artefacts"`
}

type completedClaim struct {
	ID string `json:"id"`
	Finding
	Ext canon.Object `json:"ext"`
}

// Read reads a claimset's file.
func Read(data []byte) (*Claimset, error) {
	c := new(Claimset)
	if err := canon.Read(data, c); err != nil {
		return nil, err
	}
	if c.SchemaVersion == "" {
		return nil, fmt.Errorf("it has no schema_version, such as %q", SchemaVersion)
	}
	return c, nil
}

// PaperIn returns the paper of a record that c reports: the one that has its
// first question, or else the one that its file is named after. It is "" if
// there is none.
func (c *Claimset) PaperIn(r *record.Record, file string) string {
	name := ""
	for _, paper := range papers(r) {
		for question := range c.Paper.Exploration.Get("covers").Get("questions").Items() {
			if _, reported := r.Among(paper.Questions, event.ID(question.String())); reported {
				return paper.Name
			}
		}
		if paper.Name == Stem(file) {
			name = paper.Name
		}
	}
	return name
}

// A Comparison lists the differences between a completed claimset and its record.
type Comparison struct {
	OK bool `json:"ok"`
	// Claims counts the record's outcomes that the claimset must report.
	Claims      int    `json:"claims"`
	Differences []Item `json:"differences"`
	// Notes are for information, and do not affect OK.
	Notes []Item `json:"notes"`
}

func (r *Comparison) differs(where, format string, args ...any) {
	r.OK, r.Differences = false, append(r.Differences, Item{Where: where, What: fmt.Sprintf(format, args...)})
}

// Compare checks c against a fresh draft of the same paper, which should follow
// the version of the specification that c declares.
func (c *Claimset) Compare(fresh *Draft) Comparison {
	r := Comparison{OK: true}
	c.compareClaims(&r, fresh)
	for _, model := range fresh.Models {
		if !slices.ContainsFunc(c.Models, func(m event.Model) bool {
			if model.Identifier == "" { // authors may add an identifier, but not change one
				m.Identifier = ""
			}
			return m == model.Model
		}) {
			r.differs("models", "the model %s %s %s, which an agent ran on, is missing", model.Provider, model.Name, model.Version)
		}
	}
	c.compareExploration(&r, fresh)
	return r
}

// origin says which outcome of the record a finding claims to report.
func (f *Finding) origin() string {
	switch {
	case f.Estimate != nil:
		return "the estimate of " + string(f.Estimate.LabPlan)
	case f.Hypothesis != nil && f.Test != nil:
		return fmt.Sprintf("%s under %s", f.Hypothesis.LabEvent, f.Test.LabPlan)
	case f.Hypothesis != nil:
		return string(f.Hypothesis.LabEvent)
	case f.Test != nil && f.Test.LabPlan != "":
		return "no hypothesis under " + string(f.Test.LabPlan)
	}
	return ""
}

func (c *Claimset) compareClaims(r *Comparison, fresh *Draft) {
	byID, recordedEvidence := map[string]Observations{}, fresh.observations()
	for _, e := range c.Evidence {
		byID[e.ID] = e.Observations
	}
	unpaired := slices.Clone(c.Claims)
	for _, want := range fresh.Claims {
		if want.origin() == "" {
			continue
		}
		r.Claims++
		i := slices.IndexFunc(unpaired, func(got completedClaim) bool { return got.origin() == want.origin() })
		if i < 0 && want.Hypothesis == nil {
			r.differs("claims", "no claim reports %s", want.origin())
			continue
		} else if i < 0 {
			r.differs("claims", "no claim reports %s, which is %s", want.origin(), want.Hypothesis.Outcome)
			continue
		}
		got, where := unpaired[i], "claims."+unpaired[i].ID
		unpaired = slices.Delete(unpaired, i, i+1)
		r.compare(where, got.protectedFields(got.Ext), want.protectedFields(want.Ext))
		if recorded, ok := want.recompute(recordedEvidence); ok {
			stated, _ := got.recompute(byID)
			r.compareBindings(where+".test.quantities", stated.bindings, recorded.bindings)
		} else if want.Estimate != nil {
			r.compare(where+".estimate.estimands", got.estimated(byID), want.estimated(recordedEvidence))
		}
	}
	for _, got := range unpaired {
		if got.origin() != "" {
			r.differs("claims."+got.ID, "it reports %s, but the record has no further such outcome for this paper", got.origin())
		} else if got.Planning != "" && got.Planning != "exploratory" && got.PlannedAtAnchor != "registry" {
			r.differs("claims."+got.ID, "it is called %s, but names no hypothesis and plan of the record", got.Planning)
		}
	}
}

// protectedFields returns the fields of a claim that must stay as they were exported.
// Quantities name definitions, which may be renumbered, so their values are compared.
func (f Finding) protectedFields(ext canon.Object) canon.Value {
	// A program that rewrites JSON may format the same time differently.
	if at, err := time.Parse(time.RFC3339, strings.Replace(string(f.PlannedAt), " ", "T", 1)); err == nil {
		f.PlannedAt = event.TimeOf(at)
	}
	if f.Support = nil; f.Test != nil {
		test := *f.Test
		test.Quantities, test.Addresses, test.Runs = nil, nil, max(test.Runs, 1)
		f.Test = &test
	}
	if f.Estimate != nil {
		estimate := *f.Estimate
		estimate.Estimands, estimate.Runs = nil, max(estimate.Runs, 1)
		f.Estimate = &estimate
	}
	return canon.Marshal(struct {
		Finding
		Flags canon.Value `json:"ext.qualitative.test_flags,omitempty"`
	}{f, ext.Get(qualitative.Name).Get("test_flags")})
}

func (r *Comparison) compareBindings(where string, stated, recorded []decision.Binding) {
	valuesOf := func(bindings []decision.Binding) canon.Value {
		var values canon.Object
		for _, b := range bindings {
			values.Set(b.Name, cmp.Or(b.Value, canon.Text(fmt.Sprintf("unbound, with %d matches", len(b.Matches)))))
		}
		return canon.Marshal(values)
	}
	r.compare(where, valuesOf(stated), valuesOf(recorded))
}

func (c *Claimset) compareExploration(r *Comparison, fresh *Draft) {
	stated, recorded := c.Paper.Exploration.Object(), canon.Marshal(fresh.Paper.Exploration).Object()
	named := stated.Get("lab_record").String()
	stated.Delete("lab_record") // artefacts may be renumbered
	recorded.Delete("lab_record")
	stated.Delete("not_claimed")
	recorded.Delete("not_claimed")
	r.compare("paper.exploration.not_claimed", protectedEntries(c.Paper.Exploration.Get("not_claimed")), protectedEntries(fresh.Paper.Exploration.NotClaimed))
	r.compare("paper.exploration", canon.Marshal(stated), canon.Marshal(recorded))

	now := fresh.Artefacts[len(fresh.Artefacts)-1]
	for _, a := range c.Artefacts {
		if a.ID != named || a.Kind != now.Kind {
			continue
		}
		if a.Version.String() != string(now.Version) {
			r.Notes = append(r.Notes, Item{Where: "artefacts." + a.ID, What: fmt.Sprintf("the log is now %s, at %s", now.Version, now.URI)})
		}
		return
	}
	r.differs("paper.exploration.lab_record", "it names no artefact of kind lab_record")
}

// protectedEntries returns the entries of not_claimed by hypothesis and plan,
// without the fields that may be renumbered or reworded.
func protectedEntries(list canon.Value) canon.Value {
	var entries canon.Object
	for item := range list.Items() {
		entry := item.Object()
		entry.Delete("into")
		entry.Delete("statement")
		entries.Set(item.Get("lab_event").String()+" under "+item.Get("lab_plan").String(), canon.Marshal(entry))
	}
	return canon.Marshal(entries)
}

// compare reports each place at which two values differ.
func (r *Comparison) compare(where string, stated, recorded canon.Value) {
	if stated.Kind() == canon.KindObject && recorded.Kind() == canon.KindObject {
		for _, key := range appendNew(recorded.Object().Keys(), stated.Object().Keys()...) {
			r.compare(where+"."+key, stated.Get(key), recorded.Get(key))
		}
	} else if !canon.Equal(stated, recorded) {
		r.differs(where, "the file has %s; the record gives %s", describeValue(stated), describeValue(recorded))
	}
}

// describeValue returns a value as JSON on one line, so that 1 and "1" read differently.
func describeValue(v canon.Value) string {
	if v == "" {
		return "nothing"
	}
	return string(v.Compact())
}
