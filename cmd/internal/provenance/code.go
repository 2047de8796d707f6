package provenance

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/runner"
	"claimset/refs/git"
)

const (
	// maxKept is the size of the largest untracked script that a run keeps.
	maxKept = 256 << 10
	// maxHashed is the size above which a file is known by its size and time, to keep inspections quick.
	maxHashed = 8 << 20
)

// contentOf identifies a file's content, or returns "" if there is none to read.
func contentOf(path string) string {
	info, err := os.Stat(path)
	switch {
	case err != nil || !info.Mode().IsRegular():
		return ""
	case info.Size() > maxHashed:
		return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
	}
	hash, err := lab.HashPath(path)
	if err != nil {
		return ""
	}
	return string(hash)
}

// changes are the files that differ from the run's commit.
type changes struct {
	tracked, untracked []string
	inSubmodules       []string // the tracked files that differ there
}

// status sorts the paths that git reports as dirty.
func (w *Watch) status(dirty []string) (c changes, err error) {
	if len(dirty) == 0 {
		return c, nil
	}
	all, err := w.place.Code.Status()
	if err != nil {
		return c, err
	}
	dirty = slices.Sorted(slices.Values(dirty))
	for _, change := range all {
		if _, isCode := slices.BinarySearch(dirty, change.Path); isCode && change.Untracked {
			c.untracked = append(c.untracked, change.Path)
		} else if isCode {
			c.tracked = append(c.tracked, change.Path)
		}
	}
	c.tracked, c.inSubmodules, err = splitSubmodules(w.place.Code.Repo, git.OID(w.Commit), c.tracked)
	return c, err
}

// beginCode notes the state of the code. It returns the code whose content neither the
// commit nor the patch has, and makes the job keep the small untracked scripts.
func (w *Watch) beginCode(job *runner.Job, scripts, dirty []string) (unrecorded []string, err error) {
	if w.Commit == "" {
		return nil, nil
	}
	changed, err := w.status(dirty)
	if err != nil {
		return nil, err
	}
	modified := slices.Concat(changed.tracked, changed.inSubmodules)
	for _, file := range slices.Concat(modified, scripts) {
		w.Contents[file] = contentOf(w.abs(file))
	}
	edited, err := w.editsNotKept(changed, scripts)
	if err != nil {
		return nil, err
	}
	if len(edited) > 0 {
		job.Code.Dirty = new(true)
		w.place.Say(lab.Warning, "the record will not have the uncommitted changes to %s; a test should run committed code", listFiles(addNew(&unrecorded, edited)))
	}
	for _, file := range scripts {
		w.Stamps[file] = lab.FileStamp(w.abs(file))
		if slices.Contains(modified, file) || w.isCommitted(file) {
			continue
		}
		addNew(&unrecorded, []string{file})
		if filepath.IsLocal(file) {
			job.Code.Dirty = new(true) // git status does not count an ignored file
		}
		if err := w.keep(job, file); err != nil {
			return nil, err
		}
	}
	unnamed := slices.DeleteFunc(changed.untracked, func(file string) bool { return !hasScriptName(file) || slices.Contains(scripts, file) })
	for _, file := range unnamed[:min(len(unnamed), maxListed)] {
		w.Contents[file] = contentOf(w.abs(file))
	}
	if len(unnamed) > 0 {
		w.place.Say(lab.Warning, "git does not track %s: if the command uses that code, the record does not have it", listFiles(unnamed))
	}
	return unrecorded, nil
}

// editsNotKept returns the tracked code with changes that the run's patch will not have.
// Named are the scripts that the command names.
func (w *Watch) editsNotKept(changed changes, named []string) ([]string, error) {
	edited, err := w.hiddenEdits(named)
	if err != nil {
		return nil, err
	}
	unreported, err := w.unreportedEdits(named, slices.Concat(changed.tracked, changed.inSubmodules))
	edited = append(edited, unreported...)
	outsidePatch := changed.inSubmodules
	if !w.shares { // there is no patch
		outsidePatch = slices.Concat(outsidePatch, changed.tracked)
	}
	for _, file := range outsidePatch {
		if isSourceCode(file) || slices.Contains(named, file) || git.IsOwnRepository(w.abs(file)) {
			edited = append(edited, file)
		}
	}
	return edited, err
}

// hiddenEdits returns the scripts with changes that git has been told to overlook.
func (w *Watch) hiddenEdits(named []string) (edited []string, err error) {
	overlooked, err := w.place.Code.Overlooked()
	if err != nil {
		return nil, err
	}
	for file, indexed := range overlooked {
		// A sparse checkout leaves such files out.
		if !hasScriptName(file) && !slices.Contains(named, file) && !hasShebang(w.abs(file)) || contentOf(w.abs(file)) == "" {
			continue
		}
		if blob, err := w.place.Code.BlobOf(file); err != nil {
			return nil, err
		} else if blob != indexed {
			edited = append(edited, file)
		}
	}
	return edited, nil
}

// isCommitted reports whether the run's commit has a file, also by way of a symbolic
// link or a submodule.
func (w *Watch) isCommitted(file string) bool {
	return findCommitted(w.place.Code.Repo, git.OID(w.Commit), w.resolved(file), nil)
}

// keep adds a copy of an untracked script to the run's outputs, if the code is shared.
func (w *Watch) keep(job *runner.Job, file string) error {
	info, err := os.Stat(w.abs(file))
	if err != nil {
		return err
	}
	if info.Size() > maxKept || !w.shares || w.inSubmodule(file) {
		w.place.Say(lab.Warning, "git does not track the script %q, and the run keeps no copy of it; commit it to make the run reproducible", file)
		return nil
	}
	data, err := os.ReadFile(w.abs(file))
	if err != nil {
		return err
	}
	name := event.KeptScript(file)
	job.Inputs = append(job.Inputs, runner.Input{Name: name, Data: data})
	w.place.Say(lab.Warning, "git does not track the script %q, so the run keeps a copy as %q; a test should run committed code", file, name)
	return nil
}

func listFiles(files []string) string {
	quoted := make([]string, len(files))
	for i, file := range files {
		quoted[i] = fmt.Sprintf("%q", file)
	}
	return event.Join(prose.Abridge(quoted), ", ")
}

// changedCode returns the files of the code whose content is not as it was, also
// if the change has been committed since.
func (w *Watch) changedCode() (changed []string, err error) {
	if w.Commit == "" {
		return nil, nil
	}
	code := w.place.Code
	now, dirty, err := code.State()
	if err != nil {
		return nil, err
	}
	status, err := w.status(dirty)
	if err != nil {
		return nil, err
	}
	suspects := slices.Concat(status.tracked, status.inSubmodules)
	if now.CodeVersion != w.Commit {
		committed, err := code.ChangedFiles(w.Commit, now.CodeVersion)
		if err != nil {
			return nil, err
		}
		suspects = append(suspects, committed...)
	}
	for _, file := range suspects {
		// A file that did not exist at the start is not the code that the run recorded.
		if _, known := w.Contents[file]; !known && !w.place.Holds(w.abs(file)) && w.isCommitted(file) {
			changed = append(changed, file)
		}
	}
	for file, content := range w.Contents {
		if contentOf(w.abs(file)) != content {
			changed = append(changed, file)
		}
	}
	slices.Sort(changed)
	return slices.DeleteFunc(slices.Compact(changed), w.isResultFile), nil
}

func (w *Watch) inspectCode(s *runner.Session) {
	changed, err := w.changedCode()
	if err != nil && !w.warned {
		w.warned = true
		s.Say(lab.Warning, "cannot tell whether the code changed during the run: %v", err)
	}
	w.noteCodeChanged(s, changed)
}

func (w *Watch) noteCodeChanged(s *runner.Session, changed []string) {
	if len(addNew(&w.reported, changed)) == 0 {
		return
	}
	s.Amend(func(run *event.Run, facts *event.RunFacts) {
		if added := addNew(&facts.CodeChanged, changed); len(added) > 0 {
			run.Dirty = new(true)
			s.Say(lab.Warning, "%s changed during the run, so its commit does not show what ran; the record says so", listFiles(added))
		}
	})
}
