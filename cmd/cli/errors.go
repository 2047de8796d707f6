package cli

import (
	"errors"
	"fmt"
	"strings"

	"claimset/git-claimset/prose"
	"claimset/git-claimset/rules"
)

const (
	exitRefused = 1
	exitUsage   = 2
)

// An ExitCode ends a command that has already said all there is to say.
type ExitCode int

func (code ExitCode) Error() string { return fmt.Sprintf("exit code %d", int(code)) }

// A usageError is a command line that cannot be understood.
type usageError struct{ message, hint string }

func (e *usageError) Error() string { return e.message }

func usagef(format string, args ...any) *usageError {
	return &usageError{message: fmt.Sprintf(format, args...)}
}

func (e *usageError) try(format string, args ...any) *usageError {
	e.hint = fmt.Sprintf(format, args...)
	return e
}

// suggest hints at the known words that are nearest to a mistyped one.
func (e *usageError) suggest(typed string, known []string, prefix string) *usageError {
	typed = strings.ToLower(typed)
	best, nearest := min(2, len(typed)/2), []string(nil)
	for _, word := range known {
		distance := prose.Distance(typed, word)
		if len(typed) > 1 && strings.HasPrefix(word, typed) {
			distance = 0
		}
		if distance < best {
			best, nearest = distance, nil
		}
		if distance == best {
			nearest = append(nearest, prefix+word)
		}
	}
	if len(nearest) == 0 {
		return e
	}
	return e.try("did you mean %s?", strings.Join(nearest, " or "))
}

// A refusal is what --json prints in place of a result.
type refusal struct {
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
		c.remark("ERROR [%s] %s", r.Rule, indentRest(r.Message))
		if r.Hint != "" {
			c.remark("  hint: %s", indentRest(r.Hint))
		}
		c.adviseOnSandbox(r.Message)
	}
	if c.JSON {
		c.PrintJSON(refusal{Errors: reasons})
	}
	if _, ok := errors.AsType[*usageError](err); !ok {
		return exitRefused
	}
	if c.Verb == nil {
		c.remark("  see: git claimset help")
	} else {
		c.remark("  usage: git claimset %s\n  see: git claimset help %s", c.Verb.Synopsis(), c.Verb.Name)
	}
	return exitUsage
}

func reasonsFor(err error) []reason {
	if usage, ok := errors.AsType[*usageError](err); ok {
		return []reason{{"usage", usage.message, usage.hint}}
	}
	var reasons []reason
	for _, v := range rules.Violations(err) {
		reasons = append(reasons, reason{v.Rule, v.Message, v.Hint})
	}
	if len(reasons) == 0 {
		return []reason{{Rule: rules.Record, Message: err.Error()}}
	}
	return reasons
}
