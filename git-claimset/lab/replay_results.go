package lab

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"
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
	// Replay identifies the replay. Two events can have the same content, so one
	// event's new hash may be another's old hash in the same replay.
	Replay string `json:"replay,omitempty"`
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

// A replayLog holds the saved results, oldest first.
type replayLog struct {
	results []ReplayResult
	index   map[string][]int // positions in results, by Was
}

// readReplayLog reads the saved results. The events are already recorded, so a
// file that cannot be read gives only a warning.
func (l *Lab) readReplayLog() replayLog {
	log := replayLog{index: map[string][]int{}}
	text, err := os.ReadFile(l.StatePath(replayResultsFile))
	if err == nil {
		log.results, err = record.ParseLines[ReplayResult](string(text))
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		l.Say(Warning, "cannot read %s, so the IDs of replayed events may be out of date: %v", l.StatePath(replayResultsFile), err)
	}
	for i, r := range log.results {
		log.index[r.Was] = append(log.index[r.Was], i)
	}
	return log
}

// follow traces an event's hash or an attempt's nonce through each replay in
// turn. It returns the event's latest form, which is nil if it was not replayed,
// or the reason why a replay refused it.
func (log replayLog) follow(was string) (now *event.Event, err error) {
	last, replay := -1, ""
	later := func(i int) bool { return i > last && (replay == "" || log.results[i].Replay != replay) }
	for {
		n := slices.IndexFunc(log.index[was], later)
		if n < 0 {
			return now, nil
		}
		last = log.index[was][n]
		r := log.results[last]
		e, err := event.Parse(r.Line)
		if err != nil {
			return now, cmp.Or(rules.Err(r.Refusal), err)
		}
		now, was, replay = e, string(e.Hash()), r.Replay
	}
}

// Replayed returns the current form of the event that had this header hash, or
// nil if no recent replay has changed it.
func (l *Lab) Replayed(hash canon.Hash) (now *event.Event) {
	now, _ = l.readReplayLog().follow(string(hash)) // a refused event has no later form
	return now
}

// applyReplayResults replaces the events of c by their replayed forms, or
// returns the reason why a replay refused c.
func (l *Lab) applyReplayResults(c *Change) error {
	log := l.readReplayLog()
	if len(log.results) == 0 {
		return nil
	}
	if c.Opens != nil {
		_, err := log.follow(c.Opens.Nonce)
		return err
	}
	for i, e := range c.Events {
		now, err := log.follow(string(e.Hash()))
		l.replayed = l.replayed || now != nil || err != nil
		if err != nil {
			return err
		} else if now != nil {
			c.Events[i] = now
		}
	}
	return nil
}
