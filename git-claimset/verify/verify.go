// Package verify checks a whole record: its logs by the rules, its receipts, and
// its files. The record is an fs.FS, so a folder and a commit's tree are checked
// by the same code.
package verify

import (
	"crypto/x509"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/labfs"
	"claimset/git-claimset/progress"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/source"
)

// Options configure a verification. The zero value checks everything in the folder.
type Options struct {
	// Texts are the append-only files, if they have been read already.
	Texts labfs.Texts
	// NoFiles skips the files of runs and sources.
	NoFiles bool
	// Receipts is given the lab's receipts, and returns any others that are known.
	Receipts func(held []record.Receipt) []record.Receipt
	// Roots, if set, are the certificates that a timestamp's signer must chain to.
	Roots *x509.CertPool
	// Study is the name that the lab is kept under, if any (L19).
	Study    string
	Code     record.Code
	Attempts []record.Attempt
	// Accepted, if set, gives for each append-only file how many of its lines
	// have already been checked. Only later lines are checked, and only for errors.
	Accepted map[string]int
}

// A Report is all that verification found.
type Report struct {
	OK             bool               `json:"ok"`
	Events         int                `json:"events"`
	Errors         []*rules.Violation `json:"errors"`
	Warnings       []*rules.Violation `json:"warnings"`
	Notes          []string           `json:"notes"`
	Withheld       int                `json:"withheld"`
	Agents         []AgentLog         `json:"agents"`
	UncheckedTypes []event.Type       `json:"unchecked_types"`

	Logs   *record.Logs
	Record *record.Record // of the main log

	accepted int // how many of its events were checked before
}

// An AgentLog describes one agent's log.
type AgentLog struct {
	Actor  string `json:"actor"`
	Events int    `json:"events"`
	Merged bool   `json:"merged"`
}

// AgentLogs describes the agent logs of a record.
func AgentLogs(logs *record.Logs) []AgentLog {
	var described []AgentLog
	for _, log := range logs.Agents {
		described = append(described, AgentLog{log.Name, len(log.Events), logs.MergeOf(log.Name) != nil})
	}
	return described
}

// Fail adds errors.
func (r *Report) Fail(violations ...*rules.Violation) {
	for _, v := range violations {
		if v != nil {
			r.Errors, r.OK = append(r.Errors, v), false
		}
	}
}

// Warn adds a warning, and returns it.
func (r *Report) Warn(rule rules.Rule, format string, args ...any) *rules.Reported {
	v := rules.Refuse(rule, format, args...)
	r.Warnings = append(r.Warnings, v)
	return (*rules.Reported)(v)
}

// Note adds a note.
func (r *Report) Note(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

// Unchecked returns what the notes say was not checked.
func (r *Report) Unchecked() (left []string) {
	for _, note := range r.Notes {
		if what, ok := strings.CutPrefix(note, "not checked: "); ok {
			left = append(left, what)
		}
	}
	return left
}

// Refusal returns nil if the record verifies. Otherwise it returns the error with
// which to refuse work that needs such a record.
func (r *Report) Refusal() error {
	if r.OK {
		return nil
	}
	first := r.Errors[0]
	return rules.Refuse(first.Rule, "the record does not verify: %s", first.Message).Try("git claimset verify")
}

// Unreadable reports whether the record is of a version that the tool does not know.
func (r *Report) Unreadable() bool {
	return slices.ContainsFunc(r.Errors, func(v *rules.Violation) bool { return v.Rule == rules.L29 })
}

type verifier struct {
	*Report
	Options
	files fs.FS
	views map[string]*record.Record
}

// Lab verifies the lab whose folder is files. The error is for a lab that could
// not be read at all.
func Lab(files fs.FS, o Options) (*Report, error) {
	v, err := begin(files, o)
	if err != nil {
		return nil, err
	}
	if later := rules.KnownVersion(v.Logs.Main.Events); later != nil {
		v.Fail(later)
		return v.Report, nil
	}
	env := rules.Env{Anchored: v.anchored()}
	if !o.NoFiles {
		env.Text = source.Texts(files)
	}
	v.walk(func(r *record.Record, e *event.Event) []*rules.Violation {
		env.Main = v.views[""] // nil until the main log has been walked
		return rules.Check(r, e, env)
	})
	v.Fail(rules.Belongs(v.Record, o.Study))
	v.Fail(rules.Merges(v.Record)...)
	for _, log := range v.Logs.Agents {
		v.Fail(rules.AgentLog(v.Logs, v.Record, log)...)
	}
	v.receipts()
	if !o.NoFiles {
		v.checkFiles()
	}
	if o.Accepted == nil {
		v.remarks()
	}
	return v.Report, nil
}

// Chains checks only the hash chains, which is all that can be checked of a
// record of a later version.
func Chains(files fs.FS, o Options) (*Report, error) {
	v, err := begin(files, o)
	if err != nil {
		return nil, err
	}
	v.walk(rules.Chain)
	return v.Report, nil
}

func begin(files fs.FS, o Options) (v *verifier, err error) {
	RegisterExtensions()
	if o.Texts == nil {
		if o.Texts, err = labfs.ReadTexts(files); err != nil {
			return nil, err
		}
	}
	v = &verifier{Report: &Report{OK: true, Record: record.New(0)}, Options: o, files: files, views: map[string]*record.Record{}}
	v.accepted = o.Accepted[record.MainLogPath]
	v.Logs, err = o.Texts.Logs()
	v.Logs.Rows = labfs.RowsIn(files)
	v.Fail(rules.All(err)...)
	if o.Receipts != nil {
		v.Logs.Receipts = append(v.Logs.Receipts, o.Receipts(v.Logs.Receipts)...)
	}
	v.Events, v.Agents = len(v.Logs.Main.Events), AgentLogs(v.Logs)
	if v.Events == 0 {
		v.Fail(rules.Refuse(rules.Schema, "%s holds no event; a record begins with its init", record.MainLogPath))
	}
	return v, nil
}

// unchecked returns the events of a log that Options.Accepted does not cover.
func (v *verifier) unchecked(log *record.Log) []*event.Event {
	return log.Events[min(v.Accepted[record.LogPath(log.Name)], len(log.Events)):]
}

// walk checks each event of each log against the record before it.
func (v *verifier) walk(check func(*record.Record, *event.Event) []*rules.Violation) {
	for _, log := range v.Logs.All() {
		fail := func(line int, violation *rules.Violation) {
			if violation.Line = line; log.Name != "" {
				violation.Log = record.LogPath(log.Name)
			}
			v.Fail(violation)
		}
		for _, bad := range log.Bad {
			fail(bad.Line, rules.Refuse(rules.L2, "%v", bad))
		}
		fresh := v.unchecked(log)
		await := event.Ahead(len(fresh), func(i int) {
			fresh[i].Hash()
			fresh[i].BodyHash()
			fresh[i].Body()
		})
		task := progress.Start("checking "+record.LogPath(log.Name), len(fresh))
		r, line, bad := v.Logs.Before(log.Name), 0, log.Bad
		for i, e := range log.Events {
			for line++; len(bad) > 0 && bad[0].Line == line; line++ {
				bad = bad[1:]
			}
			if accepted := len(log.Events) - len(fresh); i >= accepted {
				await(i - accepted)
				task.Add(1)
				for _, violation := range check(r, e) {
					violation.Hint = "" // hints are for writers
					fail(line, violation)
				}
				if log.Name == "" && e.Withheld() {
					v.Withheld++
				}
			}
			r.Add(e)
		}
		task.End()
		v.views[log.Name] = r
	}
	v.Record = v.views[""]
}

// anchored returns the check that a plan was anchored before its run (L5). If the
// lab is no longer configured to anchor, runs after the last receipt only get a warning.
func (v *verifier) anchored() func(plan, run *event.Event) bool {
	receipts := v.Logs.Receipts
	config, err := labfs.ReadConfig(v.files)
	if err != nil {
		v.Fail(rules.Refuse(rules.Layout, "%v", err))
	}
	anchored := rules.AnchoredSince(receipts)
	return func(plan, run *event.Event) bool {
		if anchored(plan, run) {
			return true
		}
		if config.Anchors() || receipts[len(receipts)-1].Covers(run) {
			return false
		}
		v.Warn(rules.L5, "%s was not anchored before this run: anchoring stopped at seq %d", plan.ID, receipts[len(receipts)-1].Seq).At(run)
		return true
	}
}

func (v *verifier) receipts() {
	receipts := v.Logs.Receipts
	receipts = receipts[min(v.Accepted[record.ReceiptsPath], len(receipts)):]
	for _, r := range receipts {
		v.Fail(rules.Receipt(v.Logs, r)...)
	}
	v.timestamps(receipts)
}
