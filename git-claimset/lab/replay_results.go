package lab

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"time"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
)

// A ReplayResult says what a replay did to one event or attempt. Results are
// saved in a file, because the command that wrote the event may be another
// process that has yet to print its ID.
type ReplayResult struct {
	Was     string             `json:"was"`            // the event's old header hash, or the attempt's nonce
	Line    string             `json:"line,omitempty"` // the event as it is now
	Refusal []*rules.Violation `json:"refusal,omitempty"`
}

const replayResultsFile = "fates.jsonl"

// SaveReplayResults saves what a replay did. The caller holds the lock.
func (l *Lab) SaveReplayResults(results []ReplayResult) error {
	path := l.StatePath(replayResultsFile)
	// No command waits a day for its result.
	if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) > 24*time.Hour {
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	return AppendTo(path, record.FormatLines(results))
}

// replayResults returns the saved results by their Was. The events are already
// recorded, so a file that cannot be read gives only a warning.
func (l *Lab) replayResults() map[string]ReplayResult {
	var all []ReplayResult
	text, err := os.ReadFile(l.StatePath(replayResultsFile))
	if err == nil {
		all, err = record.ParseLines[ReplayResult](string(text))
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		l.Say(Warning, "cannot read %s, so the IDs of replayed events may be out of date: %v", l.StatePath(replayResultsFile), err)
	}
	results := make(map[string]ReplayResult, len(all))
	for _, r := range all {
		results[r.Was] = r
	}
	return results
}

// Replayed returns the current form of the event that had this header hash, or
// nil if no recent replay has changed it.
func (l *Lab) Replayed(hash canon.Hash) (now *event.Event) {
	results := l.replayResults()
	for {
		e, err := event.Parse(results[string(hash)].Line)
		if err != nil { // there is no later form
			return now
		}
		delete(results, string(hash))
		now, hash = e, e.Hash()
	}
}

// applyReplayResults replaces the events of c by their replayed forms, or
// returns the reason why a replay refused c.
func (l *Lab) applyReplayResults(c *Change) error {
	results := l.replayResults()
	if len(results) == 0 {
		return nil
	}
	if c.Opens != nil {
		return rules.Err(results[c.Opens.Nonce].Refusal)
	}
	for i := range c.Events {
		for {
			was := string(c.Events[i].Hash())
			r, replayed := results[was]
			if !replayed {
				break
			}
			delete(results, was)
			l.replayed = true
			now, err := event.Parse(r.Line)
			if err != nil {
				return cmp.Or(rules.Err(r.Refusal), err)
			}
			c.Events[i] = now
		}
	}
	return nil
}
