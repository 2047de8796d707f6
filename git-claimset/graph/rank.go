package graph

import (
	"maps"
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/results"
	"claimset/git-claimset/source"
)

// A Rank says how strong the evidence for a finding's outcome is, whichever
// outcome that is. A higher rank is stronger.
type Rank int

// The ranks.
const (
	Unverified Rank = iota
	AgentReported
	LabRecorded
	ProjectRerun
	SeparateImplementation
	NewData
)

var rankNames = [...]struct{ key, label string }{
	Unverified:             {"unverified", "unverified report"},
	AgentReported:          {"agent_reported", "agent-reported run"},
	LabRecorded:            {"lab_recorded", "lab-recorded run"},
	ProjectRerun:           {"project_rerun", "reproduced in project"},
	SeparateImplementation: {"separate_implementation", "separate implementation"},
	NewData:                {"new_data", "replicated on new data"},
}

// String returns the rank in words.
func (r Rank) String() string { return rankNames[r].label }

// AppendJSON implements canon.Marshaler.
func (r Rank) AppendJSON(dst []byte) []byte { return canon.AppendText(dst, rankNames[r].key) }

// setStrength sets a finding's Rank, Lines and Reruns from its valid evidence.
func (g *Graph) setStrength(f *Finding, status *event.Status) {
	r := g.Record
	var cited, recorded []event.ID
	var lines lines
	for _, edge := range g.Basis(f.ID) {
		if edge.Relation != Cites {
			continue
		}
		cited = append(cited, edge.To)
		e := r.Get(edge.To)
		if e.Withheld() || len(g.Fallen(e.ID)) > 0 || len(g.AtRisk(e.ID)) > 0 || g.allResultsInvalid(edge) {
			continue
		}
		rank := g.rank(e)
		if rank == LabRecorded {
			recorded = append(recorded, r.RunOf(e.ID))
		}
		f.Rank, f.External = max(f.Rank, rank), f.External || g.isExternal(e)
		lines.add(g.provenance(e.ID))
	}
	f.Reruns = g.reruns(status, cited)
	for _, rerun := range f.Reruns {
		if rerun.Agrees && slices.Contains(recorded, rerun.Of) {
			f.Rank = max(f.Rank, rerun.Differs.Rank())
			if rerun.Differs == OtherData {
				lines.add(g.provenance(rerun.Run))
			}
		}
	}
	f.Lines = len(lines)
}

func (g *Graph) allResultsInvalid(edge Edge) bool {
	if !edge.Whole() {
		return false
	}
	all := g.Record.Results(edge.To)
	return len(all) > 0 && !slices.ContainsFunc(all, func(e *event.Event) bool { return len(g.Fallen(e.ID)) == 0 })
}

// rank returns the rank of one piece of evidence, without regard to reruns.
func (g *Graph) rank(e *event.Event) Rank {
	r := g.Record
	switch e.Type {
	case event.TypeResult:
		if g.recordedSuccess(r.RunOf(e.ID)) && !e.Withheld() && e.BodyHash() == e.ContentHash {
			return LabRecorded
		}
	case event.TypeRun:
		all := r.Results(e.ID)
		if slices.ContainsFunc(all, func(result *event.Event) bool { return g.rank(result) == LabRecorded }) {
			return LabRecorded
		} else if len(all) == 0 && g.recordedSuccess(e.ID) {
			return AgentReported
		}
	case event.TypeNote:
		if slices.ContainsFunc(g.Basis(e.ID), func(edge Edge) bool { return g.recordedSuccess(r.RunOf(edge.To)) }) {
			return AgentReported
		}
	}
	return Unverified
}

// recordedSuccess reports whether the tool saw a run succeed, and its results file is
// not known to have been altered since.
func (g *Graph) recordedSuccess(id event.ID) bool {
	run := event.As[event.Run](g.Record.Get(id))
	if run == nil || run.ExitStatus != event.Success || run.Imported() {
		return false
	}
	file := run.Stored(results.FileName)
	return file == nil || !g.altered(record.RunDir(id), *file)
}

func (g *Graph) isExternal(e *event.Event) bool {
	s := event.As[event.Source](e)
	return s != nil && s.Rights.Holder == event.HeldByThirdParty && !slices.ContainsFunc(s.Files, func(file event.File) bool {
		return g.altered(source.Dir(e.ID, s.Visibility), file)
	})
}

func (g *Graph) altered(dir string, file event.File) bool {
	hash := g.files.KeptHash(dir + "/" + file.Path)
	return hash != "" && hash != file.Hash
}

// provenance returns the runs, sources and data that a piece of evidence comes
// from. Evidence that has none of these shares one key.
func (g *Graph) provenance(id event.ID) []string {
	var keys []string
	for _, id := range g.upstream([]event.ID{id}, nil) {
		e := g.Record.Get(id)
		if run := event.As[event.Run](e); run != nil && !run.Imported() {
			keys = append(keys, string(id))
			for _, file := range run.Data {
				keys = append(keys, string(file.Hash))
			}
		} else if e.Type == event.TypeSource {
			keys = append(keys, string(id))
		}
	}
	if len(keys) == 0 {
		return []string{"none"}
	}
	return keys
}

// lines are independent lines of evidence. Each is a set of provenance keys, and
// no two share a key.
type lines []map[string]bool

func (l *lines) add(keys []string) {
	joined := map[string]bool{}
	*l = slices.DeleteFunc(*l, func(line map[string]bool) bool {
		shares := slices.ContainsFunc(keys, func(key string) bool { return line[key] })
		if shares {
			maps.Copy(joined, line)
		}
		return shares
	})
	for _, key := range keys {
		joined[key] = true
	}
	*l = append(*l, joined)
}
