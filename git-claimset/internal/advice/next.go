// Package advice tells a person or an agent what to do next in a study. It lists
// the open steps with their commands, and fits a briefing into the space that a
// coding agent accepts. It does no I/O.
package advice

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/graph"
	"claimset/git-claimset/record"
)

// A Step is something that remains to be done. In its command, … and words in
// capitals are for the user to fill in.
type Step struct {
	Step    string `json:"step"`
	Command string `json:"command"`
}

func (s Step) String() string { return s.Step + ": " + s.Command }

// A Situation is the state of a record, together with who is asking for advice.
type Situation struct {
	Logs   *record.Logs
	Record *record.Record // the view of Logs that Actor has
	Actor  event.ID       // empty if nobody writes by default
	// InHarness says that an agent is asking, even if it has not registered.
	InHarness bool
	Attempts  []record.Attempt
	// Evidence is left empty after a write, because assessing it hashes data files.
	Evidence graph.Assessment
	Papers   []Paper // empty if the caller did not look for drafts
	// Where holds the flags that a command needs to find the lab, and As those
	// that it needs to write as Actor.
	Where, As []string
}

// A Paper is something to export, and the path of its draft if there is one.
type Paper struct{ Name, Draft string }

// A Stage finds the open steps of one kind.
type Stage func(Situation) []Step

// Steps yields the open steps in the order in which to take them: those of the
// built-in stages, then those of the further ones. If none is open, it suggests
// the export. Stages run lazily, so asking for only the first step is cheap.
func (s Situation) Steps(further ...Stage) iter.Seq[Step] {
	builtIn := []Stage{
		Situation.register, Situation.ask, Situation.hypothesise, Situation.plan,
		Situation.approve, Situation.run, Situation.recordVerdicts, Situation.confirm,
		Situation.resolveDisputes, Situation.reviewConcerns, Situation.merge,
	}
	return func(yield func(Step) bool) {
		finished := true
		for _, stage := range slices.Concat(builtIn, further) {
			for _, step := range stage(s) {
				if finished = false; !yield(step) {
					return
				}
			}
		}
		if finished {
			slices.Values(s.export())(yield)
		}
	}
}

// Command returns a command line for this lab. Args must already be quoted for the shell.
func (s Situation) Command(verb string, args ...string) string {
	words := event.ShellWords(append([]string{"git", "claimset", verb}, s.Where...)...)
	return strings.Join(append([]string{words}, args...), " ")
}

// write is Command for a verb that writes, and so also needs the flags in As.
func (s Situation) write(verb, format string, args ...any) string {
	s.Where = slices.Concat(s.Where, s.As)
	return s.Command(verb, fmt.Sprintf(format, args...))
}
