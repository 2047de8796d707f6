// Package guard judges a coding agent's tool call before it runs (§4.5, §4.6).
//
// It refuses what would change a lab other than through this tool, mix study
// branches and code, or rewrite a study branch. It prevents accidents and
// shortcuts, not attacks: what it cannot work out passes, because a guard that
// refuses honest work gets removed. Nothing that it inspects is ever run.
package guard

import (
	"fmt"
	"path/filepath"
	"sync"

	"claimset/git-claimset/rules"
)

// Check returns the first reason to refuse a call, or nil. The environment
// stands in for that of the agent's shell.
func Check(call Call, getenv func(string) string) (refusal *rules.Violation, err error) {
	dir, err := filepath.Abs(call.Dir)
	if err != nil {
		return nil, err
	}
	j := &judge{start: dir, getenv: getenv, isLab: map[string]bool{}}
	j.project = sync.OnceValue(j.findProject)
	j.projectLabs = sync.OnceValue(func() []string { return j.usualLabs(j.project()) })
	// A crash exits with 2, which a harness would take for a refusal.
	defer func() {
		if crash := recover(); crash != nil && j.refusal == nil {
			err = fmt.Errorf("internal error: %v", crash)
		}
		refusal = j.refusal
	}()

	s := newShell(j, dir)
	if call.ShellDir != "" {
		s.dir = s.abs(call.ShellDir)
	}
	s.write(call.Writes...)
	s.remove(call.Removes...)
	s.patchFiles(call.Patch)
	for _, script := range call.Scripts {
		s.sub().script(script, "")
	}
	return j.refusal, nil
}

// A judge holds what is common to all the parts of one call.
type judge struct {
	start    string // the agent's working directory
	getenv   func(string) string
	refusal  *rules.Violation
	depth    int // of scripts, functions and aliases within one another
	steps    int // commands looked at so far
	searched int // folders looked at so far

	// What the disk says is asked once, since a pattern may name thousands of files.
	project     func() string
	projectLabs func() []string
	isLab       map[string]bool
}

func (j *judge) refuse(v *rules.Violation) {
	if j.refusal == nil {
		j.refusal = v
	}
}

// The bounds on the work for one call.
const (
	maxInput   = 64 << 20 // bytes of a call
	maxScript  = 1 << 20  // bytes of a command
	maxDepth   = 16       // scripts within scripts
	maxFrames  = 5000     // of the parser's stack: some hundreds of brackets
	maxSteps   = 2000     // commands, after which loops and functions are not followed again
	maxFolders = 500      // searched for labs that are not in the usual places
	maxFiles   = 500      // of a lab, tried against a find command
	maxPatch   = 16 << 20 // bytes read of a patch file
)

// nested follows a script within a script.
func (j *judge) nested(follow func()) {
	if j.depth == maxDepth {
		j.refuse(tooComplex(errTooDeep))
		return
	}
	j.depth++
	follow()
	j.depth--
}

func tooComplex(why error) *rules.Violation {
	return rules.Refuse(rules.Limit, "the command cannot be checked: %v", why).Try("split it into simpler commands")
}
