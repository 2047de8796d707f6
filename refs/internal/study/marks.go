package study

import (
	"os"

	"claimset/git-claimset/lab"
	"claimset/refs/git"
)

// A mark names a commit that this clone remembers, in a file of the lab's state
// folder.
type mark string

const (
	// Trusted is the last tip that this tool made or checked.
	Trusted mark = "trusted"
	// intended is the commit that the branch was about to be moved to.
	intended mark = "intended"
	// Received is the last remote commit that the branch was fast-forwarded to.
	Received mark = "received"
	// DeclinedCode is the last code commit that the remote would not take.
	DeclinedCode mark = "declined-code"
	// provisional is the last commit whose IDs were printed before it was pushed.
	provisional mark = "provisional"
)

// SetMark points a mark at a commit, or clears it.
func (s *Study) SetMark(m mark, commit git.OID) error {
	return lab.Replace(s.Lab.StatePath(string(m)), []byte(commit))
}

// Marked returns the commit that a mark names, or "".
func (s *Study) Marked(m mark) git.OID {
	id, _ := os.ReadFile(s.Lab.StatePath(string(m))) // a missing file means that the mark is unset
	return git.OID(id)
}

// MadeHere reports whether this tool made or already checked a tip.
func (s *Study) MadeHere(commit git.OID) bool {
	return commit == s.Marked(Trusted) || commit == s.Marked(intended)
}

// markedCommit returns the commit that m names, or "" if git no longer has it.
func (s *Study) markedCommit(m mark) (git.OID, error) {
	id := s.Marked(m)
	if !id.Valid() {
		return "", nil
	}
	return s.Code.Resolve(string(id))
}
