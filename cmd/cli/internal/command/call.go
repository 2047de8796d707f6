package command

import (
	"io"
	"strings"

	"claimset/cmd/internal/app"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
)

// A Call is one use of a verb.
type Call struct {
	Verb  *Verb
	Flags *Flags
	Args  []string // the positional arguments

	Stdin          io.Reader
	Stdout, Stderr io.Writer

	// The common flags, as they were given.
	JSON                 bool
	Lab, Study           string
	By, Supersedes       event.ID
	DryRun, AllowSecrets bool

	program   Program
	session   *app.Session
	advised   []string // the hints about a sandbox that have been given
	outputErr error
}

func (c *Call) commonFlags(v *Verb) *Flags {
	f := NewFlags()
	switch v.Access {
	case Reads:
		f.ID(&c.By, "by", "read through the open agent log of this `ACTOR`")
	case Writes:
		f.ID(&c.By, "by", "the `ACTOR` who writes; else $CLAIMSET_ACTOR, else whoever last registered themselves here")
		f.ID(&c.Supersedes, "supersedes", "record this as a correction of the event `ID`")
		f.Switch(&c.AllowSecrets, "allow-secrets", "record text even if it looks like a credential")
	}
	if v.Access >= Keeps || v.Changes {
		f.Switch(&c.DryRun, "dry-run", "make the checks, and write nothing")
	}
	if v.Access != Standalone {
		f.Text(&c.Study, "study", "the `NAME` of the study, if there are several; else $CLAIMSET_STUDY")
		f.Text(&c.Lab, "lab", "the `DIR` that holds the lab; else $CLAIMSET_LAB")
	}
	f.Switch(&c.JSON, "json", "print the result, or the refusal, as JSON")
	return f
}

// Arg returns a positional, or "" for an optional one that was left out.
func (c *Call) Arg(i int) string {
	if i >= len(c.Args) {
		return ""
	}
	return c.Args[i]
}

// IDs returns the positional arguments as IDs, with spaces or commas between them.
func (c *Call) IDs() []event.ID { return splitIDs(strings.Join(c.Args, " ")) }

// Program returns the program that the call is made to.
func (c *Call) Program() Program { return c.program }

// Session returns the call's session with the application layer. It is made from
// the common flags on first use.
func (c *Call) Session() *app.Session {
	if c.session == nil {
		c.session = &app.Session{
			Lab: c.Lab, Study: c.Study, By: c.By, Supersedes: c.Supersedes,
			ReadOnly: c.Verb != nil && c.Verb.Access == Inspects, WillWrite: c.Verb != nil && c.Verb.Access == Writes,
			DryRun: c.DryRun, AllowSecrets: c.AllowSecrets, Version: c.program.Version, Tell: c.Tell,
		}
	}
	return c.session
}

// Append writes one event and prints it. It is all that most verbs do.
func (c *Call) Append(body event.Body) error { return c.Wrote(c.Session().Append(body)) }

// AppendWith is like Append, for a body that depends on the current record.
func (c *Call) AppendWith(body func(*lab.Tx) event.Body) error {
	return c.Wrote(c.Session().Write(func(tx *lab.Tx, d lab.Draft) error { return app.AppendAll(tx, d, body(tx)) }))
}

// Wrote prints the change that a use case returned, or passes on its error.
func (c *Call) Wrote(change *lab.Change, err error) error {
	if err == nil {
		c.PrintChange(change)
	}
	return err
}

// PrintChange prints the ID of each event written, or under --json the whole of
// the last, which is the one that was asked for. If none was written, the JSON is {}.
func (c *Call) PrintChange(change *lab.Change) {
	var last any = struct{}{}
	if len(change.Events) > 0 {
		last = app.Last(change)
	}
	c.Print(last, func() {
		for _, e := range change.Events {
			c.Linef("%s", e.ID)
		}
	})
}
