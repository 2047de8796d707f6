package hooks

import (
	"fmt"
	"io"

	"claimset/git-claimset/lab"
	"claimset/refs/git"
)

// A Call is one run of a hook by git.
type Call struct {
	Repo  *git.Repo
	Args  []string
	Stdin io.Reader
	Tell  func(lab.Notice)
}

// Run makes a hook's check, in the repository that git is running it for. An
// error refuses what git was about to do.
func Run(hook Name, c Call) (err error) {
	if c.Repo, err = git.OpenInherited("."); err != nil {
		return err
	}
	defer c.Repo.Close()
	switch hook {
	case PreReceive:
		return c.checkReceive()
	case PreCommit, PreMergeCommit:
		return c.checkCommit()
	case PrePush:
		return c.checkPush()
	}
	return fmt.Errorf("there is no check for the hook %q", hook)
}
