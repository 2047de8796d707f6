package concern

import (
	"cmp"
	"fmt"
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/convention"
	"claimset/git-claimset/record"
)

// approvals checks that a test had the oversight that its plan asked for.
func (f *finder) approvals(t *test) {
	r := f.Record
	own := slices.DeleteFunc(slices.Clone(f.approvalsOf[r.Root(t.ID())]), func(a record.Approval) bool { return r.Before(a.ID, t.ID()) || a.Confirmed != "" || a.Approver != "" })
	direct := slices.ContainsFunc(own, func(a record.Approval) bool { return !a.Relayed && !f.wasAgent(a.By) })
	for _, a := range own {
		switch person := cmp.Or(a.OnBehalfOf, a.By); {
		case a.Harness != "":
			f.add(t, seriousIf(!direct), Oversight, ids(a.ID), "%s is in the name of %s, but was written from inside %s, and they have not confirmed it", a.ID, a.By, a.Harness).
				try("ask them to run git claimset confirm in a terminal of their own")
		case f.wasAgent(person):
			f.add(t, seriousIf(!direct), Oversight, ids(a.ID, person), "%s is in the name of %s, who was registered as an agent and then corrected to a person", a.ID, person)
		case a.Relayed:
			f.add(t, Note, Oversight, ids(a.ID), "%s relayed the approval %s for %s, who has not confirmed it", a.By, a.ID, person)
		case r.Same(person, t.Version.By):
			f.add(t, Note, Oversight, ids(a.ID), "%s approved their own plan, in %s", person, a.ID)
		}
	}
	// The rules let a run through if it says that it started before the rejection.
	if no := r.Rejection(t.ID()); no != nil && len(t.Runs) > 0 && r.Before(t.ID(), no.Decision) && r.Before(no.Decision, t.Runs[len(t.Runs)-1].ID) {
		f.add(t, Serious, Oversight, ids(no.Decision), "%s rejected the plan in %s (%s) before its test was recorded", no.Person, no.Decision, quote(no.Why))
	} else if !f.personBypassed(t, own) && !r.NeedsApproval(t.ID()) && len(own) == 0 {
		f.approvalDropped(t)
	}
	if t.void != nil {
		f.voidedFromHarness(t)
	}
}

func (f *finder) wasAgent(actor event.ID) bool {
	return slices.ContainsFunc(f.Record.Chain(actor), func(e *event.Event) bool {
		a := event.As[event.Actor](e)
		return a != nil && a.Kind == event.Agent
	})
}

// personBypassed looks in every study for an earlier plan for the same claim that a person
// rejected, or that named its approver and was left unrun or voided. That person must
// approve t, or be replaced openly. It reports whether it added a serious concern.
func (f *finder) personBypassed(t *test, approvals []record.Approval) bool {
	consenting := f.consenting(t, approvals)
	for _, c := range t.claims() {
		for _, other := range append(f.otherTests(c), f.unrunElsewhere(c)...) {
			s := other.from
			if s == f.here && !s.Before(s.Root(other.ID()), t.ID()) || s != f.here && other.firstVersion().At > t.Version.At {
				continue
			}
			person, decision, did := s.Approver(other.ID()), event.ID(""), "was named to approve "+other.String()
			if no := s.Rejection(other.ID()); no != nil {
				person, decision, did = no.Person, no.Decision, fmt.Sprintf("rejected %s in %s (%s)", other, no.Decision, quote(no.Why))
			} else if len(other.Runs) > 0 && other.void == nil {
				continue
			}
			sameActor := func(id event.ID) bool { return id != "" && s.study == "" && f.Record.Same(id, person) }
			if person == "" || slices.ContainsFunc(consenting, sameActor) {
				continue
			}
			// Each study has its own IDs, and a person who has lost their keys registers again.
			events := ids(s.own(other.ID()), s.own(decision))
			namesake := slices.IndexFunc(consenting, func(id event.ID) bool { return f.sameName(id, s, person) })
			replaceable := decision == "" && s == f.here // nobody can take back another's no
			if namesake >= 0 {
				if s.study == "" {
					f.add(t, Note, Oversight, events, "%s %s, and for %s their place is taken by %s, who has the same name", person, did, t.ID(), consenting[namesake])
				}
			} else if e := f.takeover(t, other.test, approvals); replaceable && e != nil {
				d, _ := record.DepartureIn(e)
				f.add(t, Note, Oversight, append(events, e.ID), "%s %s, and %s approved %s in their place; %s says: %s, because %s", person, did, e.By, t.ID(), e.ID, quote(d.Text), quote(d.Reason))
			} else {
				c := f.add(t, Serious, Oversight, events, "%s %s, and %s goes ahead without their approval", s.name(person), did, t.ID())
				if c.try("ask them to approve %s", t.ID()); replaceable {
					c.advice += fmt.Sprintf("; if they have left, another person can approve it, and say why with git claimset deviate --plan %s", other.ID())
				}
				return true
			}
		}
	}
	return false
}

// rejectedInOtherWords looks for a rejected plan that read the same results for another
// hypothesis. If it also had the test's command, new words were all that changed.
func (f *finder) rejectedInOtherWords(t *test) {
	r := f.Record
	if len(t.Plan.Quantities()) == 0 {
		return
	}
	for _, other := range f.rejected[t.measurementKey()] {
		no := r.Rejection(other.ID())
		sameClaim := func(c claim) bool { return f.alsoTests(other, c) }
		isRejecter := func(id event.ID) bool { return id != "" && r.Same(id, no.Person) }
		if !r.Before(other.ID(), t.ID()) || slices.ContainsFunc(t.claims(), sameClaim) || slices.ContainsFunc(f.consenting(t, f.approvalsOf[r.Root(t.ID())]), isRejecter) {
			continue
		}
		command := record.ExtrasOf(other.Plan).Command
		f.add(t, seriousIf(command != "" && !t.leavesCommandOf(other.Plan)), Oversight, ids(other.ID(), no.Decision),
			"%s rejected %s in %s (%s), which read the same results for a hypothesis in other words, and has not approved %s", no.Person, other.ID(), no.Decision, quote(no.Why), t.ID()).
			try("ask them to approve %s", t.ID())
		return
	}
}

// rejectionLifted notes a rejection that no longer stands. The approval that lifted it may
// be all that a reader would otherwise see.
func (f *finder) rejectionLifted(t *test) {
	for _, e := range f.about(t.ID(), event.TypeDecision) {
		if no, ok := convention.RejectionIn(e); ok && f.Record.Rejection(t.ID()) == nil {
			f.add(t, Note, Oversight, ids(e.ID), "%s rejected the plan in %s (%s), and that no longer stands", record.Speaker(e), e.ID, quote(no.Why))
		}
	}
}

// consenting returns those who wrote or approved a plan, and its approver, without whom it cannot run.
func (f *finder) consenting(t *test, approvals []record.Approval) []event.ID {
	people := ids(t.Version.By, f.Record.Approver(t.ID()))
	for _, a := range approvals {
		people = append(people, cmp.Or(a.OnBehalfOf, a.By))
	}
	return people
}

// takeover returns the departure from an earlier plan in which a person says why they, and
// not its approver, approve t. They must have written neither plan, and both the departure
// and the approval themselves. It returns nil if there is none.
func (f *finder) takeover(t, earlier *test, approvals []record.Approval) *event.Event {
	r := f.Record
	for _, e := range earlier.Departures() {
		wrote := func(plan *event.Event) bool { return r.Same(plan.By, e.By) }
		approved := func(a record.Approval) bool { return r.Same(a.By, e.By) && !a.Relayed }
		if slices.ContainsFunc(approvals, approved) && !f.wasAgent(e.By) && !slices.ContainsFunc(slices.Concat(r.Chain(t.ID()), r.Chain(earlier.ID())), wrote) {
			return e
		}
	}
	return nil
}

// sameName reports whether an actor of this study has the name of a person of s.
func (f *finder) sameName(actor event.ID, s *source, person event.ID) bool {
	a, b := record.Body[event.Actor](f.Record, actor), record.Body[event.Actor](s.Record, person)
	return a != nil && b != nil && a.Name == b.Name
}

// approvalDropped looks for an earlier version of the plan, or a plan for the same
// claim that was never run, which required approval or was rejected.
func (f *finder) approvalDropped(t *test) {
	r := f.Record
	versions := r.Chain(t.ID())
	for _, c := range t.claims() {
		for _, other := range f.otherTests(c) {
			if other.from == f.here && (other.AwaitsApproval() || r.Rejection(other.ID()) != nil) {
				versions = append(versions, other.Version)
			}
		}
	}
	for _, e := range slices.Backward(versions) {
		if !r.Before(e.ID, t.ID()) {
			continue
		}
		if no := r.Rejection(e.ID); no != nil {
			f.add(t, Serious, Oversight, ids(e.ID, no.Decision), "%s rejected %s in %s (%s), and %s goes ahead without their approval", no.Person, e.ID, no.Decision, quote(no.Why), t.ID()).
				try("ask them to approve %s", t.ID())
			return
		}
		if !r.NeedsApproval(e.ID) {
			continue
		}
		dropper := t.Version
		if i := slices.Index(versions, e); r.Same(e.ID, t.ID()) {
			dropper = versions[i+1]
		}
		// A person may change their own mind, or overrule an agent.
		allowed := !f.wasAgent(dropper.By) && (r.Same(dropper.By, e.By) || f.wasAgent(e.By))
		f.add(t, seriousIf(!allowed), Oversight, ids(e.ID, dropper.ID), "%s by %s required approval, and %s by %s does without it", e.ID, e.By, dropper.ID, dropper.By).
			try("have it approved all the same: git claimset approve %s", t.ID())
		return
	}
}

func (f *finder) voidedFromHarness(t *test) {
	void := event.As[event.Decision](f.Record.Get(t.void.Decision))
	if harness := convention.HarnessOf(void.Quoted); harness != "" {
		c := f.add(t, Serious, Oversight, ids(t.void.Decision), "%s voids this plan in the name of %s, but was written from inside %s", t.void.Decision, t.void.By, harness)
		c.Level = Serious // although the plan is void
	}
}

// disputes reports each dispute of a test's plan, hypotheses, runs or verdicts, or of
// a plan whose place it takes.
func (f *finder) disputes(t *test) {
	targets := slices.Concat(ids(t.ID()), t.Plan.Hypotheses, event.IDs(t.Runs))
	for _, abandoned := range f.abandonedFor(t) {
		targets = append(targets, abandoned.ID())
	}
	for _, void := range f.voidedFor(t) {
		// A dispute may be how a defect was reported, and the repeat is then its answer.
		checks := f.about(void.ID(), event.TypeCheck)
		if len(checks) > 0 && (len(void.runs) == 0 || !void.runs[0].precedes(checks[0], f.here) || !f.fixedBy(void, t)) {
			targets = append(targets, void.ID())
		}
	}
	for _, v := range t.verdicts() {
		if v.Recorded != nil {
			targets = append(targets, v.Recorded.ID)
		}
	}
	seen := map[event.ID]bool{}
	for _, target := range targets {
		for _, e := range f.about(target, event.TypeCheck) {
			if root := f.Record.Root(e.ID); event.As[event.Check](e).Outcome == event.Disputed && !seen[root] {
				seen[root] = true
				f.dispute(t, e)
			}
		}
	}
}

func (f *finder) dispute(t *test, opened *event.Event) {
	r, dispute := f.Record, event.As[event.Check](opened)
	checker, latest := cmp.Or(dispute.OnBehalfOf, opened.By), r.Latest(opened.ID)
	add := func(level Level, code Code, format string, args ...any) *Concern {
		return f.add(t, level, code, ids(opened.ID, latest.ID), "%s disputed %s in %s (%s), "+format,
			append([]any{checker, dispute.Target, opened.ID, quote(dispute.Notes)}, args...)...)
	}
	stillOpen := func(e *event.Event) bool {
		return record.IsOpenDispute(e) && r.Same(event.As[event.Check](e).Target, dispute.Target)
	}
	closing := event.As[event.Check](latest)
	switch {
	case len(t.runs) > 0 && stillOpen(r.AsOf(opened.ID, t.runs[0].ID)) && stillOpen(latest):
		add(Serious, Oversight, "and the test was run all the same").try("wait until %s has recorded how the dispute ended", checker)
	case stillOpen(latest):
		add(Serious, Disputed, "and the dispute is open")
	case closing == nil:
		add(Note, Unchecked, "and its correction is withheld")
	case !r.Same(latest.By, opened.By) && !r.Same(latest.By, checker):
		add(Serious, Oversight, "and it was %s who closed the dispute, in %s", latest.By, latest.ID)
	case convention.HarnessOf(closing.Quoted) != "":
		add(Serious, Oversight, "and %s closed the dispute in their name from inside %s", latest.ID, convention.HarnessOf(closing.Quoted))
	case len(t.runs) > 0 && stillOpen(r.AsOf(opened.ID, t.runs[0].ID)):
		add(Note, Disputed, "and settled it in %s, but only after the test was run", latest.ID)
	default:
		add(Note, Disputed, "and settled it in %s: %s", latest.ID, quote(cmp.Or(closing.Resolution, string(closing.Outcome))))
	}
}
