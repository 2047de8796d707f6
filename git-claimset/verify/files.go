package verify

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/fsutil"
	"claimset/git-claimset/internal/labfs"
	"claimset/git-claimset/progress"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/source"
)

func (v *verifier) checkFiles() {
	keptOut, err := record.ParseLines[record.KeptOut](v.Texts[record.KeptOutPath])
	if err != nil {
		v.Fail(rules.Refuse(rules.L13, "%s, %v", record.KeptOutPath, err))
	}
	var unchecked []event.ID
	seen := map[event.ID]bool{}
	for _, log := range v.Logs.All() {
		r, fresh := v.views[log.Name], v.unchecked(log)
		task := progress.Start("checking files", len(fresh))
		for _, e := range fresh {
			task.Add(1)
			if result := event.As[event.Result](e); result != nil {
				e = r.Get(result.Run) // check the run again, since it has a new result
			}
			if e == nil || seen[e.ID] || e.Withheld() {
				continue
			}
			switch b := e.Body().(type) {
			case *event.Run:
				seen[e.ID] = true
				intact := v.checkFolder(rules.L13, e, record.RunDir(e.ID), b.Outputs, keptOut)
				if v.checkRows(r, e, intact) {
					v.checkResults(r, e, intact)
				}
			case *event.Source:
				seen[e.ID] = true
				if dir, present := source.Find(v.files, e); present || b.Visibility != event.Private {
					v.checkFolder(rules.L24, e, dir, b.Files, keptOut)
				} else {
					unchecked = append(unchecked, e.ID)
				}
			}
		}
		task.End()
	}
	if len(unchecked) > 0 {
		v.Note("not checked: the files and quotations of the private sources %s, which are not in this checkout (L24, L25)", event.Join(unchecked, ", "))
	}
	if v.Accepted == nil {
		v.strayFolders()
	}
}

// checkFolder compares a folder with the files that e records for it, and
// returns those that are there and unchanged.
func (v *verifier) checkFolder(rule rules.Rule, e *event.Event, dir string, want []event.File, keptOut []record.KeptOut) map[string]bool {
	found := map[string]fs.DirEntry{}
	_ = fs.WalkDir(v.files, dir, func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			found[strings.TrimPrefix(file, dir+"/")] = entry
		}
		return nil // what cannot be read is reported as missing
	})
	intact := map[string]bool{}
	for _, f := range want {
		file, entry := dir+"/"+f.Path, found[f.Path]
		delete(found, f.Path)
		kept := slices.IndexFunc(keptOut, func(k record.KeptOut) bool { return k.Path == file && k.Hash == f.Hash })
		if kept >= 0 {
			v.noteKeptOut(e.ID, keptOut[kept], entry != nil)
		}
		switch {
		case entry == nil && kept >= 0:
		case entry == nil:
			v.Fail(rules.Refuse(rule, "%s is missing", file).At(e))
		case !entry.Type().IsRegular() && !holdsResults(e, f.Path):
			v.Warn(rule, "not checked: %s is a link or a device, and is not followed", file).At(e)
		case entry.Type().IsRegular() && hasHash(v.files, file, f.Hash):
			intact[f.Path] = true
		case e.Type == event.TypeRun && isWithheld(v.files, file, entry):
			v.Warn(rule, "not checked: %s is withheld", file).At(e)
		default:
			v.Fail(rules.Refuse(rule, "%s does not match its recorded hash", file).At(e))
		}
	}
	for _, extra := range slices.Sorted(maps.Keys(found)) {
		if fsutil.IsLitter(path.Base(extra)) {
			v.Note("%s/%s was left by a file browser, and is no part of the record", dir, extra)
		} else {
			v.Fail(rules.Refuse(rule, "%s/%s is not among the recorded files", dir, extra).At(e))
		}
	}
	return intact
}

// noteKeptOut says where an output that git does not hold can be found.
func (v *verifier) noteKeptOut(run event.ID, k record.KeptOut, here bool) {
	_, err := fs.Stat(v.files, k.PointerPath())
	switch stored := err == nil; {
	case stored && here:
		v.Note("%s is stored in Git LFS, and is here", k.Path)
	case stored:
		v.Note("not checked: %s, which is stored in Git LFS and is not here; git claimset get %s fetches it", k.Path, run)
	case here:
		v.Note("%s is on this machine only: it is kept out of git (%s)", k.Path, k.Reason)
	default:
		v.Note("not checked: %s, which is kept out of git (%s), and is only on the machine that made it", k.Path, k.Reason)
	}
}

func hasHash(files fs.FS, file string, want canon.Hash) bool {
	hash, _, err := fsutil.HashFile(files, file)
	return err == nil && hash == want
}

// isWithheld reports whether a run's file was replaced at publication, as a
// body is, by the reason for withholding it (§8).
func isWithheld(files fs.FS, file string, entry fs.DirEntry) bool {
	const longest = 4 << 10
	if info, err := entry.Info(); err != nil || !info.Mode().IsRegular() || info.Size() > longest {
		return false
	}
	marker, err := labfs.ReadJSON[canon.Value](files, file)
	return err == nil && marker.Get("withheld") == "true" && len(canon.UnknownKeys[event.Withheld](marker)) == 0 &&
		slices.Contains(event.WithholdingReasons, marker.Get("reason").String())
}

// strayFolders reports run folders that belong to no recorded run.
func (v *verifier) strayFolders() {
	entries, err := fs.ReadDir(v.files, record.RunsDir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		v.Fail(rules.Refuse(rules.L13, "%v", err))
	}
	for _, entry := range entries {
		id := event.ID(entry.Name())
		if id.Type() == event.TypeRun && v.views[v.Logs.Holding(id)].Get(id) == nil {
			v.Warn(rules.L3, "%s belongs to no recorded run", record.RunDir(id))
		}
	}
}
