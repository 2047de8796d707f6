package refs

import (
	"maps"
	"path"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/refs/git"
)

// logsOf returns the tip's logs as far as an earlier commit's texts had them.
func (a *audit) logsOf(texts lab.Texts) *record.Logs {
	logs := &record.Logs{Main: new(record.Log)}
	for _, log := range a.Logs.All() {
		text, exists := texts[record.LogPath(log.Name)]
		part := &record.Log{Name: log.Name, Events: log.Events[:min(strings.Count(text, "\n"), len(log.Events))]}
		if log.Name == "" {
			logs.Main = part
		} else if exists {
			logs.AddLog(part)
		}
	}
	return logs
}

// checkParents refuses a merge: a further parent is there only to keep code reachable.
func (a *audit) checkParents() error {
	for _, c := range a.Commits {
		for _, parent := range c.FurtherParents() {
			if opens, _ := ParseTrailers(c.Message); opens != nil && opens.CodeVersion == string(parent) || a.ranAt(c, parent) {
				continue
			}
			if adopts, err := a.adopts(c, parent); err != nil {
				return err
			} else if !adopts {
				a.failAt(c.ID, rules.Refuse("L20", "the commit %s merges %s, which is not the code of any run", c.ID.Short(), parent.Short()).
					Try("nothing is merged into a study; take the merge out, and use git claimset sync for another clone's events"))
			}
		}
	}
	return nil
}

// ranAt reports whether a commit's logs hold a run of this code.
func (a *audit) ranAt(c *Revision, code git.OID) bool {
	for _, log := range a.logsOf(c.Texts).All() {
		for _, e := range slices.Backward(log.Events) {
			if e.Type != event.TypeRun {
				continue
			}
			if run := event.As[event.Run](e); run != nil && run.CodeVersion == string(code) {
				return true
			}
		}
	}
	return false
}

// adopts reports whether c is a study's second commit, and code the commit that
// the study was taken from (§3.4).
func (a *audit) adopts(c *Revision, code git.OID) (bool, error) {
	if a.repo.Shallow {
		if present, err := a.repo.Resolve(string(code)); present == "" {
			return true, err // it cannot be told
		}
	}
	first, err := a.repo.Commit(c.Parent())
	if err != nil || first.Parent() != "" {
		return false, err
	}
	// A lab that was moved and then adopted at once never lay under claimset/ in the code.
	if last, _ := event.Last(c.Before[record.MainLogPath]); last != nil && last.Type == event.TypeRelocation {
		return true, nil
	}
	return holdsStudies(a.repo, code)
}

// checkAttempts judges the reservations and closings in the commits' trailers. A
// run needs no reservation, since other tools make none.
func (a *audit) checkAttempts() error {
	if !slices.ContainsFunc(a.Commits, func(c *Revision) bool { return strings.Contains(c.Message, "\n"+trailerPrefix) }) {
		return nil
	}
	open, closed, err := attemptsUpTo(a.repo, a.old)
	open = slices.DeleteFunc(open, func(o record.Attempt) bool { return slices.Contains(closed, o.Nonce) })
	for _, c := range a.Commits {
		opens, closes := ParseTrailers(c.Message)
		if opens != nil && !slices.ContainsFunc(open, named(opens.Nonce)) {
			logs := a.logsOf(c.Before)
			view := logs.View("")
			if own := logs.OpenLog(view, opens.By); own != "" {
				view = logs.View(own)
			}
			if v := rules.Attempt(view, open, *opens); v != nil {
				a.failAt(c.ID, v)
			} else if slices.Contains(closed, opens.Nonce) {
				a.failAt(c.ID, rules.Refuse("L16", "the attempt %s was closed before it was reserved", opens.Name()))
			}
			open = append(open, *opens)
		}
		if i := slices.IndexFunc(open, named(closes)); i >= 0 {
			if !a.accountsFor(c, open[i]) {
				a.failAt(c.ID, rules.Refuse("L16", "the commit %s closes the attempt %s, and records no run that accounts for it", c.ID.Short(), open[i].Name()).
					Try("take that commit out; an attempt that died is recorded with git claimset doctor --close %s", open[i].Name()))
			}
			open = slices.Delete(open, i, i+1)
		}
		closed = append(closed, closes)
	}
	return err
}

// accountsFor reports whether a commit adds the run that an attempt became.
func (a *audit) accountsFor(c *Revision, attempt record.Attempt) bool {
	logs := a.logsOf(c.Texts)
	for _, log := range logs.All() {
		had := strings.Count(c.Before[record.LogPath(log.Name)], "\n")
		for _, e := range log.Events[min(had, len(log.Events)):] {
			if e.Type == event.TypeRun && rules.Closes(logs.View(log.Name), attempt, e) {
				return true
			}
		}
	}
	return false
}

// ownerOf returns the run or source in whose folder a path of the study lies, if
// any, and the path within that folder.
func ownerOf(file string) (event.ID, string) {
	parts := strings.SplitN(file, "/", 4)
	if len(parts) < 4 || parts[0] != LabDir || parts[1] != record.RunsDir && parts[1] != record.SourcesDir {
		return "", ""
	}
	return event.ID(parts[2]), parts[3]
}

// checkTouchedFiles checks the files that the commits changed after their event
// was recorded. A file that the branch once held cannot later be excused as
// withheld, kept out or a link, and none arrives withheld after the founding.
func (a *audit) checkTouchedFiles() error {
	if a.NoFiles {
		return nil
	}
	touched, held := map[string]git.OID{}, map[string]bool{}
	founding := a.founding()
	for _, c := range a.Commits {
		for _, d := range c.Differences {
			id, _ := ownerOf(d.Path)
			// Verification has judged a file that came with its event, unless it warns that it could not.
			excused := id != "" && c != founding && d.New.Mode.IsRegular() && slices.ContainsFunc(a.Warnings, about(id, "L13"))
			if id != "" && (a.old != "" || d.Old.ID != "" || excused) {
				touched[d.Path] = c.ID
				held[d.Path] = held[d.Path] || d.Old.Mode.IsRegular() || excused
			}
		}
	}
	files, err := a.repo.FS(a.tip, ".")
	if err != nil {
		return err
	}
	for _, file := range slices.Sorted(maps.Keys(touched)) {
		id, name := ownerOf(file)
		log, e := findEvent(a.Logs, id)
		if e == nil || a.isNew(log, e) && !held[file] { // a stray, or checked with its event
			continue
		}
		rule, want := recordedHash(e, name)
		if rule == "" || slices.ContainsFunc(a.Errors, about(id, rule)) {
			continue
		}
		now, err := a.repo.Entry(a.last().Tree, file)
		if err != nil {
			return err
		}
		if want == "" && (now.ID == "" || lab.IsLitter(path.Base(name))) {
			continue
		}
		if now.Mode.IsRegular() {
			if hash, _, err := lab.HashFile(files, file); err != nil {
				return err
			} else if hash == want {
				continue
			}
		}
		a.failAt(touched[file], rules.Refuse(rule, "%s is not as %s recorded it", file, id).At(e).Try("put the folder back as it was recorded"))
	}
	return nil
}

func about(id event.ID, rule rules.Rule) func(*rules.Violation) bool {
	return func(v *rules.Violation) bool { return v.Event == id && v.Rule == rule }
}

// recordedHash returns the rule that guards an event's folder, and the hash that
// the event gives for one file of it.
func recordedHash(e *event.Event, name string) (rule rules.Rule, hash canon.Hash) {
	var files []event.File
	switch b := e.Body().(type) {
	case *event.Run:
		rule, files = "L13", b.Outputs
	case *event.Source:
		rule, files = "L24", b.Files
	}
	if i := slices.IndexFunc(files, func(f event.File) bool { return f.Path == name }); i >= 0 {
		hash = files[i].Hash
	}
	return rule, hash
}
