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
	case e == nil || e.Type != event.TypeActor:
		return "", rules.Refuse("L8", "%q is not a registered actor", actor).Try("git claimset start --by AC2")
	case tx.Logs.MergeOf(name) != nil:
		return "", rules.Refuse("L10", "the log of %s has been merged, and an actor has only one", actor).
			Try("register the agent again as a new actor, and start that one's log")
	case tx.Logs.Log(name) != nil:
		return "", rules.Refuse("L10", "%s already has an open log", actor).Try("git claimset summary --by %s", actor)
	}
	tx.Logs.AddLog(&record.Log{Name: name})
	tx.AddText(record.LogPath(name), "")
	return name, nil
}

// Merge appends a merge event and then the events of the named agents' logs,
// or of every open log if none is named.
func (tx *Tx) Merge(d Draft, agents []event.ID) (*event.Event, error) {
	logs, err := tx.mergeable(agents)
	if err != nil {
		return nil, err
	}
	merged := record.Interleave(logs)
	body := &event.Merge{EventsMerged: len(merged)}
	for _, log := range logs {
		body.Agents = append(body.Agents, event.ID(log.Name))
	}
	d.Body = body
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
		h.Origin = &event.Origin{Log: record.LogPath(e.ID.Log()), Seq: e.Seq, HeaderHash: e.Hash()}
		h.Seq, h.Prev = tx.Main().Next()
		if err := tx.add(tx.Main(), event.Assemble(h, e.Raw)); err != nil {
			return nil, blame(e, "no longer fits the main log", rules.Violations(err))
		}
	}
	return merge, nil
}

// mergeable returns the logs to merge, each verified on its own.
func (tx *Tx) mergeable(agents []event.ID) ([]*record.Log, error) {
	logs := tx.Logs.Unmerged()
	for _, agent := range agents {
		if tx.Logs.OpenLog(tx.Main(), agent) == "" {
			return nil, rules.Refuse("L10", "%s has no open log", agent).Try("git claimset summary lists the open logs")
		}
	}
	logs = slices.DeleteFunc(logs, func(log *record.Log) bool {
		_, named := tx.Main().Among(agents, event.ID(log.Name))
		return len(agents) > 0 && !named
	})
	if len(logs) == 0 {
		return nil, rules.Refuse("L10", "there is no open agent log to merge").Try("an agent opens one with git claimset start")
	}
	for _, log := range logs {
		if err := rules.Err(rules.AgentLog(tx.Logs, tx.Main(), log)); err != nil {
			return nil, err
		}
		r := tx.Logs.Before(log.Name)
		for _, e := range log.Events {
			if broken := rules.Check(r, e, rules.Env{Text: tx.Env.Text}); len(broken) > 0 {
				return nil, blame(e, "is not valid in its own log", broken)
			}
			r.Add(e)
		}
	}
	return logs, nil
}

func blame(e *event.Event, problem string, violations []*rules.Violation) error {
	for _, v := range violations {
		v.Message = "nothing was merged, because " + string(e.ID) + " " + problem + ": " + v.Message
	}
	return rules.Err(violations)
}
