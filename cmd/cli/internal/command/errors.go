package command

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"claimset/cmd/internal/app"
	"claimset/git-claimset/rules"
	"claimset/hooks/harness"
)

const (
	exitRefused = 1
	exitUsage   = 2
)

// An ExitCode ends a command that has already said all there is to say.
type ExitCode int

func (code ExitCode) Error() string { return fmt.Sprintf("exit code %d", int(code)) }

// FailUnless ends a command that has printed its findings: with exit code 1 unless ok.
func FailUnless(ok bool) error {
	if ok {
		return nil
	}
	return ExitCode(exitRefused)
}

// A Refusal is what --json prints in place of a result.
type Refusal struct {
	OK     bool     `json:"ok"`
	Errors []reason `json:"errors"`
}

type reason struct {
	Rule    rules.Rule `json:"rule"`
	Message string     `json:"message"`
	Hint    string     `json:"hint"`
}

// report tells the user what went wrong, if anything, and returns the exit code.
func (c *Call) report(err error) int {
	if err == nil {
		return 0
	}
	if code, ok := errors.AsType[ExitCode](err); ok {
		return int(code)
	}
	reasons := reasonsFor(err)
	for _, r := range reasons {
		// Lines after the first are indented, so that none can pass for a message of its own.
		c.Remark("ERROR [%s] %s", r.Rule, indentRest(r.Message))
		if r.Hint != "" {
			c.Remark("  hint: %s", indentRest(r.Hint))
		}
		c.adviseOnSandbox(r.Message)
	}
	if c.JSON {
		c.PrintJSON(Refusal{Errors: reasons})
	}
	if _, ok := errors.AsType[*app.UsageError](err); !ok {
		return exitRefused
	}
	if c.Verb == nil {
		c.Remark("  see: git claimset help")
	} else {
		c.Remark("  usage: git claimset %s\n  see: git claimset help %s", c.Verb.Synopsis(), c.Verb.Name)
	}
	return exitUsage
}

func reasonsFor(err error) []reason {
	if usage, ok := errors.AsType[*app.UsageError](err); ok {
		return []reason{{"usage", usage.Message, usage.Hint}}
	}
	var reasons []reason
	for _, v := range rules.All(err) {
		reasons = append(reasons, reason{v.Rule, v.Message, v.Hint})
	}
	return reasons
}

// adviseOnSandbox adds a hint to an error or a warning that the harness's sandbox
// may have caused. No hint is given twice.
func (c *Call) adviseOnSandbox(trouble string) {
	if advice := harness.SandboxAdvice(os.Getenv, trouble); advice != "" && !slices.Contains(c.advised, advice) {
		c.advised = append(c.advised, advice)
		c.Remark("  hint: %s", indentRest(advice))
	}
}
