// Package guard checks a coding agent's tool call before it runs (§4.5, §4.6).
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

// Check returns the first reason to refuse a call, or nil. It reads variables with
// getenv, in place of the environment of the agent's shell. The error reports a
// call that could not be fully checked.
func Check(call Call, getenv func(string) string) (refusal *rules.Violation, err error) {
	dir, err := filepath.Abs(call.Dir)
	if err != nil {
		return nil, err
	}
	ck := &checker{start: dir, getenv: getenv, isLab: map[string]bool{}}
	ck.project = sync.OnceValue(ck.findProject)
	ck.projectLabs = sync.OnceValue(func() []string { return ck.defaultLabs(ck.project()) })
	// A crash exits with 2, which a harness would take for a refusal.
	defer func() {
		if crash := recover(); crash != nil && ck.refusal == nil {
			err = fmt.Errorf("internal error: %v", crash)
		}
		refusal = ck.refusal
	}()

	s := newShell(ck, dir)
	if call.ShellDir != "" {
		s.dir = s.abs(call.ShellDir)
	}
	s.write(call.Writes...)
	s.remove(call.Removes...)
	s.patchFiles(call.Patch)
	for _, script := range call.Scripts {
		s.sub().script(script, "")
	}
	if ck.refusal != nil {
		return ck.refusal, nil
	}
	return nil, ck.err
}

// A checker holds the state shared by all the commands of one call.
type checker struct {
	start    string // the agent's working directory
	getenv   func(string) string
	refusal  *rules.Violation
	err      error // of git, if it could not answer a question
	depth    int   // of scripts, functions and aliases within one another
	steps    int   // commands looked at so far
	searched int   // folders looked at so far

	// Cached, since a pattern may name thousands of files.
	project     func() string
	projectLabs func() []string
	isLab       map[string]bool
}

func (ck *checker) refuse(v *rules.Violation) {
	if ck.refusal == nil {
		ck.refusal = v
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

// nested calls follow one level deeper, and refuses the call beyond maxDepth.
func (ck *checker) nested(follow func()) {
	if ck.depth == maxDepth {
		ck.refuse(tooComplex(errTooDeep))
		return
	}
	ck.depth++
	follow()
	ck.depth--
}

func tooComplex(why error) *rules.Violation {
	return rules.Refuse(rules.Limit, "the command cannot be checked: %v", why).Try("split it into simpler commands")
}
