package refs

import (
	"claimset/refs/git"
	"claimset/refs/internal/layout"
)

const (
	// Folder is where the studies are checked out, at the top of the code.
	Folder = layout.Folder
	// LabDir is the lab's folder within a study.
	LabDir = layout.LabDir
	// BranchPrefix begins the name of every study branch.
	BranchPrefix = layout.BranchPrefix
	// DefaultRemote is where a study is pushed unless another remote is named.
	DefaultRemote = layout.DefaultRemote
	// AnchorPrefix begins the name of the default anchor branch.
	AnchorPrefix = layout.AnchorPrefix
	// CodeFolder holds the code that only one study uses (§3).
	CodeFolder = layout.CodeFolder
)

// A StudyTip is the tip of a study's local or remote-tracking branch.
type StudyTip = layout.StudyTip

// Ref returns the full name of a study's branch.
func Ref(study string) string { return layout.Ref(study) }

// TrackingRef returns the remote-tracking ref of a study's branch.
func TrackingRef(remote, study string) string { return layout.TrackingRef(remote, study) }

// StudyOf returns the study whose branch has this full ref name, if there is one.
func StudyOf(ref string) (study string, ok bool) { return layout.StudyOf(ref) }

// IsCode reports whether a full ref name is a branch, remote-tracking branch or
// tag of the code: not a study branch, an anchor branch or a paper tag.
func IsCode(ref string) bool { return layout.IsCode(ref) }

// IsAnchorBranch reports whether a full ref name is an anchor branch.
func IsAnchorBranch(ref string) bool { return layout.IsAnchorBranch(ref) }

// SortRefs separates the result of [git.Repo.Refs] into the tips of studies and
// the tips of code. Other refs are left out.
func SortRefs(all map[string]git.OID) (studies []StudyTip, code []git.OID) {
	return layout.SortRefs(all)
}

// Within returns path relative to dir, with slashes, if it is dir or below it.
func Within(dir, path string) (string, bool) { return layout.Within(dir, path) }

// RealPath returns an absolute path without symbolic links. The file need not exist.
func RealPath(path string) string { return layout.RealPath(path) }
