package harness

import (
	_ "embed"
	"fmt"
)

// Each command names the harness, because they expect answers in different
// formats.
func guardCommand(harness string) string { return "git claimset guard --agent " + harness }
func briefCommand(harness string) string { return "git claimset briefing --agent " + harness }

// A hook is a command that a harness runs. Each harness reads some of the fields.
type hook struct {
	Type       string `json:"type,omitempty"`
	Command    string `json:"command"`
	Bash       string `json:"bash,omitempty"`
	Timeout    int    `json:"timeout,omitempty"`
	TimeoutSec int    `json:"timeoutSec,omitempty"`
}

type hookGroup struct {
	Matcher string `json:"matcher,omitempty"`
	Hooks   []hook `json:"hooks"`
}

// groupedHooks is the shape that Claude Code introduced and others took over.
func groupedHooks(harness, file, beforeTool, tools string, timeout int) []part {
	entry := func(event, matcher, command string) jsonEntry {
		group := hookGroup{matcher, []hook{{Type: "command", Command: command, Timeout: timeout}}}
		return hookEntry{event, command, group}
	}
	return []part{jsonFile{file, []jsonEntry{
		entry(beforeTool, tools, guardCommand(harness)),
		entry("SessionStart", "", briefCommand(harness)),
	}}}
}

// flatHooks is the shape of Copilot and Cursor.
func flatHooks(file string, guard, brief hook) []part {
	return []part{jsonFile{file, []jsonEntry{
		formatVersion(1),
		hookEntry{"preToolUse", guard.Command, guard},
		hookEntry{"sessionStart", brief.Command, brief},
	}}}
}

// copilotHook does nothing where the tool is not installed. Copilot treats any
// failure as a refusal, and would otherwise refuse every call there.
func copilotHook(command string) hook {
	return hook{Type: "command", Command: command, Bash: "command -v git-claimset >/dev/null || exit 0; " + command, TimeoutSec: seconds}
}

func clineHook(event, command string) part {
	const script = "#!/bin/sh\n# %s\n%s || echo '{\"cancel\":false}'\n"
	return ownFile{name: ".clinerules/hooks/" + event, text: fmt.Sprintf(script, signature, command), required: command, executable: true}
}

//go:embed opencode.js
var opencodePlugin string

func sessionStartAnswer(text string) any {
	type output struct {
		Event   string `json:"hookEventName"`
		Context string `json:"additionalContext"`
	}
	return map[string]output{"hookSpecificOutput": {"SessionStart", text}}
}

type clineAnswer struct {
	Cancel  bool   `json:"cancel"`
	Context string `json:"contextModification"`
}
