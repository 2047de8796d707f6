package guard

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"

	"claimset/git-claimset/rules"
)

// Claude is the harness that is answered unless another is named.
const Claude = "claude"

// The harnesses that take their answer as JSON. The others go by the exit code.
const (
	cline   = "cline"
	copilot = "copilot"
	cursor  = "cursor"
)

// An Answer is what a harness is told.
type Answer struct {
	Stdout, Stderr string
	Code           int
}

// Respond reads a tool call, checks it, and answers as the agent's harness expects.
func Respond(agent string, input io.Reader, getenv func(string) string) Answer {
	call, err := Read(input)
	if agent == Claude { // Cursor and Copilot also run the hooks of Claude Code
		agent = cmp.Or(call.Agent, agent)
	}
	if err != nil {
		return fail(agent, err)
	}
	switch refusal, err := Check(call, getenv); {
	case err != nil:
		return fail(agent, err)
	case refusal != nil:
		return refuse(agent, refusal)
	}
	return pass(agent)
}

// refuse tells a harness to stop the call, and the agent what to do instead.
func refuse(agent string, v *rules.Violation) Answer {
	reason := fmt.Sprintf("git claimset refused this call: %v.\nInstead: %s", v, v.Hint)
	quoted, _ := json.Marshal(reason) // a string always has a JSON form
	a := Answer{Stderr: reason}
	switch agent {
	case cline:
		a.Stdout = fmt.Sprintf(`{"cancel":true,"errorMessage":%s}`, quoted)
	case copilot:
		a.Stdout = fmt.Sprintf(`{"permissionDecision":"deny","permissionDecisionReason":%s}`, quoted)
	case cursor:
		a.Stdout = fmt.Sprintf(`{"permission":"deny","user_message":%[1]s,"agent_message":%[1]s}`, quoted)
	default:
		a.Code = 2
	}
	return a
}

// pass tells a harness that the guard has no objection. Most are told nothing,
// since an explicit yes would skip the person's own approval of the call.
func pass(agent string) Answer {
	switch agent {
	case cline:
		return Answer{Stdout: `{"cancel":false}`}
	case cursor:
		return Answer{Stdout: `{"permission":"allow"}`}
	}
	return Answer{}
}

// fail reports a call that could not be checked, and lets it run: a guard that
// cannot read a harness's input must not stop every call of that harness.
func fail(agent string, err error) Answer {
	a := pass(agent)
	a.Stderr = fmt.Sprintf("git claimset guard did not check this call: %v", err)
	if a.Stdout == "" && agent != copilot { // which takes any failure for a refusal
		a.Code = 1
	}
	return a
}
