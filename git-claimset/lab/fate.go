package lab

import (
	"cmp"
	"os"
	"time"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
)

// A Fate says what became of an event, or of an attempt, when it was replayed.
// The command that wrote it may be another process, still waiting to report it.
type Fate struct {
	Was     string             `json:"was"` // header hash or nonce
	Line    string             `json:"line,omitempty"`
	Refusal []*rules.Violation `json:"refusal,omitempty"`
}

const fatesFile = "fates.jsonl"

// RecordFates notes what a replay did. The caller holds the lock.
func (l *Lab) RecordFates(fates []Fate) error {
	path := l.StatePath(fatesFile)
	if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) > 24*time.Hour {
		_ = os.Remove(path) // no command waits that long
	}
	return AppendTo(path, record.FormatLines(fates))
}

func (l *Lab) fates() map[string]Fate {
	text, _ := os.ReadFile(l.StatePath(fatesFile))
	all, _ := record.ParseLines[Fate](string(text))
	fates := make(map[string]Fate, len(all))
	for _, f := range all {
		fates[f.Was] = f
	}
	return fates
}

// Replayed returns what recent replays made of the event with this header hash,
// or nil if they left it alone.
func (l *Lab) Replayed(hash canon.Hash) (now *event.Event) {
	fates := l.fates()
	for {
		e, err := event.Parse(fates[string(hash)].Line)
		if err != nil {
			return now
		}
		delete(fates, string(hash))
		now, hash = e, e.Hash()
	}
}

// followFates brings the events of c up to date with any replays.
func (l *Lab) followFates(c *Change) error {
	fates := l.fates()
	if len(fates) == 0 {
		return nil
	}
	if c.Opens != nil {
		return rules.Err(fates[c.Opens.Nonce].Refusal)
	}
	for i := range c.Events {
		for {
			was := string(c.Events[i].Hash())
			f, replayed := fates[was]
			if !replayed {
				break
			}
			delete(fates, was)
			l.replayed = true
			now, err := event.Parse(f.Line)
			if err != nil {
				return cmp.Or(rules.Err(f.Refusal), err)
			}
			c.Events[i] = now
		}
	}
	return nil
}
