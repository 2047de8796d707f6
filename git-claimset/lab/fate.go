package lab

import (
	"cmp"
	"os"
	"time"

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

// followFates brings the events of c up to date with any replays.
func (l *Lab) followFates(c *Change) error {
	text, _ := os.ReadFile(l.StatePath(fatesFile))
	all, _ := record.ParseLines[Fate](string(text))
	if len(all) == 0 {
		return nil
	}
	fates := make(map[string]Fate, len(all))
	for _, f := range all {
		fates[f.Was] = f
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
			now, err := event.Parse(f.Line)
			if err != nil {
				return cmp.Or(rules.Err(f.Refusal), err)
			}
			c.Events[i] = now
		}
	}
	return nil
}
