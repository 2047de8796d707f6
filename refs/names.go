// Package refs keeps lab records in git: each study on a branch of its own,
// checked out beside the code, with every change committed and pushed (§3, §7.1).
package refs

import (
	"strings"

	"claimset/git-claimset/event"
)

const (
	// Folder is where the studies are checked out, at the top of the code.
	Folder = "claimset"
	// LabDir is the lab's folder within a study.
	LabDir = "lab"
	// BranchPrefix begins the name of every study branch.
	BranchPrefix = "claimset/"
	// DefaultRemote is where a study is pushed unless another remote is named.
	DefaultRemote = "origin"

	heads = "refs/heads/"
)

// Ref returns the full name of a study's branch. The short one is also a path.
func Ref(study string) string { return heads + BranchPrefix + study }

// TrackingRef returns the ref that remembers a study's branch on a remote.
func TrackingRef(remote, study string) string {
	return "refs/remotes/" + remote + "/" + BranchPrefix + study
}

// StudyOf returns the study whose branch a full ref name is, if it is one.
func StudyOf(ref string) (study string, ok bool) {
	study, ok = strings.CutPrefix(ref, Ref(""))
	return study, ok && event.ValidName(study)
}

// inLab returns a path of a study as a path of its lab.
func inLab(path string) (file string, ok bool) { return strings.CutPrefix(path, LabDir+"/") }
