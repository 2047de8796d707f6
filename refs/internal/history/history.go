package history

import (
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/progress"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/refs/git"
	"claimset/refs/internal/layout"
)

// AtLine sets the file and line of a violation.
func AtLine(file string, line int, v *rules.Violation) *rules.Violation {
	if v.Line = line; file != record.MainLogPath {
		v.Log = file
	}
	return v
}

// A History is a range of a study's first-parent commits, with the append-only
// files as each commit had them.
type History struct {
	Commits []*Revision // oldest first
	// Rewrites are where a file did not extend its first parent's bytes (L1).
	Rewrites []Rewrite
}

// A Revision is one commit of a History.
type Revision struct {
	*git.Commit
	Differences   []git.Difference
	Before, Texts lab.Texts
}

// Added returns what the commit appended to a file.
func (c *Revision) Added(file string) string {
	return c.Texts[file][min(len(c.Before[file]), len(c.Texts[file])):]
}

// A Rewrite is a commit that took something away from an append-only file.
type Rewrite struct {
	Commit git.OID
	File   string
	Line   int // the first that was changed or removed
}

// Violation returns the rewrite as a broken rule.
func (r Rewrite) Violation() *rules.Violation {
	return AtLine(r.File, r.Line, rules.Refuse(rules.L1, "the commit %s changed or removed line %d of %s, which may only be added to", r.Commit.Short(), r.Line, r.File))
}

// Read reads the commits after base, up to tip; an empty base means all of them.
// Each version of a file is normally a prefix of the next, so only the last is
// read. Earlier versions are recognised by their size and object ID, and share its
// memory.
func Read(repo *git.Repo, base, tip git.OID) (*History, error) {
	return ReadIn(repo, layout.LabDir, base, tip)
}

// ReadIn is Read for a branch that has the lab in the folder dir.
func ReadIn(repo *git.Repo, dir string, base, tip git.OID) (*History, error) {
	commits, _, err := repo.Since(base, tip)
	if err != nil || len(commits) == 0 {
		return &History{}, err
	}
	h := &History{}
	var older []version
	parent := commits[0].Parent()
	if known, err := repo.Resolve(string(parent)); parent != "" && err == nil {
		parent = known // a shallow clone lacks it
	}
	changes, err := repo.Changes(parent, commits, dir)
	if err != nil {
		return nil, err
	}
	for i, differences := range changes {
		for _, d := range differences {
			if file, grows := layout.AppendOnlyIn(dir, d.Path); grows && d.Old.Mode.IsRegular() {
				older = append(older, version{file: file, id: d.Old.ID})
			}
		}
		h.Commits = append(h.Commits, &Revision{Commit: commits[i], Differences: differences})
	}
	texts, err := TextsAt(repo, tip, dir)
	if err != nil {
		return nil, err
	}
	versions, err := matchPrefixes(repo, older, texts)
	if err != nil {
		return nil, err
	}
	for _, c := range slices.Backward(h.Commits) {
		c.Texts = texts
		if texts, err = h.textsBefore(repo, dir, c, versions); err != nil {
			return nil, err
		}
		c.Before = texts
	}
	slices.Reverse(h.Rewrites)
	return h, nil
}

// A version is an earlier state of an append-only file.
type version struct {
	file string
	id   git.OID
	size int
	// matched is set if the version is a prefix of the newest, and text is then that prefix.
	matched bool
	text    string
}

// matchPrefixes finds the size of each version, and whether it is a prefix of the
// file in newest. That takes one hash for each version, which is most of the work
// of an audit, so it uses every processor.
func matchPrefixes(repo *git.Repo, versions []version, newest lab.Texts) (map[git.OID]*version, error) {
	ids := make([]git.OID, len(versions))
	for i, v := range versions {
		ids[i] = v.id
	}
	repo.Prefetch(ids)
	sizes, err := repo.Sizes(ids)
	if err != nil {
		return nil, err
	}
	task := progress.Start("checking the history", len(versions))
	defer task.End()
	byID, work := make(map[git.OID]*version, len(versions)), make(chan *version, 64)
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(versions)) {
		workers.Go(func() {
			for v := range work {
				if text := newest[v.file]; v.size <= len(text) && repo.BlobID(text[:v.size]) == v.id {
					v.matched, v.text = true, text[:v.size]
				}
			}
		})
	}
	for i := range versions {
		v := &versions[i]
		v.size, byID[v.id] = int(sizes[v.id]), v
		work <- v
		task.Add(1)
	}
	close(work)
	workers.Wait()
	return byID, nil
}

// textsBefore returns the append-only files as they were before c.
func (h *History) textsBefore(repo *git.Repo, dir string, c *Revision, versions map[git.OID]*version) (lab.Texts, error) {
	before := maps.Clone(c.Texts)
	for _, d := range c.Differences {
		file, grows := layout.AppendOnlyIn(dir, d.Path)
		if !grows {
			continue
		}
		if delete(before, file); !d.Old.Mode.IsRegular() {
			continue
		}
		// Before a rewrite, versions are prefixes of a text other than the newest.
		text, v := c.Texts[file], versions[d.Old.ID]
		if d.New.Mode.IsRegular() && v.size <= len(text) && (v.matched && text[:v.size] == v.text || repo.BlobID(text[:v.size]) == v.id) {
			before[file] = text[:v.size]
			continue
		}
		data, err := repo.Blob(d.Old.ID)
		if err != nil {
			return nil, err
		}
		// Adding or removing a signature does not count as a rewrite.
		if same, ok := event.Extends(text, string(data)); ok && d.New.Mode.IsRegular() {
			before[file] = same
			continue
		}
		before[file] = string(data)
		h.Rewrites = append(h.Rewrites, Rewrite{c.ID, file, FirstDifference(before[file], text)})
	}
	return before, nil
}

// FirstDifference returns the number of the first line at which old and now
// differ.
func FirstDifference(old, now string) int {
	same := 0
	for same < min(len(old), len(now)) && old[same] == now[same] {
		same++
	}
	return strings.Count(old[:same], "\n") + 1
}

// Step returns what the commit added to the record.
func (c *Revision) Step() (step lab.Step, err error) {
	step.Opens, step.Closes = ParseTrailers(c.Message)
	var inMain, inAgents []*event.Event
	for _, file := range slices.Sorted(maps.Keys(c.Texts)) {
		name, isLog := record.LogName(file)
		if !isLog {
			continue
		}
		added := record.ParseLog(name, strings.TrimPrefix(c.Added(file), "\n"))
		if len(added.Bad) > 0 {
			return step, fmt.Errorf("what %s adds to %s: %w", c.ID.Short(), file, added.Bad[0])
		}
		if name == "" {
			inMain = added.Events
			continue
		}
		if _, existed := c.Before[file]; !existed {
			step.Started = append(step.Started, name)
		}
		inAgents = append(inAgents, added.Events...)
	}
	step.Events = slices.Concat(inMain, inAgents)
	if slices.ContainsFunc(inMain, func(e *event.Event) bool { return e.Type == event.TypeMerge }) {
		step.Events = slices.Concat(inAgents, inMain)
	}
	if step.Receipts, err = record.ParseLines[record.Receipt](c.Added(record.ReceiptsPath)); err != nil {
		return step, err
	}
	step.KeptOut, err = record.ParseLines[record.KeptOut](c.Added(record.KeptOutPath))
	return step, err
}

// TextsAt reads the append-only files of the lab that a commit has in dir.
func TextsAt(repo *git.Repo, commit git.OID, dir string) (lab.Texts, error) {
	files, err := repo.FS(commit, dir)
	if err != nil {
		return nil, err
	}
	return lab.ReadTexts(files)
}

// Lengths returns how many entries each append-only file holds, as
// verify.Options.Accepted wants them.
func Lengths(texts lab.Texts) map[string]int {
	lengths := map[string]int{}
	for file, text := range texts {
		lengths[file] = strings.Count(text, "\n")
	}
	// Receipts may have blank lines between them. Verification reports a damaged one.
	receipts, _ := record.ParseLines[record.Receipt](texts[record.ReceiptsPath])
	lengths[record.ReceiptsPath] = len(receipts)
	return lengths
}

// At returns a history that adds nothing to a commit: its one revision has the
// commit's files, and no message, parents or changes.
func At(repo *git.Repo, commit git.OID) (*History, error) {
	tree, err := repo.TreeOf(commit)
	if err != nil {
		return nil, err
	}
	texts, err := TextsAt(repo, commit, layout.LabDir)
	return &History{Commits: []*Revision{{Commit: &git.Commit{ID: commit, Tree: tree}, Before: texts, Texts: texts}}}, err
}
