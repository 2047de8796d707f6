package advice

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/graph"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
)

// firstActor returns the first actor of a kind, or "". A withheld actor counts as any kind.
func (s Situation) firstActor(kind event.ActorKind) event.ID {
	for _, e := range s.Record.Current(event.TypeActor) {
		if k := s.Record.ActorKind(e.ID); k == kind || k == "" {
			return e.ID
		}
	}
	return ""
}

func (s Situation) byAgent() bool { return s.InHarness || s.Record.ActorKind(s.Actor) == event.Agent }

// register asks for an agent only inside a harness, since a person may work alone.
func (s Situation) register() (steps []Step) {
	agent := s.firstActor(event.Agent)
	if s.InHarness && agent == "" {
		agent = "AGENT"
		steps = append(steps, Step{"register yourself", s.Command("actor", `--kind agent --name "…" --model "PROVIDER|NAME|VERSION"`)})
	} else if s.Record.ActorKind(s.Actor) == event.Agent {
		agent = s.Actor
	}
	const person = `--kind human --name "…"`
	switch {
	case s.firstActor(event.Human) != "":
	case !s.byAgent():
		steps = append(steps, Step{"register yourself", s.Command("actor", person)})
	case s.Record.Features.QuotedPeople:
		steps = append(steps, Step{"ask the person you work for their name, and register them", s.Command("actor", "--by", string(agent), person, `--words "their reply"`)})
	default:
		steps = append(steps, Step{"register the person you work for", s.Command("actor", "--by", string(agent), person)})
	}
	return steps
}

func (s Situation) ask() []Step {
	if len(s.Record.All(event.TypeQuestion)) > 0 {
		return nil
	}
	return []Step{{"record the question", s.write("question", `"…"`)}}
}

func (s Situation) hypothesise() (steps []Step) {
	r, addressed := s.Record, map[event.ID]bool{}
	var basis string
	if r.Features.Independence && len(r.All(event.TypeRun)) > 0 {
		basis = ` --independence "…"`
	}
	for _, e := range r.Current(event.TypeHypothesis) {
		if h := event.As[event.Hypothesis](e); h != nil {
			addressed[r.Root(h.Question)] = true
		}
	}
	for _, t := range r.Tests() {
		addressed[r.Root(t.Plan.Question)] = true // by an estimation plan
	}
	for _, q := range r.Current(event.TypeQuestion) {
		if !addressed[r.Root(q.ID)] {
			steps = append(steps, Step{"state a hypothesis for " + r.Labelled(q.ID), s.write("hypothesis", `"…" --question %s%s`, q.ID, basis)})
		}
	}
	return steps
}

func (s Situation) plan() (steps []Step) {
	r, planned := s.Record, map[event.ID]bool{}
	for _, e := range r.Current(event.TypePlan) {
		if plan := event.As[event.Plan](e); plan != nil && plan.Planned() {
			for _, h := range plan.Hypotheses {
				planned[r.Root(h)] = true
			}
		}
	}
	rule := `--framework deterministic --quantity x="…" --supported "…" --not-supported "…"`
	if !r.Features.DecisionRules {
		rule = `--kind confirmatory --criterion "…"`
	}
	for _, h := range mostRivalsFirst(r, r.Current(event.TypeHypothesis), func(h *event.Event) []event.ID { return []event.ID{h.ID} }) {
		if standing, _ := r.Standing(h.ID); !planned[r.Root(h.ID)] && standing.IsOpen() {
			steps = append(steps, Step{"plan a test of " + r.Labelled(h.ID), s.write("plan", `--hypotheses %s --design "…" --analysis "…" %s`, h.ID, rule)})
		}
	}
	return steps
}

// Pending returns the undecided tests, except those whose hypotheses were all given up.
func (s Situation) Pending() []*record.Test {
	tests := slices.DeleteFunc(s.Record.PendingTests(), func(t *record.Test) bool {
		return len(t.Plan.Hypotheses) > 0 && !slices.ContainsFunc(t.Plan.Hypotheses, func(h event.ID) bool {
			standing, _ := s.Record.Standing(h)
			return standing.IsOpen() || standing.IsOutcome()
		})
	})
	return mostRivalsFirst(s.Record, tests, func(t *record.Test) []event.ID { return t.Plan.Hypotheses })
}

func (s Situation) approve() (steps []Step) {
	for _, t := range s.Pending() {
		if t.AwaitsApproval() {
			steps = append(steps, s.approvalStep(s.Record.Latest(t.ID()).ID))
		}
	}
	return steps
}

// correctionStep says what follows the rejection of a plan.
func (s Situation) correctionStep(plan event.ID, no *record.Rejection) Step {
	r := s.Record
	label, author := r.Labelled(plan), r.Get(plan).By
	if r.Same(no.Person, s.Actor) && !r.Same(author, s.Actor) {
		return Step{fmt.Sprintf("wait for %s to correct %s, and then fetch the new version", author, label), s.Command("sync")}
	}
	command := s.write("plan", `--supersedes %s --design "…" --analysis "…" …`, plan)
	if file := record.ExtrasOf(record.Body[event.Plan](r, plan)).File.Path; file != "" {
		command = s.write("plan", "--from %s", event.ShellWords(file))
	}
	return Step{fmt.Sprintf("correct %s, which %s rejected (%s)", label, no.Person, no.Why), command}
}

// approvalStep says how to get the approval that a plan waits for.
func (s Situation) approvalStep(plan event.ID) Step {
	r := s.Record
	label, person := r.Labelled(plan), r.Approver(plan)
	if no := r.Rejection(plan); no != nil {
		if person = no.Person; r.Before(plan, no.Decision) {
			return s.correctionStep(plan, no)
		}
	}
	asked := cmp.Or(person, s.firstActor(event.Human), "PERSON")
	switch {
	case s.byAgent() && len(r.KeysOf(asked)) == 0:
		return Step{
			fmt.Sprintf("ask %s to approve %s, wait, and record their answer", cmp.Or(string(person), "a person"), label),
			s.write("approve", `%s --on-behalf-of %s --words "their reply"`, plan, asked),
		}
	case s.byAgent() || person != "" && !r.Same(person, s.Actor):
		return Step{fmt.Sprintf("wait for %s to approve %s, and then fetch their answer", asked, label), s.Command("sync")}
	}
	return Step{fmt.Sprintf("have %s approved", label), s.write("approve", "%s", plan)}
}

func (s Situation) run() (steps []Step) {
	for _, t := range s.Pending() {
		switch open := t.Attempts(s.Attempts); {
		case t.AwaitsApproval() || t.Obscured():
		case len(t.Runs)+len(open) >= t.Plan.RunsNeeded():
			steps = append(steps, Step{fmt.Sprintf("wait for the run of %s, or close it if it was lost", t.ID()), s.Command("doctor")})
		default:
			what := "run the test of "
			if t.IsEstimation() {
				what = "run the estimation of "
			}
			command := s.write("run", "--plan %s", t.ID())
			if record.ExtrasOf(t.Plan).Command == "" {
				command += " -- COMMAND"
			}
			steps = append(steps, Step{what + s.Record.Labelled(t.ID()), command})
		}
	}
	return steps
}

func (s Situation) recordVerdicts() (steps []Step) {
	r := s.Record
	for _, t := range r.Tests() {
		i := slices.IndexFunc(t.Plan.Hypotheses, func(h event.ID) bool {
			standing, _ := r.Standing(h)
			// A second test of a settled hypothesis has a verdict too.
			due := standing.IsOpen() || standing.IsOutcome() && r.Features.DecisionRules
			return due && !slices.ContainsFunc(r.Statuses(h), func(e *event.Event) bool { return r.Same(event.As[event.Status](e).Plan, t.ID()) })
		})
		if i < 0 || !t.Decided() {
			continue
		}
		h, command := t.Plan.Hypotheses[i], s.write("verdict", "%s --record", t.ID())
		if !r.Features.DecisionRules {
			command = s.write("status", `%s OUTCOME --evidence %s --why "…"`, h, event.Join(event.IDs(t.Runs), " "))
		} else if d := t.Plan.Decision; d != nil && !decision.RuleFor(d, h).Computed() { // t.Verdict would read every result
			command += " --rule RULE"
		}
		steps = append(steps, Step{"record the verdict of " + r.Labelled(t.ID()), command})
		if step, ok := s.Retry(t); ok {
			steps = append(steps, step)
		}
	}
	return steps
}

// Retry returns the step that repeats a decided test, if one of its runs failed.
func (s Situation) Retry(t *record.Test) (step Step, ok bool) {
	failed := func(e *event.Event) bool { return event.As[event.Run](e).ExitStatus != event.Success }
	step = Step{"if a bug spoiled " + string(t.ID()) + ", fix it, commit, and repeat the test", s.write("retry", `%s --why "…"`, t.ID())}
	if s.byAgent() {
		step.Step += " once a person agrees"
		step.Command += fmt.Sprintf(` --on-behalf-of %s --words "their reply"`, cmp.Or(s.firstActor(event.Human), "PERSON"))
	}
	return step, t.Decided() && t.Void() == nil && slices.ContainsFunc(t.Runs, failed)
}

func (s Situation) confirm() []Step {
	if s.Actor == "" || s.byAgent() {
		return nil
	}
	if n := len(s.Record.Unconfirmed(s.Actor)); n > 0 {
		s.Where = slices.Concat(s.Where, s.As)
		return []Step{{"look over " + prose.Count(n, "approval") + " relayed in your name", s.Command("confirm")}}
	}
	return nil
}

func (s Situation) merge() (steps []Step) {
	for _, log := range s.Logs.Unmerged() {
		if len(log.Events) > 0 && (s.Record.Log == "" || s.Record.Log == log.Name) {
			steps = append(steps, Step{fmt.Sprintf("merge the log of %s once its work is done", log.Name), s.write("merge", "%s", log.Name)})
		}
	}
	return steps
}

func (s Situation) resolveDisputes() (steps []Step) {
	for _, e := range s.Record.OpenDisputes() {
		check := event.As[event.Check](e)
		// Only whoever raised a dispute closes it, so nobody else is given that command.
		step := Step{fmt.Sprintf("settle the dispute %s of %s with %s, who records how it ended", e.ID, check.Target, record.Speaker(e)), s.Command("show", string(e.ID))}
		if s.Record.Same(s.Actor, e.By) {
			relay := ""
			if check.OnBehalfOf != "" {
				relay = fmt.Sprintf(` --on-behalf-of %s --words "their reply"`, check.OnBehalfOf)
			}
			step.Command = s.write("check", `%s --supersedes %s --outcome disputed --extent %s --notes "…" --resolution "…"%s`, check.Target, e.ID, check.Extent, relay)
		}
		steps = append(steps, step)
	}
	return steps
}

func (s Situation) reviewConcerns() (steps []Step) {
	for _, c := range s.Evidence.Concerns {
		if c.LookedAt == "" {
			steps = append(steps, Step{fmt.Sprintf("look again at %s, %s: %s", c.ID, c.Mark, c.Why()), s.remedy(c)})
		}
	}
	return steps
}

// remedy returns the command that deals with a concern.
func (s Situation) remedy(c graph.Concern) string {
	switch c.Mark {
	case graph.MarkContested:
		return s.Command("why", string(c.ID))
	case graph.MarkCorrected:
		return s.Command("check", string(c.ID), "--by CHECKER --outcome OUTCOME --extent full")
	}
	var hashes []string
	for _, cause := range c.Causes {
		if hash := canon.Short(cause.Hash); hash != "" && !slices.Contains(hashes, hash) {
			hashes = append(hashes, hash)
		}
	}
	text := "…"
	if len(hashes) > 0 {
		text += " (data now " + strings.Join(hashes, ", ") + ")"
	}
	return s.write("note", `"%s" --refers-to %s`, text, c.ID)
}

// export returns the final steps. Plain "export" is refused if a draft exists or
// there are several papers, so those cases get commands of their own.
func (s Situation) export() (steps []Step) {
	for _, p := range s.Papers {
		switch {
		case p.Draft != "":
			steps = append(steps, Step{"complete the draft, and compare it with the record", s.Command("export", "--check", event.ShellWords(p.Draft))})
		case len(s.Papers) > 1:
			steps = append(steps, Step{"export the paper " + p.Name + ", as nothing is open", s.Command("export", "--paper", event.ShellWords(p.Name))})
		}
	}
	if steps == nil {
		return []Step{{"export the study, as nothing is open", s.Command("export")}}
	}
	return steps
}
