package refs

import (
	"os"

	"claimset/git-claimset/lab"
	"claimset/refs/git"
)

// Marks are commits that this clone remembers, each in a file of the lab's State.
type mark string

const (
	// trusted is the last tip that this tool made or checked.
	trusted mark = "trusted"
	// intended is the commit that the branch was about to be moved to.
	intended mark = "intended"
	// received is the last commit that was taken from the remote as it was.
	received mark = "received"
	// provisional is the last commit whose IDs were printed before it was pushed.
	provisional mark = "provisional"
)

func (s *Study) mark(m mark, commit git.OID) error {
	return lab.Replace(s.lab.StatePath(string(m)), []byte(commit))
}

func (s *Study) marked(m mark) git.OID {
	id, _ := os.ReadFile(s.lab.StatePath(string(m))) // a mark that is lost is unset
	return git.OID(id)
}

func (s *Study) isOwn(commit git.OID) bool {
	return commit == s.marked(trusted) || commit == s.marked(intended)
}
