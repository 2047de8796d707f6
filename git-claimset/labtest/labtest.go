// Package labtest forges records for tests and benchmarks. The hash chain is
// always correct and no rule is checked, so a record can break exactly one.
//
// A body is given as a JSON merge patch (RFC 7386) over a valid body of its
// type, so that a test spells out only what it is about:
//
//	l := labtest.Begin("0.21")
//	l.Add(event.Header{ID: "PL1"}, `{"runs": 2}`)
//	l.Run(event.Header{ID: "RN1"}, `{}`, `[{"variable": "gain", "value": 2}]`)
package labtest

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing/fstest"
	"time"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/results"
	"claimset/git-claimset/source"
)

// A Lab is a record being forged. Its methods panic on what only a mistake in
// a test can cause, such as a patch that is not JSON.
type Lab struct {
	*record.Logs
	// Files are the files to write beside the logs, by their path in the lab.
	Files map[string]string
}

// New returns a lab without events.
func New() *Lab { return &Lab{&record.Logs{Main: new(record.Log)}, map[string]string{}} }

// Begin returns a lab of the given version that holds INIT, the person AC1,
// the agent AC2, the question Q1 and the hypothesis H1.
func Begin(version string) *Lab {
	l := New()
	l.Add(event.Header{ID: event.InitID}, fmt.Sprintf(`{"lab_spec_version": %q}`, version))
	l.Add(event.Header{ID: "AC1"}, `{"kind": "human", "name": "Researcher", "models": null}`)
	for _, id := range []event.ID{"AC2", "Q1", "H1"} {
		l.Add(event.Header{ID: id}, `{}`)
	}
	return l
}

// Read loads the logs of the lab in dir.
func Read(dir string) (*Lab, error) {
	texts, err := lab.ReadTexts(os.DirFS(dir))
	if err != nil {
		return nil, err
	}
	logs, err := texts.Logs()
	return &Lab{logs, map[string]string{}}, err
}

// Add appends an event to the log that its ID belongs to. Of the header only
// the ID is needed: the type follows from it, an actor registers itself, an
// agent writes its own log, a contributor theirs, and AC1 the rest.
func (l *Lab) Add(h event.Header, patch string) *event.Event { return l.AddTo(l.logOf(h.ID), h, patch) }

// logOf returns the log that id belongs to: the latest, if a contributor has several.
func (l *Lab) logOf(id event.ID) string {
	name := id.Log()
	for _, log := range l.Agents {
		if record.Prefix(log.Name) == id.Log() {
			name = log.Name
		}
	}
	return name
}

// AddTo is Add for the named log, whatever the ID; "" is the main log.
func (l *Lab) AddTo(log string, h event.Header, patch string) *event.Event {
	switch h.Type = cmp.Or(h.Type, h.ID.Type()); {
	case h.By != "" || h.Type == event.TypeInit:
	case record.Contributed(log):
		h.By = event.ID(record.Prefix(log) + ".AC1")
	case log != "":
		h.By = event.ID(log)
	case h.Type == event.TypeActor:
		h.By = h.ID
	default:
		h.By = "AC1"
	}
	h.At = cmp.Or(h.At, l.now())
	body := Patch(l.validBody(h.Type), patch)
	h.ContentHash = body.Hash()
	return l.chain(log, h, body)
}

// now returns a fixed time that advances by one second for each event.
func (l *Lab) now() event.Time {
	t := time.Date(2026, time.October, 15, 10, 0, 0, 0, time.UTC)
	for _, log := range l.All() {
		t = t.Add(time.Duration(len(log.Events)) * time.Second)
	}
	return event.TimeOf(t)
}

// chain appends an event after giving it the seq and prev that come next.
func (l *Lab) chain(name string, h event.Header, body canon.Value) *event.Event {
	if l.Log(name) == nil {
		l.AddLog(&record.Log{Name: name})
	}
	log := l.Log(name)
	h.Seq, h.Prev = len(log.Events)+1, canon.EmptyHash
	if n := len(log.Events); n > 0 {
		h.Prev = log.Events[n-1].Hash()
	} else if n := len(l.Main.Events); n > 0 {
		h.Prev = l.Main.Events[n-1].Hash()
	}
	e := event.Assemble(h, body)
	e.Log, log.Events = name, append(log.Events, e)
	return e
}

// Run adds a run with its folder, by default a confirmatory one under PL1, and
// a result for each valid entry of resultsFile: an event or a row, by the
// record's version. If resultsFile is "", the run wrote none.
func (l *Lab) Run(h event.Header, patch, resultsFile string) *event.Event {
	files := map[string]string{"stdout.txt": "done\n", "stderr.txt": ""}
	if resultsFile != "" {
		files[results.FileName] = resultsFile
	}
	entries, _ := results.Parse([]byte(resultsFile)) // a file that is not JSON gives no results
	var rows *event.Rows
	if l.features().Rows {
		if text, count := results.FormatRows(entries); count > 0 {
			files[results.RowsFile], rows = string(text), &event.Rows{Path: results.RowsFile, Count: count}
		}
		entries = nil
	}
	var outputs []event.File
	for _, name := range slices.Sorted(maps.Keys(files)) {
		l.Files[record.RunDir(h.ID)+"/"+name] = files[name]
		outputs = append(outputs, event.File{Path: name, Hash: canon.Sum([]byte(files[name]))})
	}
	changes := mustParse(patch).Object()
	if _, given := changes.Lookup("outputs"); !given {
		changes.Set("outputs", canon.Marshal(outputs))
	}
	if _, given := changes.Lookup("results"); !given && rows != nil {
		changes.Set("results", canon.Marshal(rows))
	}
	run := l.Add(h, string(canon.Marshal(changes)))

	next := l.lastID(h.ID.Log(), event.TypeResult)
	for _, entry := range entries {
		if entry.Problem == "" {
			next.Number++
			entry.Named = l.features().Name(entry.Name())
			body := canon.Marshal(event.Result{Observation: entry.Observation, Run: run.ID, Source: results.FileName})
			l.chain(next.Log, event.Header{ID: next.ID(), Type: event.TypeResult, At: run.At, By: run.By, ContentHash: body.Hash()}, body)
		}
	}
	return run
}

func (l *Lab) lastID(log string, t event.Type) event.Parts {
	for _, e := range slices.Backward(l.Log(log).Events) {
		if p, _ := e.ID.Parts(); e.Type == t && p.Log == log {
			return p
		}
	}
	return event.Parts{Log: log, Prefix: t.Prefix()}
}

func (l *Lab) features() event.Features {
	return record.Of(l.Main.Events[:min(len(l.Main.Events), 1)]).Features
}

// Source adds a source, by default a public one, whose only file holds SourceText.
func (l *Lab) Source(h event.Header, patch string) *event.Event {
	e := l.Add(h, patch)
	l.Files[source.Dir(e.ID, e.Raw.Get("visibility").String())+"/original.txt"] = SourceText
	return e
}

// Merge adds a merge event and then the events of the named logs.
func (l *Lab) Merge(h event.Header, names ...string) *event.Event {
	var logs []*record.Log
	for _, name := range names {
		logs = append(logs, l.Log(name))
	}
	merged := record.Interleave(logs)
	merge := l.Add(h, string(canon.Marshal(record.Announce(logs))))
	for _, e := range merged {
		copied := e.Header
		copied.Origin = &event.Origin{Log: record.LogPath(record.WrittenIn(e)), Seq: e.Seq, HeaderHash: e.Hash()}
		l.chain("", copied, e.Raw)
	}
	return merge
}

// Anchor adds a receipt for the present heads of the logs.
func (l *Lab) Anchor() {
	r := record.Receipt{Service: record.GitRemote, At: l.now()}
	r.Proof = canon.Marshal(record.Push{Remote: "origin", Branch: "claimset/" + Study, Commit: fmt.Sprintf("%040d", len(l.Receipts)+1)})
	for _, log := range l.All() {
		if n := len(log.Events); log.Name == "" {
			r.Head = record.HeadOf(log.Events[n-1])
		} else if n > 0 {
			r.Agents.Set(log.Name, record.HeadOf(log.Events[n-1]))
		}
	}
	l.Receipts = append(l.Receipts, r)
}

// FS returns the lab's folder as it would be written.
func (l *Lab) FS() fstest.MapFS {
	folder := fstest.MapFS{}
	put := func(file, text string) { folder[file] = &fstest.MapFile{Data: []byte(text)} }
	for _, log := range l.All() {
		put(record.LogPath(log.Name), event.Lines(log.Events))
	}
	if len(l.Receipts) > 0 {
		put(record.ReceiptsPath, record.FormatLines(l.Receipts))
	}
	for file, text := range l.Files {
		put(file, text)
	}
	return folder
}

// Write puts the lab in dir, over the files that are there.
func (l *Lab) Write(dir string) error {
	for name, file := range l.FS() {
		if err := lab.Replace(filepath.Join(dir, filepath.FromSlash(name)), file.Data); err != nil {
			return err
		}
	}
	return nil
}
