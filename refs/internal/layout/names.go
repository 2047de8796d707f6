package layout

import (
	"maps"
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/memo"
	"claimset/git-claimset/rules"
	"claimset/refs/git"
)

// StudyBranches match the branches of studies, here and on the remotes.
var StudyBranches = []string{Ref("*"), TrackingRef("*", "*")}

const (
	// Folder is where the studies are checked out, at the top of the code.
	Folder = "claimset"
	// LabDir is the lab's folder within a study.
	LabDir = "lab"
	// BranchPrefix begins the name of every study branch.
	BranchPrefix = "claimset/"
	// DefaultRemote is where a study is pushed unless another remote is named.
	DefaultRemote = "origin"
	// AnchorPrefix names the branch that a record without a study branch is anchored
	// on. If the record has a study, a slash and its name follow.
	AnchorPrefix = "claimset-lab"
	// CodeFolder is where the code that only one study uses is kept (§3).
	CodeFolder = "claimset-code"

	Heads, Remotes, Tags = "refs/heads/", "refs/remotes/", "refs/tags/"
)

// Ref returns the full name of a study's branch. The short name is ambiguous,
// because it is also the path of the checkout.
func Ref(study string) string { return Heads + BranchPrefix + study }

// TrackingRef returns the ref that remembers a study's branch on a remote.
func TrackingRef(remote, study string) string {
	return Remotes + remote + "/" + BranchPrefix + study
}

// StudyOf returns the study whose branch a full ref name is, if it is one.
func StudyOf(ref string) (study string, ok bool) {
	study, ok = strings.CutPrefix(ref, Ref(""))
	return study, ok && event.ValidName(study)
}

// IsCode reports whether a full ref name is a branch, remote-tracking branch or
// tag of the code: not a study branch, an anchor branch or a paper tag.
func IsCode(ref string) bool {
	if strings.HasPrefix(ref, Tags) {
		return !PaperTag().MatchString(ref)
	}
	branch := BranchOf(ref)
	_, isStudy := StudyOf(Heads + branch)
	return branch != "" && !isStudy && !IsAnchorBranch(Heads+branch)
}

// BranchOf returns the short name of a local or remote-tracking branch, or "".
func BranchOf(ref string) string {
	if branch, isLocal := strings.CutPrefix(ref, Heads); isLocal {
		return branch
	}
	if rest, isRemote := strings.CutPrefix(ref, Remotes); isRemote {
		_, branch, _ := strings.Cut(rest, "/")
		return branch
	}
	return ""
}

// PaperTag matches the full name of a tag that marks a version of a paper.
var PaperTag = memo.Regexp(`^` + Tags + BranchPrefix + `[a-z0-9-]+/[a-z0-9-]+/v[0-9]+$`)

// A StudyTip is the tip of a study's local or remote-tracking branch. One study
// may have several.
type StudyTip struct {
	Study  string
	Commit git.OID
}

// SortRefs separates the result of [git.Repo.Refs] into the tips of studies and
// the tips of code. Other refs are left out.
func SortRefs(all map[string]git.OID) (studies []StudyTip, code []git.OID) {
	for _, ref := range slices.Sorted(maps.Keys(all)) {
		switch study, isStudy := StudyOf(Heads + BranchOf(ref)); {
		case all[ref] == "":
		case isStudy:
			studies = append(studies, StudyTip{study, all[ref]})
		case IsCode(ref):
			code = append(code, all[ref])
		}
	}
	return studies, code
}

// IsAnchorBranch reports whether a full ref name is one of the branches to which
// records without a study branch push their logs.
func IsAnchorBranch(ref string) bool {
	return strings.HasPrefix(ref+"/", Heads+AnchorPrefix+"/")
}

// CheckName returns an error if name is not a valid study name.
func CheckName(name string) error {
	if !event.ValidName(name) {
		return rules.Refuse(rules.Layout, "%q cannot name a study: use %s", name, event.NameRule)
	}
	return nil
}
