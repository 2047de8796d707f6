// Package publish makes the copy of a record that is given to readers (§8). The
// record itself is never changed (L1), so whatever is withheld is withheld here.
package publish

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/qualitative"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/source"
)

// maxComment limits the comment, which is repeated in every placeholder.
const maxComment = 500

// A Request says what to leave out of the copy, and why.
type Request struct {
	Events []event.ID
	// Files are outputs, by their paths in the lab.
	Files           []string
	Reason, Comment string
}

// A Copy is a record as it will be published.
type Copy struct {
	Events         int        `json:"events"`
	Files          int        `json:"files"`
	WithheldEvents []event.ID `json:"withheld"`
	WithheldFiles  []string   `json:"withheld_files"`
	// LeftOut lists the files that are omitted because they are private or were kept out
	// of git.
	LeftOut []string `json:"left_out"`
	// Warnings name the places where what is withheld may still be read.
	Warnings []string `json:"warnings"`

	lab     fs.FS
	logs    *record.Logs
	events  map[event.ID]*event.Event
	marker  canon.Value
	copied  []string
	keptOut []record.KeptOut
}

// Prepare decides what the copy of a lab will contain. The logs must have been
// verified.
func Prepare(files fs.FS, logs *record.Logs, r Request) (*Copy, error) {
	c := &Copy{Events: len(logs.Main.Events), lab: files, logs: logs, events: map[event.ID]*event.Event{}}
	c.marker = canon.Marshal(event.Withheld{Withheld: true, Reason: r.Reason, Comment: r.Comment})
	for _, log := range logs.All() {
		for _, e := range log.Events {
			c.events[e.ID] = e
		}
	}
	if len([]rune(r.Comment)) > maxComment {
		return nil, rules.Refuse(rules.Limit, "the comment stands in place of each withheld thing, and is limited to %d characters", maxComment)
	}
	if err := lab.RefuseSecret("the comment", r.Comment); err != nil {
		return nil, err
	}
	hidden := slices.Clone(r.Files)
	for _, id := range slices.Compact(slices.SortedFunc(slices.Values(r.Events), event.Compare)) {
		switch e := c.events[id]; {
		case e == nil && c.logs.View(c.logs.Holding(id)).Get(id) != nil:
			return nil, rules.Refuse("L36", "%s is a row of a file, which is withheld whole", id).
				Try("withhold its run, or that run's results files with --withhold-file")
		case e == nil:
			return nil, rules.Refuse("L12", "there is no event %s to withhold", id).Try("git claimset list")
		case e.Type == event.TypeMerge:
			return nil, rules.Refuse("L10", "%s is a merge, which is never withheld", id)
		case isKeyOrApprover(e):
			return nil, rules.Refuse(rules.Signature, "%s records a key or an approver, without which the copy's approvals could not be checked", id).
				Try("to hide who a person is, withhold their actor event")
		default:
			c.WithheldEvents, hidden = append(c.WithheldEvents, id), append(hidden, c.outputsWithBody(e)...)
		}
	}
	if err := c.classifyFiles(hidden); err != nil {
		return nil, err
	}
	for _, file := range r.Files {
		if withheld := slices.Contains(c.WithheldFiles, file); !withheld && slices.Contains(c.copied, file+event.Compressed) {
			return nil, rules.Refuse("L13", "%s is kept compressed", file).Try("name it as %s", file+event.Compressed)
		} else if !withheld {
			return nil, rules.Refuse("L13", "%s is not an output of any run", file).Try("name it as runs/RN1/FILE; a source is withheld whole, with --withhold")
		}
	}
	c.Files = len(c.copied)
	return c, c.warnOfLeaks()
}

func isKeyOrApprover(e *event.Event) bool {
	_, isKey := record.KeyChangeIn(e)
	_, _, isApprover := record.ApproverNamedIn(e)
	return isKey || isApprover
}

// outputsWithBody returns the output files that repeat the body of e.
func (c *Copy) outputsWithBody(e *event.Event) []string {
	if result := event.As[event.Result](e); result != nil {
		return []string{record.RunDir(result.Run) + "/" + result.Source}
	}
	if e.Type != qualitative.TypeCoding {
		return nil
	}
	var files []string
	for _, run := range c.ordered() {
		file := record.RunDir(run.ID) + "/" + qualitative.CodingsFile
		if run.Type != event.TypeRun {
			continue
		}
		if text, _ := lab.ReadText(c.lab, file); strings.Contains(text, string(canon.Text(string(e.ID)))) {
			files = append(files, file)
		}
	}
	return files
}

// ordered returns each event once, whether it is merged or not.
func (c *Copy) ordered() []*event.Event {
	return slices.SortedFunc(maps.Values(c.events), func(a, b *event.Event) int { return event.Compare(a.ID, b.ID) })
}

func (c *Copy) withholds(id event.ID) bool { return slices.Contains(c.WithheldEvents, id) }

// classifyFiles decides whether each recorded file is copied, withheld or left out. It
// considers only files that an event lists, so nothing private is copied by accident.
func (c *Copy) classifyFiles(hidden []string) error {
	text, err := lab.ReadText(c.lab, record.KeptOutPath)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	keptOut, err := record.ParseLines[record.KeptOut](text)
	if err != nil {
		return err
	}
	for _, e := range c.ordered() {
		dir, files, private := c.filesOf(e)
		for _, f := range files {
			file := dir + "/" + f.Path
			kept := slices.IndexFunc(keptOut, func(k record.KeptOut) bool { return k.Path == file })
			switch {
			case c.withholds(e.ID) || e.Type == event.TypeRun && slices.Contains(hidden, file):
				c.WithheldFiles = append(c.WithheldFiles, file)
			case private:
				c.LeftOut, c.keptOut = append(c.LeftOut, file), append(c.keptOut, record.KeptOut{Path: file, Hash: f.Hash, Reason: "its source was made private"})
			case kept >= 0:
				c.LeftOut, c.keptOut = append(c.LeftOut, file), append(c.keptOut, keptOut[kept])
			default:
				c.copied = append(c.copied, file)
			}
		}
	}
	return nil
}

// filesOf returns the public files of a run or source. private is true if a correction
// has since made the source private.
func (c *Copy) filesOf(e *event.Event) (dir string, files []event.File, private bool) {
	if run := event.As[event.Run](e); run != nil {
		return record.RunDir(e.ID), run.Outputs, false
	}
	s := event.As[event.Source](e)
	if s == nil || s.Visibility == event.Private {
		return "", nil, false
	}
	latest := record.Body[event.Source](c.logs.View(c.logs.Holding(e.ID)), e.ID)
	return source.Dir(e.ID, event.Public), s.Files, latest != nil && latest.Visibility == event.Private
}

// text returns a log with the withheld bodies replaced. Headers are unchanged, so the
// hash chain and the signatures still verify.
func (c *Copy) text(log *record.Log) string {
	var b strings.Builder
	for _, e := range log.Events {
		if c.withholds(e.ID) {
			e = e.Copy(e.Header, c.marker)
		}
		b.WriteString(e.Line + "\n")
	}
	return b.String()
}
