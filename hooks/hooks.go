// Package hooks holds the checks that git runs, in a clone and on a server, and
// installs the scripts that call them.
package hooks

import (
	"fmt"
	"io"

	"claimset/git-claimset/lab"
	"claimset/refs/git"
)

// A Name is git's name for a hook.
type Name string

// The hooks that have a check.
const (
	PreCommit      Name = "pre-commit"
	PreMergeCommit Name = "pre-merge-commit"
	PrePush        Name = "pre-push"
	PreReceive     Name = "pre-receive"
)

// A Call is one run of a hook by git.
type Call struct {
	Repo  *git.Repo
	Args  []string
	Stdin io.Reader
	Tell  func(lab.Notice)
}

// Run runs a hook's check in the repository that git called the hook for. An error
// makes git refuse the operation.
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
		return c.prePush()
	}
	return fmt.Errorf("there is no check for the hook %q", hook)
}

// A refUpdate is one line of what git gives pre-push or pre-receive.
type refUpdate struct {
	ref      string // on the remote
	old, tip git.OID
}
