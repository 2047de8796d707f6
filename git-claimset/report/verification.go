package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/verify"
)

// A Verification is what verify found, with the line number of each finding.
type Verification struct {
	*verify.Report
	Errors   []Finding `json:"errors"`
	Warnings []Finding `json:"warnings"`
}

// A Finding is a violation or a warning. Seq and ID are null if it concerns no
// one event.
type Finding struct {
	Rule    rules.Rule `json:"rule"`
	Seq     *int       `json:"seq"`
	ID      Optional   `json:"id"`
	Message string     `json:"message"`
	Log     string     `json:"log,omitempty"` // the file, unless it is the main log
	Line    int        `json:"line,omitempty"`
	Hint    string     `json:"hint,omitempty"`
	// Altered says how the line, or the one before it, differs from its original.
	Altered []string `json:"altered,omitempty"`
}

// Verified returns the view of a report. It leaves Altered empty; see Compare.
func Verified(r *verify.Report) Verification {
	finding := func(v *rules.Violation) Finding {
		f := Finding{Rule: v.Rule, ID: Optional(v.Event), Message: v.Message, Log: v.Log, Line: v.Line, Hint: v.Hint}
		if v.Seq != 0 {
			f.Seq = &v.Seq
		}
		if f.Line == 0 && v.Event != "" && r.Logs != nil {
			f.locate(r.Logs)
		}
		return f
	}
	return Verification{r, convert(r.Errors, finding), convert(r.Warnings, finding)}
}

// locate finds the line of the finding's event.
func (f *Finding) locate(logs *record.Logs) {
	name := logs.Holding(event.ID(f.ID))
	if f.Log != "" {
		name, _ = record.LogName(f.Log)
	}
	log := logs.Log(name)
	if log == nil {
		return
	}
	f.Line = slices.IndexFunc(log.Events, func(e *event.Event) bool { return e.ID == event.ID(f.ID) }) + 1
	for _, bad := range log.Bad {
		if bad.Line <= f.Line {
			f.Line++
		}
	}
	if name != "" {
		f.Log = record.LogPath(name)
	}
}

func (f Finding) file() string { return cmp.Or(f.Log, record.MainLogPath) }

// Originals returns a line of a lab's file as first committed, if that is known.
type Originals func(file string, line int) (string, bool)

// Compare sets Altered on each error that reports a broken hash chain. Texts
// holds the current content of the logs.
func (v Verification) Compare(texts lab.Texts, original Originals) {
	const maxLines = 20 // a rewritten log breaks at every line
	seen := map[string][]int{}
	for i, f := range v.Errors {
		file := f.file()
		if f.Rule != "L1" && f.Rule != "L2" || f.Line == 0 || len(seen[file]) >= maxLines {
			continue
		}
		now := strings.Split(texts[file], "\n")
		// A changed header shows only in the prev of the line after it.
		for line := max(f.Line-1, 1); line <= f.Line; line++ {
			if slices.Contains(seen[file], line) {
				continue
			}
			seen[file] = append(seen[file], line)
			if old, known := original(file, line); known {
				current := ""
				if line <= len(now) {
					current = now[line-1]
				}
				v.Errors[i].Altered = append(v.Errors[i].Altered, alterations(line, strings.TrimSuffix(old, "\n"), current)...)
			}
		}
	}
}

// alterations says how a line differs from its original.
func alterations(line int, old, now string) []string {
	if old == now {
		return nil
	}
	var l lines
	was, errWas := event.Parse(old)
	is, errIs := event.Parse(now)
	switch {
	case errWas == nil && (now == "" || errIs == nil && is.ID != was.ID && is.Seq != was.Seq):
		l.add("line %d held %s: %s", line, was.ID, Gist(was))
	case errWas == nil && errIs == nil:
		for _, change := range Changes(canon.Value(old), canon.Value(now)) {
			l.add("line %d, %s", line, change)
		}
	}
	if len(l) == 0 {
		l.add("line %d: %s", line, WordDiff(old, now))
	}
	return l
}

func (f Finding) String() string {
	text := fmt.Sprintf("[%s] ", f.Rule)
	if f.Seq != nil {
		text += strings.TrimSpace(fmt.Sprintf("seq %d %s", *f.Seq, f.ID)) + ": "
	}
	if text += f.Message; f.Line > 0 {
		text += fmt.Sprintf(" (%s:%d)", f.file(), f.Line)
	}
	return text
}

// Lines returns the outcome, and then every finding and note.
func (v Verification) Lines() []string {
	outcome := "OK"
	if !v.OK {
		outcome = "FAILED"
	}
	var l lines
	l.add("%s: %d events, %d error(s), %d withheld", outcome, v.Events, len(v.Errors), v.Withheld)
	list := func(label string, findings []Finding) {
		for _, f := range findings {
			l.add("  %s %s", label, f)
			l.each("    altered: ", f.Altered)
			if f.Hint != "" {
				l.add("    hint: %s", f.Hint)
			}
		}
	}
	list("ERROR", v.Errors)
	list("WARNING", v.Warnings)
	l.each("  NOTE ", v.Notes)
	return l
}
