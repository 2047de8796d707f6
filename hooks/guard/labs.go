package guard

import (
	"bufio"
	"cmp"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/refs"
)

const (
	useVerbs = `record it with git claimset (note, plan, run, ...; git claimset next says what is due). ` +
		`Correct an event by writing it again with --supersedes ID; git claimset doctor --fix restores damaged files`
	keepLabs = "leave the record where it is, and name only the other files. To drop a line of work, say so with git claimset note"
)

// write checks changing or making files.
func (s *shell) write(paths ...string) {
	for _, path := range paths {
		if path != "" {
			s.change(refs.RealPath(s.abs(path)))
		}
	}
}

func (s *shell) change(path string) {
	if s.enclosingLab(path) != "" || looksLikeLabPath(path) {
		s.refuse(rules.Refuse(rules.L1, "%s is part of a lab record, which only git claimset writes", s.show(path)).Try(useVerbs))
	} else if isStudyState(path) {
		s.refuse(rules.Refuse(rules.L20, "%s is where git keeps a study", s.show(path)).Try("git claimset doctor finds and repairs what is wrong"))
	}
}

// remove checks deleting or moving away files, and folders with all they hold.
func (s *shell) remove(paths ...string) {
	for _, given := range paths {
		if given == "" || s.refusal != nil {
			continue
		}
		path := s.entry(given)
		if !isFolder(path) {
			s.change(path)
			continue
		} else if s.isTemporary(path) {
			continue
		}
		s.change(path)
		for dir := range s.labsBelow(path) {
			s.refuse(rules.Refuse(rules.L1, "%s holds the lab record %s, which is never deleted or moved by hand", s.show(path), s.show(dir)).Try(keepLabs))
			break
		}
		if filepath.Base(path) == ".git" && (exists(path, refs.Folder) || exists(path, refs.Ref(""))) {
			s.refuse(rules.Refuse(rules.L20, "%s holds study branches, which are never deleted", s.show(path)).Try(keepLabs))
		}
	}
}

// entry returns the directory entry that a path names. A link at its end is not
// followed, unless a slash comes after it.
func (s *shell) entry(path string) string {
	full := s.abs(path)
	if strings.HasSuffix(path, "/") || path == "." {
		return refs.RealPath(full)
	}
	return filepath.Join(refs.RealPath(filepath.Dir(full)), filepath.Base(full))
}

// isTemporary reports whether path is a temporary folder apart from the agent's
// project. Clones, copies and demos are made there, and may be thrown away.
func (s *shell) isTemporary(path string) bool {
	temporary := slices.ContainsFunc([]string{cmp.Or(s.getenv("TMPDIR"), "/tmp"), s.getenv("TEMP")}, func(dir string) bool { return within(dir, path) })
	if !temporary || s.enclosingLab(filepath.Dir(path)) != "" {
		return false
	}
	near := []string{s.project(), s.getenv("CLAIMSET_LAB")}
	return !slices.ContainsFunc(near, func(dir string) bool { return dir != "" && (within(dir, path) || within(path, dir)) })
}

// findProject returns the top of the code that the agent works in.
func (ck *checker) findProject() string {
	for dir := range ancestors(ck.start) {
		if exists(dir, ".git") && filepath.Base(filepath.Dir(dir)) != refs.Folder || len(studyLabs(dir)) > 0 {
			return dir
		}
	}
	return ck.start
}

// enclosingLab returns the lab that path is or lies in, or "".
func (ck *checker) enclosingLab(path string) string {
	for dir := range ancestors(path) {
		if _, asked := ck.isLab[dir]; !asked {
			ck.isLab[dir] = isLab(dir)
		}
		if ck.isLab[dir] {
			return dir
		}
	}
	return ""
}

// isLab reports whether dir holds a lab record, and not just a file with the log's
// name. A study's lab folder counts even if its log is damaged or missing.
func isLab(dir string) bool {
	if !isFolder(dir) {
		return false
	}
	if study := filepath.Dir(dir); filepath.Base(dir) == refs.LabDir && filepath.Base(filepath.Dir(study)) == refs.Folder {
		return lab.Exists(dir) || exists(study, ".git")
	}
	log := openRegular(filepath.Join(dir, record.MainLogPath))
	if log == nil {
		return false
	}
	defer log.Close()
	first, _ := bufio.NewReader(io.LimitReader(log, maxScript)).ReadString('\n') // what was read is enough
	return strings.Contains(first, `"INIT"`) && strings.Contains(first, `"content_hash"`)
}

// looksLikeLabPath reports whether a path has the form claimset/NAME/lab/... and
// either has unknown parts or names the main log of a study that does not exist
// yet.
func looksLikeLabPath(path string) bool {
	parts := strings.Split(filepath.ToSlash(path), "/")
	for i := range len(parts) - 2 {
		if parts[i] == refs.Folder && parts[i+2] == refs.LabDir {
			return strings.Contains(path, unknown) || slices.Equal(parts[i+3:], []string{record.MainLogPath})
		}
	}
	return false
}

// isStudyState reports whether path is a study's ref, its journal and private
// copies, or the file that ties its checkout to the repository.
func isStudyState(path string) bool {
	_, inGit, _ := strings.Cut(filepath.ToSlash(path)+"/", "/.git/")
	if strings.HasSuffix(path, ".lock") { // git itself says to delete a stale one
		return false
	}
	return strings.HasPrefix(inGit, refs.Folder+"/") || strings.HasPrefix(inGit, refs.Ref("")) ||
		filepath.Base(path) == ".git" && filepath.Base(filepath.Dir(filepath.Dir(path))) == refs.Folder
}

// labsBelow yields the labs in a folder, perhaps more than once: those in the
// usual places, then those that a short search finds.
func (ck *checker) labsBelow(top string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, dir := range slices.Concat(ck.projectLabs(), studyLabs(top)) {
			if within(top, dir) && !yield(refs.RealPath(dir)) {
				return
			}
		}
		queue := []string{top}
		for i := 0; i < len(queue); i++ {
			if isLab(queue[i]) {
				if !yield(queue[i]) {
					return
				}
			} else if ck.searched < maxFolders {
				more := subfolders(queue[i], maxFolders-ck.searched)
				queue, ck.searched = append(queue, more...), ck.searched+len(more)
			}
		}
	}
}

// defaultLabs returns the labs that commands started at top would find (§3.2).
func (ck *checker) defaultLabs(top string) []string {
	labs := studyLabs(top)
	for _, dir := range []string{filepath.Join(top, refs.LabDir), ck.getenv("CLAIMSET_LAB")} {
		if real := refs.RealPath(absolute(ck.start, dir)); dir != "" && isLab(real) {
			labs = append(labs, real)
		}
	}
	return labs
}

func studyLabs(top string) []string {
	var labs []string
	for _, study := range subfolders(filepath.Join(top, refs.Folder), maxFolders) {
		if dir := filepath.Join(study, refs.LabDir); isLab(dir) {
			labs = append(labs, dir)
		}
	}
	return labs
}

// show returns a path as the agent would name it.
func (ck *checker) show(path string) string {
	if i := strings.Index(path, unknown); i >= 0 && strings.Count(path[:i], string(filepath.Separator)) <= 1 {
		path = path[i:]
	} else if rel, inside := refs.Within(ck.start, path); inside {
		path = rel
	}
	return strings.ReplaceAll(path, unknown, "...")
}

func subfolders(dir string, limit int) []string {
	var found []string
	entries, _ := os.ReadDir(dir) // what cannot be listed holds nothing that we could protect
	for _, entry := range entries {
		if name := entry.Name(); entry.IsDir() && name != ".git" && name != "node_modules" && len(found) < limit {
			found = append(found, filepath.Join(dir, name))
		}
	}
	return found
}
