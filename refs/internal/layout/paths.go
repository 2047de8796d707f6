package layout

import (
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/refs/git"
)

// HoldsStudies reports whether a commit of the code has the folder of the studies.
func HoldsStudies(repo *git.Repo, code git.OID) (bool, error) {
	folder, err := repo.EntryAt(code, Folder)
	return folder.Mode == git.Dir, err
}

// InLab converts a path relative to the study into one relative to its lab.
func InLab(path string) (file string, ok bool) { return strings.CutPrefix(path, LabDir+"/") }

// AppendOnly reports whether a path of the study is an append-only file, and
// returns it relative to the lab.
func AppendOnly(path string) (file string, ok bool) { return AppendOnlyIn(LabDir, path) }

// AppendOnlyIn is AppendOnly for a lab in the folder dir.
func AppendOnlyIn(dir, path string) (file string, ok bool) {
	file, ok = strings.CutPrefix(path, dir+"/")
	return file, (ok || dir == ".") && record.AppendOnly(file)
}

// OwnerOf returns the run or source whose folder contains a path of the study, if
// any, and the path within that folder.
func OwnerOf(file string) (event.ID, string) {
	parts := strings.SplitN(file, "/", 4)
	if len(parts) < 4 || parts[0] != LabDir || parts[1] != record.RunsDir && parts[1] != record.SourcesDir {
		return "", ""
	}
	return event.ID(parts[2]), parts[3]
}

// RunFolder returns the folder of the run that a path of the study belongs to.
func RunFolder(path string) (string, bool) {
	id, _ := OwnerOf(path)
	dir := LabDir + "/" + record.RunDir(id)
	return dir, id != "" && record.Under(path, dir)
}
