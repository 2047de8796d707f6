package lab

import (
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
)

// Start opens an actor's own log (§3.5), and returns its name.
func (tx *Tx) Start(actor event.ID) (string, error) {
	main := tx.Main()
	name := string(main.Root(actor))
	switch e := main.Get(actor); {
	case main.ContributorOf(actor) != "":
		return "", rules.WritesElsewhere(actor, main.ContributorOf(actor))
	case e == nil || e.Type != event.TypeActor:
		return "", rules.Refuse(rules.L8, "%q is not a registered actor", actor).Try("git claimset start --by AC2")
	case tx.Logs.MergeOf(name) != nil:
		return "", rules.Refuse(rules.L10, "the log of %s has been merged, and an actor has only one", actor).
			Try("register the agent again as a new actor, and start that one's log")
	case tx.Logs.Log(name) != nil:
		return "", rules.Refuse(rules.L10, "%s already has an open log", actor).Try("git claimset summary --by %s", actor)
	}
	tx.open(name)
	return name, nil
}

func (tx *Tx) open(name string) {
	tx.Logs.AddLog(&record.Log{Name: name})
	tx.AddText(record.LogPath(name), "")
}

// Merge appends a merge event and then the events of the named logs, or of every
// open log if none is named. A log is named by its actor's ID or its contributor's
// key.
func (tx *Tx) Merge(d Draft, names []string) (*event.Event, error) {
	if err := tx.sign(); err != nil { // the copies take their signatures from the originals
		return nil, err
	}
	logs, err := tx.mergeable(names)
	if err != nil {
		return nil, err
	}
	merged := record.Interleave(logs)
	d.Body = record.Announce(logs)
	merge, err := tx.Append(d)
	if err != nil {
		return nil, err
	}
	// These events were held to the stricter checks when they were written.
	env := tx.Env
	defer func() { tx.Env = env }()
	tx.Env = rules.Env{Text: env.Text}
	for _, e := range merged {
		h := e.Header
		h.Origin = &event.Origin{Log: record.LogPath(record.WrittenIn(e)), Seq: e.Seq, HeaderHash: e.Hash()}
		h.Seq, h.Prev = tx.Main().Next()
		if err := tx.add(tx.Main(), e.Copy(h, e.Raw)); err != nil {
			return nil, mergeRefusal(e, "no longer fits the main log", rules.Violations(err))
		}
	}
	return merge, nil
}

// mergeable returns the logs to merge, each verified on its own.
func (tx *Tx) mergeable(names []string) ([]*record.Log, error) {
	logs := tx.Logs.Unmerged()
	refersTo := func(name string, log *record.Log) bool {
		return name == log.Name || name == record.Prefix(log.Name) || tx.Logs.OpenLog(tx.Main(), event.ID(name)) == log.Name
	}
	for _, name := range names {
		if !slices.ContainsFunc(logs, func(log *record.Log) bool { return refersTo(name, log) }) {
			return nil, rules.Refuse(rules.L10, "%s has no open log", name).Try("git claimset summary lists the open logs")
		}
	}
	logs = slices.DeleteFunc(logs, func(log *record.Log) bool {
		return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return refersTo(name, log) })
	})
	if len(logs) == 0 {
		return nil, rules.Refuse(rules.L10, "there is no open agent log to merge").Try("an agent opens one with git claimset start")
	}
	for _, log := range logs {
		if err := rules.Err(rules.AgentLog(tx.Logs, tx.Main(), log)); err != nil {
			return nil, err
		}
		r := tx.Logs.Before(log.Name)
		for _, e := range log.Events {
			if broken := rules.Check(r, e, rules.Env{Text: tx.Env.Text, Main: tx.Main()}); len(broken) > 0 {
				return nil, mergeRefusal(e, "is not valid in its own log", broken)
			}
			r.Add(e)
		}
	}
	return logs, nil
}

func mergeRefusal(e *event.Event, problem string, violations []*rules.Violation) error {
	for _, v := range violations {
		v.Message = "nothing was merged, because " + string(e.ID) + " " + problem + ": " + v.Message
	}
	return rules.Err(violations)
}
