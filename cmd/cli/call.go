package cli

import (
	"cmp"
	"io"
	"os"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/runner"
	"claimset/refs"
)

// A Call is one use of a verb.
type Call struct {
	Verb  *Verb
	Flags *Flags
	Args  []string // the positionals

	Stdin          io.Reader
	Stdout, Stderr io.Writer

	// The common flags, as they were given.
	JSON                 bool
	Lab, Study           string
	By, Supersedes       event.ID
	DryRun, AllowSecrets bool

	place     *refs.Place
	warned    bool     // of writing as a person inside a harness
	advised   []string // the ways through a sandbox that have been given
	outputErr error
}

func (c *Call) commonFlags(v *Verb) *Flags {
	f := newFlags()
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

// Where says which lab the call means. Either flag overrides both variables.
func (c *Call) Where() refs.Where {
	where := refs.Where{Dir: ".", Lab: c.Lab, Study: c.Study, Tell: c.Tell}
	if cmp.Or(c.Lab, c.Study) == "" {
		where.Lab, where.Study = os.Getenv("CLAIMSET_LAB"), os.Getenv("CLAIMSET_STUDY")
	}
	return where
}

// Open returns the lab that the call means.
func (c *Call) Open() (*refs.Place, error) {
	if c.place == nil {
		place, err := refs.Find(c.Where())
		if err != nil {
			return nil, err
		}
		place.DryRun, place.AllowSecrets = c.DryRun, c.AllowSecrets
		c.place = place
		runner.Recover(place.Lab)
	}
	return c.place, nil
}

// Load returns the lab's logs, and the record as the call's actor sees it.
func (c *Call) Load() (*record.Logs, *record.Record, error) {
	place, err := c.Open()
	if err != nil {
		return nil, nil, err
	}
	logs, err := place.Load()
	if err != nil {
		return nil, nil, err
	}
	view := logs.View("")
	if log := logs.OpenLog(view, c.Actor(view)); log != "" {
		view = logs.View(log)
	}
	return logs, view, nil
}

// Write makes one change to the lab. Build is given a draft that names the
// writer and what is superseded, and may be called more than once.
func (c *Call) Write(build func(tx *lab.Tx, d lab.Draft) error) (*lab.Change, error) {
	place, err := c.Open()
	if err != nil {
		return nil, err
	}
	change, err := place.Write(func(tx *lab.Tx) error {
		by, err := c.Writer(tx.Main())
		if err != nil {
			return err
		}
		return build(tx, lab.Draft{By: by, Supersedes: c.Supersedes})
	})
	if err == nil && c.DryRun {
		c.Say(lab.Info, "dry run: nothing was written")
	}
	return change, err
}

// writeOnLatest is Write for a change that must first take in what other clones
// have pushed, since the rules would not notice that it is out of date.
func (c *Call) writeOnLatest(build func(*lab.Tx, lab.Draft) error) (*lab.Change, error) {
	place, err := c.Open()
	if err != nil {
		return nil, err
	}
	if !c.DryRun {
		place.Keeper.Refresh()
	}
	return c.Write(build)
}

// Append writes one event and prints it. It is all that most verbs do.
func (c *Call) Append(body event.Body) error {
	return c.AppendWith(func(*lab.Tx) event.Body { return body })
}

// AppendWith is Append for a body that depends on the record as it stands.
func (c *Call) AppendWith(body func(*lab.Tx) event.Body) error {
	change, err := c.Write(func(tx *lab.Tx, d lab.Draft) error {
		d.Body = body(tx)
		_, err := tx.Append(d)
		return err
	})
	if err == nil {
		c.PrintChange(change)
	}
	return err
}

// PrintChange prints the ID of each event written, or under --json the whole of
// the last, which is the one that was asked for.
func (c *Call) PrintChange(change *lab.Change) {
	if n := len(change.Events); n > 0 {
		c.Print(change.Events[n-1], func() {
			for _, e := range change.Events {
				c.Linef("%s", e.ID)
			}
		})
	}
}
