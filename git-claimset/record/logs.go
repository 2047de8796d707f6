package record

import (
	"cmp"
	"slices"
	"strings"

	"claimset/git-claimset/event"
)

// The files of a lab, relative to its folder (§3).
const (
	MainLogPath     = "lab.jsonl"
	AgentsDir       = "agents"
	ContributorsDir = "contributors"
	ReceiptsPath    = "anchors.jsonl"
	ConfigPath      = "config.json"
	KeptOutPath     = "kept-out.jsonl"
	RunsDir         = "runs"
	SourcesDir      = "sources"
	PrivateDir      = "private"
)

// LogDirs are the folders that hold the logs other than the main one.
var LogDirs = []string{AgentsDir, ContributorsDir}

// LogPath returns the file of the named log; "" names the main log.
func LogPath(name string) string {
	switch key, _ := ContributorOf(name); {
	case name == "":
		return MainLogPath
	case key != "":
		return ContributorsDir + "/" + name + ".jsonl"
	case strings.Contains(name, "/"):
		return name + ".jsonl"
	}
	return AgentsDir + "/" + name + ".jsonl"
}

// LogName returns the name of the log kept in file, and whether it is a log.
// If the file's name is not valid in its folder, the log's name includes the
// folder, so that the log is read and refused rather than ignored.
func LogName(file string) (string, bool) {
	if file == MainLogPath {
		return "", true
	}
	stem, isLog := strings.CutSuffix(file, ".jsonl")
	dir, name, _ := strings.Cut(stem, "/")
	switch {
	case !isLog || !slices.Contains(LogDirs, dir) || strings.Contains(name, "/"):
		return "", false
	case LogPath(name) == file:
		return name, true
	}
	return stem, true
}

// AppendOnly reports whether a file of a lab may only ever grow.
func AppendOnly(file string) bool {
	_, isLog := LogName(file)
	return isLog || file == ReceiptsPath || file == KeptOutPath
}

// RunDir returns the folder of a run's outputs.
func RunDir(run event.ID) string { return RunsDir + "/" + string(run) }

// A Log is the main log, an agent's or a contributor's.
type Log struct {
	Name   string
	Events []*event.Event
	Bad    []*event.LineError
}

// ParseLog reads the text of the named log.
func ParseLog(name, text string) *Log {
	events, bad := event.ParseLog(text)
	for _, e := range events {
		e.Log = name
	}
	return &Log{name, events, bad}
}

// Logs are all the logs of a lab, with the receipts that anchor them.
type Logs struct {
	Main     *Log
	Agents   []*Log // ordered by actor, and followed by the contributors'
	Receipts []Receipt
	// Rows is given to every record that is made from the logs. It may be nil.
	Rows RowReader
	// KeptOut is the text of the list of files that are kept out of git. Few commands parse it.
	KeptOut string
}

// KeepsOut reports whether a file of the lab is listed as kept out of git.
func (l *Logs) KeepsOut(file string) bool {
	listed, _ := ParseLines[KeptOut](l.KeptOut) // verify reports a damaged line
	return slices.ContainsFunc(listed, func(k KeptOut) bool { return k.Path == file })
}

// All returns the main log and then the others.
func (l *Logs) All() []*Log { return append([]*Log{l.Main}, l.Agents...) }

// Log returns the named log, or nil.
func (l *Logs) Log(name string) *Log {
	for _, log := range l.All() {
		if log.Name == name {
			return log
		}
	}
	return nil
}

// AddLog adds an agent's or a contributor's log, keeping their order.
func (l *Logs) AddLog(log *Log) {
	l.Agents = append(l.Agents, log)
	slices.SortFunc(l.Agents, func(a, b *Log) int { return compareLogs(a.Name, b.Name) })
}

// Clone returns a copy that can be appended to without changing l.
func (l *Logs) Clone() *Logs {
	clone := func(log *Log) *Log { return &Log{log.Name, slices.Clip(log.Events), log.Bad} }
	c := &Logs{Main: clone(l.Main), Receipts: slices.Clip(l.Receipts), Rows: l.Rows, KeptOut: l.KeptOut}
	for _, log := range l.Agents {
		c.Agents = append(c.Agents, clone(log))
	}
	return c
}

// Base returns how many events of the main log precede an agent log's first event,
// or -1 if that links to none of them. For an empty log, it is all of them.
func (l *Logs) Base(log *Log) int {
	main := l.Main.Events
	if len(log.Events) == 0 {
		return len(main)
	}
	for i, e := range main {
		if e.Prev == log.Events[0].Prev && i > 0 {
			return i
		}
	}
	if head := last(main); head != nil && head.Hash() == log.Events[0].Prev {
		return len(main)
	}
	return -1
}

// Before returns the record that the first event of the named log is added to.
func (l *Logs) Before(name string) *Record {
	if name == "" {
		r := New(len(l.Main.Events) + 1)
		r.Rows = l.Rows
		return r
	}
	return l.BranchAt(max(l.Base(l.Log(name)), 0), name)
}

// BranchAt returns the record that the named log begins from, given its base.
func (l *Logs) BranchAt(base int, name string) *Record {
	r := Of(l.Main.Events[:base])
	r.Rows = l.Rows
	r.Branch(name)
	return r
}

// View returns what the writer of the named log sees.
func (l *Logs) View(name string) *Record {
	r := l.Before(name)
	for _, e := range l.Log(name).Events {
		r.Add(e)
	}
	return r
}

// MergeOf returns the event that merged the named log, or nil.
func (l *Logs) MergeOf(name string) *event.Event { return mergeAmong(l.Main.Events, name) }

// MergeOf returns the event of r that merged the named log, or nil.
func (r *Record) MergeOf(log string) *event.Event { return mergeAmong(r.All(event.TypeMerge), log) }

func mergeAmong(events []*event.Event, name string) *event.Event {
	for _, e := range events {
		if e.Type != event.TypeMerge {
			continue
		}
		if merge := event.As[event.Merge](e); merge != nil && slices.Contains(MergedLogs(merge), name) {
			return e
		}
	}
	return nil
}

// Announce returns the body of the event that merges these logs.
func Announce(logs []*Log) *event.Merge {
	merge := new(event.Merge)
	for _, log := range logs {
		if merge.EventsMerged += len(log.Events); Contributed(log.Name) {
			merge.Contributors = append(merge.Contributors, LogPath(log.Name))
		} else {
			merge.Agents = append(merge.Agents, event.ID(log.Name))
		}
	}
	return merge
}

// MergedLogs returns the names of the logs that a merge event lists.
func MergedLogs(merge *event.Merge) []string {
	names := make([]string, len(merge.Agents))
	for i, agent := range merge.Agents {
		names[i] = string(agent)
	}
	for _, file := range merge.Contributors {
		if name, isLog := LogName(file); isLog && name != "" {
			names = append(names, name)
		}
	}
	return names
}

// Unmerged returns the agents' and contributors' logs that are still open.
func (l *Logs) Unmerged() []*Log {
	return slices.DeleteFunc(slices.Clone(l.Agents), func(log *Log) bool { return l.MergeOf(log.Name) != nil })
}

// Holding returns the name of the open log that holds id, or "" for the main log.
func (l *Logs) Holding(id event.ID) string {
	p, _ := id.Parts()
	p.Row = 0
	holder := p.ID()
	for _, log := range l.Agents {
		// A contributor's later log shares its prefix with those that are merged.
		holds := log.Name == p.Log || Prefix(log.Name) == p.Log && slices.ContainsFunc(log.Events, func(e *event.Event) bool { return e.ID == holder })
		if holds && l.MergeOf(log.Name) == nil {
			return log.Name
		}
	}
	return ""
}

// Interleave returns the events of logs in the order of a merge: by time, each
// log's own order kept, ties going to the lower actor (§3.5) and then to the
// lower contributor's key.
func Interleave(logs []*Log) []*event.Event {
	var merged []*event.Event
	taken := make([]int, len(logs))
	for {
		var next *event.Event
		from := 0
		for i, log := range logs {
			if taken[i] == len(log.Events) {
				continue
			}
			e := log.Events[taken[i]]
			if next == nil || cmp.Or(cmp.Compare(e.At, next.At), compareLogs(log.Name, logs[from].Name)) < 0 {
				next, from = e, i
			}
		}
		if next == nil {
			return merged
		}
		merged = append(merged, next)
		taken[from]++
	}
}

// OpenLog returns the name of the log that an actor writes to: its own or its
// contributor's while that is open, otherwise "" for the main log.
func (l *Logs) OpenLog(main *Record, actor event.ID) string {
	for _, log := range l.Agents {
		if (main.Same(event.ID(log.Name), actor) || Prefix(log.Name) == actor.Contributor()) && main.MergeOf(log.Name) == nil {
			return log.Name
		}
	}
	return ""
}
