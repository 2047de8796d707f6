package refs

import (
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// inLab returns a path of a study as a path of its lab.
func inLab(path string) (file string, ok bool) { return strings.CutPrefix(path, LabDir+"/") }

// appendOnly returns the file of the lab that path is, if it may only grow.
func appendOnly(path string) (file string, ok bool) { return appendOnlyIn(LabDir, path) }

func appendOnlyIn(dir, path string) (file string, ok bool) {
	file, ok = strings.CutPrefix(path, dir+"/")
	return file, (ok || dir == ".") && record.AppendOnly(file)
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

// runFolder returns the folder of the run that a path of the study is an output of.
func runFolder(path string) (string, bool) {
	id, _ := ownerOf(path)
	dir := LabDir + "/" + record.RunDir(id)
	return dir, id != "" && record.Under(path, dir)
}
