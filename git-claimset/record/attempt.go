package record

import (
	"fmt"

	"claimset/git-claimset/event"
)

// An Attempt is a confirmatory run that was announced before it started. It is
// open until a run event closes it, and holds enough for anyone to write that
// event, so an attempt cannot vanish with the clone that made it.
type Attempt struct {
	Nonce   string   `json:"nonce"`
	Plan    event.ID `json:"plan"` // the version in force
	By      event.ID `json:"by"`
	Command []string `json:"command"`
	event.Code
	Host string     `json:"host"`
	At   event.Time `json:"at"`
}

// Name returns what users call the attempt.
func (a Attempt) Name() string { return a.Nonce[:min(len(a.Nonce), 12)] }

func (a Attempt) String() string {
	return fmt.Sprintf("attempt %s at %s (by %s on %s at %s: %s)", a.Name(), a.Plan, a.By, a.Host, a.At, event.ShellWords(a.Command...))
}

// Attempts returns those of the open attempts that are made under t.
func (t *Test) Attempts(open []Attempt) []Attempt {
	var own []Attempt
	for _, a := range open {
		if t.record.Same(a.Plan, t.ID()) {
			own = append(own, a)
		}
	}
	return own
}

// AttemptWarnings warns of each open attempt under t, and says if other runs have
// decided the plan since.
func (t *Test) AttemptWarnings(open []Attempt) []string {
	var warnings []string
	for _, a := range t.Attempts(open) {
		state := "is still open: it is running, or it ended without being recorded"
		if t.Decided() {
			state = "was never recorded, and " + event.Join(event.IDs(t.Runs), ", ") + " overtook it: the plan may have had more than one attempt"
		}
		warnings = append(warnings, fmt.Sprintf("%s %s", a, state))
	}
	return warnings
}
