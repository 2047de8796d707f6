// Package export turns a record into a draft claimset (§9), and checks that a
// completed claimset still says what the record does. It does no I/O.
//
// A draft holds only what the record states. What needs a judgement goes on a
// completion list, with every rule of the claimset specification that the draft
// breaks; "rule n" in this package is a rule of that specification.
package export

import (
	"slices"
	"strconv"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/litreview"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/qualitative"
	"claimset/git-claimset/record"
	"claimset/git-claimset/report"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/verify"
)

// Rule labels what export refuses.
const Rule rules.Rule = "export"

// Options say what to export, and supply what the logs do not hold.
type Options struct {
	// Paper is the paper to export. It may be empty unless there are several.
	Paper string
	// File is the name of the draft's file; by default the paper's name gives it.
	File string
	// Version is the version of the claimset specification to follow, or AsNeeded.
	// By default it is SchemaVersion.
	Version string
	// LabPath is the lab's folder, from the top of the checkout that holds it.
	LabPath string
	// LogHash is the hash of the main log's file.
	LogHash canon.Hash
	// Desk is set if the record is kept in desk mode.
	Desk bool
	// Tool is the exporting program, with its version.
	Tool     string
	Code     record.Code
	Attempts []record.Attempt
	// Concerns are those about the record. If it is nil, they are found from this
	// study alone.
	Concerns *report.Concerns
}

// An Export is a draft, the files that accompany it, and its completion list.
type Export struct {
	Draft Draft
	// File is the name of the draft's file.
	File string
	// Files are to be written beside the draft, by their relative paths.
	Files canon.Map[[]byte]
	// Mapping gives the IDs in the draft that each event became.
	Mapping    canon.Map[[]string]
	Completion []Item
}

// Build exports a record, given the report from verifying it. The same record and
// options give the same bytes.
func Build(verified *verify.Report, o Options) (*Export, error) {
	if err := rules.Err(unmetPreconditions(verified)); err != nil {
		return nil, err
	}
	b := &builder{Export: new(Export), options: o, record: verified.Record, receipts: verified.Logs.Receipts, listed: map[Item]bool{}}
	if err := b.choosePaper(); err != nil {
		return nil, err
	}
	b.chooseVersion()
	b.addContributors()
	b.addCredit()
	b.addDefinitions()
	b.addArtefactsAndSources()
	b.addIncludedWorks()
	b.addClaims()
	b.addResultsFile()
	b.describePaper(b.addLabRecord())
	b.noteCollaborators()
	b.listDefaults()
	b.lint()
	return b.Export, nil
}

// unmetPreconditions returns the preconditions of §9 that do not hold.
func unmetPreconditions(verified *verify.Report) []*rules.Violation {
	if !verified.OK {
		first := verified.Errors[0]
		refusal := rules.Refuse(Rule, "the record does not verify: %s, starting with %v", prose.Count(len(verified.Errors), "error"), first).Try("git claimset verify")
		if !slices.ContainsFunc(verified.Errors, func(v *rules.Violation) bool { return v.Rule != "L13" }) {
			refusal.Hint += "; if this copy only lacks files, add --no-files"
		}
		return []*rules.Violation{refusal}
	}
	var refusals []*rules.Violation
	for _, log := range verified.Logs.Unmerged() {
		refusals = append(refusals, rules.Refuse(Rule, "the log of %s is not merged, so its work would be missing", log.Name).Try("git claimset merge %s", log.Name))
	}
	r := verified.Record
	for _, t := range r.Tests() {
		if !r.Features.DecisionRules || !t.Decided() || withheldAfter(r, event.TypeStatus, t.Runs[len(t.Runs)-1].ID) {
			continue
		}
		for _, v := range t.Verdicts() {
			if v.Recorded == nil {
				refusals = append(refusals, rules.Refuse(Rule, "%s is decided, and its verdict on %s is not recorded", t.ID(), v.Hypothesis).
					Try("git claimset verdict %s --record", t.ID()))
			}
		}
	}
	return refusals
}

// withheldAfter reports whether an event of type t that follows id is withheld.
func withheldAfter(r *record.Record, t event.Type, id event.ID) bool {
	return slices.ContainsFunc(r.Current(t), func(e *event.Event) bool { return e.Withheld() && r.Before(id, e.ID) })
}

// A builder fills in an Export, one list of the draft after another.
type builder struct {
	*Export
	options  Options
	record   *record.Record
	receipts []record.Receipt

	paper       *event.Paper      // nil if the record names no papers
	variables   map[string]string // definitions of kind variable, by folded term
	resultsFile string            // the CSV's artefact, once evidence has named it
	listed      map[Item]bool
	features    features
	notClaimed  []*notClaimed
	works       litreview.Works // of a literature review
}

// nextID returns the ID of the next member of a list.
func nextID[T any](prefix string, list []T) string { return prefix + strconv.Itoa(len(list)+1) }

// mapID records that an event, in all its versions, has this ID in the draft.
func (b *builder) mapID(e *event.Event, id string) {
	key := string(b.record.Root(e.ID))
	b.Mapping.Set(key, append(b.Mapping.Get(key), id))
}

// idOf returns the ID that an event, in any version, has in the draft.
func (b *builder) idOf(id event.ID) (string, bool) {
	if ids := b.Mapping.Get(string(b.record.Root(id))); len(ids) > 0 {
		return ids[0], true
	}
	return "", false
}

// declareExtensions lists in the draft the extensions that blocks belong to. It
// returns blocks unchanged.
func (b *builder) declareExtensions(blocks canon.Object) canon.Object {
	for _, name := range blocks.Keys() {
		if name == qualitative.Name { // which old records do not declare
			b.Draft.Extensions.Set(name, qualitative.Version)
		}
		for _, e := range b.record.All(event.TypeExtension) {
			if x := event.As[event.Extension](e); x != nil && x.Name == name {
				b.Draft.Extensions.Set(name, x.Version)
			}
		}
	}
	return blocks
}

// appendNew appends those items that list does not hold yet.
func appendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
