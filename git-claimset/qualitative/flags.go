package qualitative

import (
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// The extension's flags, in the order they are reported.
const (
	// CodedBeforePlan means that some of what was counted had been coded, and so
	// seen, when the plan was written.
	CodedBeforePlan record.Flag = "coded_before_plan"
	// CodebookChanged means that a counted code was redefined between the plan
	// and its test.
	CodebookChanged record.Flag = "codebook_changed_after_plan"
)

// Flags returns the extension's flags of a test. There are none unless it was
// decided by a run that read codings.
func Flags(t *record.Test) []record.Flag {
	if !t.Decided() || !slices.ContainsFunc(t.Runs, ReadCodings) {
		return nil
	}
	r, plan, run := t.Record(), t.ID(), t.Runs[len(t.Runs)-1].ID
	codes := countedCodes(r, t.Plan)
	atStake := func(id event.ID) bool { return codes[r.Root(id)] }

	var flags []record.Flag
	if slices.ContainsFunc(r.Current(TypeCoding), func(e *event.Event) bool {
		coding := event.As[Coding](r.AsOf(e.ID, run))
		return r.Before(r.Root(e.ID), plan) && coding != nil && !coding.Withdrawn && slices.ContainsFunc(coding.Codes, atStake)
	}) {
		flags = append(flags, CodedBeforePlan)
	}
	if slices.ContainsFunc(r.All(event.TypeTerm), func(e *event.Event) bool {
		return e.Supersedes != "" && atStake(e.ID) && r.Before(plan, e.ID) && r.Before(e.ID, run)
	}) {
		flags = append(flags, CodebookChanged)
	}
	return flags
}

// countedCodes returns the first IDs of the codes that a plan counts and of all
// narrower terms. A plan without counts may depend on any code in use.
func countedCodes(r *record.Record, plan *event.Plan) map[event.ID]bool {
	var codes []event.ID
	for _, count := range Counts(plan) {
		codes = append(codes, count.Value.Codes...)
	}
	if len(codes) == 0 {
		for _, e := range r.All(TypeCoding) {
			if coding := event.As[Coding](e); coding != nil {
				codes = append(codes, coding.Codes...)
			}
		}
		return reach(roots(r, codes), nil)
	}
	narrower := map[event.ID][]event.ID{}
	for _, e := range r.Current(event.TypeTerm) {
		if term := event.As[event.Term](e); term != nil {
			for _, id := range roots(r, term.Broader) {
				narrower[id] = append(narrower[id], r.Root(e.ID))
			}
		}
	}
	return reach(roots(r, codes), narrower)
}
