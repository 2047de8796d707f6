// Package rules checks one event against the record before it (§6). Writing,
// merging, verifying and every hook all call [Check]. The package does no I/O:
// facts from outside the logs come through [Env].
//
// [Catalogue] lists the rules, including those that other packages check because
// they need a record's files or its git history.
package rules

import (
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// Env gives the rules facts from outside the logs. A check is skipped if the
// field that it needs is not set.
type Env struct {
	// Writing turns on the stricter checks for new events, which records written
	// by other tools do not have to pass.
	Writing bool
	// Anchored reports whether a plan was anchored before a run under it.
	Anchored func(plan, run *event.Event) bool
	// Text returns the text of a source. Known is false if its files are absent.
	Text func(source *event.Event) (text string, known bool, err error)
	// Attempts returns the confirmatory runs that have started and are not recorded yet.
	Attempts func() ([]record.Attempt, error)
	// Harness names the coding agent that the command runs inside, if any.
	Harness string
	// Main is the record of the main log, which has the keys. It is needed for an
	// event of another log.
	Main *record.Record
	// CanSign reports whether the writer can sign with one of keys. If it is set, a
	// new event is checked before it is signed.
	CanSign func(keys []record.Key) bool
}

// A Case is one event being checked, and collects its violations.
type Case struct {
	Record *record.Record
	Event  *event.Event
	Env
	found []*Violation
}

// Check returns every rule that e breaks as the next event of r.
func Check(r *record.Record, e *event.Event, env Env) []*Violation {
	c := &Case{Record: r, Event: e, Env: env}
	c.header()
	c.placement()
	c.signature()
	switch b := e.Body().(type) {
	case *event.Withheld:
		c.withheld(b)
	case *event.Malformed:
		c.malformed(b)
	default:
		c.references(b)
		c.body(b)
		c.extensions(b)
	}
	return c.found
}

func (c *Case) body(body event.Body) {
	switch b := body.(type) {
	case *event.Init:
		c.init(b)
	case *event.Actor:
		c.actor(b)
	case *event.Question:
		c.Need("text", b.Text)
	case *event.Note:
		c.Need("text", b.Text)
		c.approverNote()
	case *event.Term:
		c.term(b)
	case *event.Hypothesis:
		c.hypothesis(b)
	case *event.Status:
		c.status(b)
	case *event.Assumption:
		c.assumption(b)
	case *event.Decision:
		c.decision(b)
		c.rejection()
	case *event.Plan:
		c.plan(b)
	case *event.Approval:
		c.approval(b)
	case *event.Run:
		c.run(b)
	case *event.Result:
		c.result(b)
	case *event.Deviation:
		c.deviation(b)
	case *event.Check:
		c.check(b)
	case *event.Artefact:
		c.artefact(b)
	case *event.Source:
		c.source(b)
	case *event.Merge:
		c.merge(b)
	case *event.Paper:
		c.paper(b)
	case *event.Relocation:
		c.relocation(b)
	case *event.Extension:
		c.declaration(b)
	}
}

// Break reports that the event breaks rule.
func (c *Case) Break(rule Rule, format string, args ...any) *Reported {
	return c.Fail(Refuse(rule, format, args...))
}

// Fail reports an existing violation against the event.
func (c *Case) Fail(v *Violation) *Reported {
	c.found = append(c.found, v.At(c.Event))
	return (*Reported)(v)
}

// Need requires a field to hold more than white space.
func (c *Case) Need(field, value string) {
	if event.Blank(value) {
		c.Break(Schema, "the %s needs its %s", c.Event.Type, field)
	}
}

// OneOf requires a field to hold one of a closed list of values.
func OneOf[S ~string](c *Case, field string, value S, allowed []S) {
	if !slices.Contains(allowed, value) {
		c.Break(Schema, "%s must be one of %s, not %q", field, event.Join(allowed, ", "), value)
	}
}

// Time requires an optional field to hold a UTC time.
func (c *Case) Time(field string, t event.Time) {
	if t != "" && !t.Valid() {
		c.Break(Schema, "%s must be a UTC time such as 2026-10-15T10:00:00Z, not %q", field, t)
	}
}
