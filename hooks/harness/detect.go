// Package harness knows the programs that coding agents run in.
package harness

import (
	"os"
	"strings"

	"golang.org/x/term"
)

// An envMarker is an environment variable that a harness sets. An empty value
// matches any.
type envMarker struct{ variable, value, harness string }

// The order matters: some harnesses also set the variable of one they derive from.
var envMarkers = []envMarker{
	{"KILO", "1", "Kilo Code"},
	{"OPENCODE", "1", "opencode"},
	{"CRUSH", "1", "Crush"},
	{"GOOSE_TERMINAL", "1", "Goose"},
	{"AGENT", "goose", "Goose"},
	{"QWEN_CODE", "1", "Qwen Code"},
	{"GEMINI_CLI", "1", "Gemini CLI"},
	{"COPILOT_CLI", "1", "GitHub Copilot"},
	{"CODEX_THREAD_ID", "", "Codex CLI"},
	{"CODEX_SANDBOX", "", "Codex CLI"},
	{"CODEX_SANDBOX_NETWORK_DISABLED", "", "Codex CLI"},
	{"CODEX_CI", "", "Codex CLI"},
	{"CLAUDECODE", "1", "Claude Code"},
	{"CLINE_ACTIVE", "true", "Cline"},
	{"CURSOR_AGENT", "1", "Cursor"},
}

// Detect returns the name of the harness that an environment belongs to, or ""
// if it shows none (§4.6).
func Detect(getenv func(string) string) string {
	for _, s := range envMarkers {
		if value := getenv(s.variable); value != "" && (s.value == "" || s.value == value) {
			return s.harness
		}
	}
	return strings.TrimSpace(getenv("AI_AGENT"))
}

// detectAtTerminal is Detect for a command that is typed at a terminal. Claude
// Code's editor extensions set CLAUDECODE in the person's own terminal too. What
// its agent starts has no terminal, and from 2.1.172 has CLAUDE_CODE_CHILD_SESSION.
func detectAtTerminal(getenv func(string) string) string {
	return Detect(func(name string) string {
		if name == "CLAUDECODE" && getenv("CLAUDE_CODE_CHILD_SESSION") == "" {
			return ""
		}
		return getenv(name)
	})
}

// Running returns the name of the harness that this process runs in, or "".
func Running() string {
	if term.IsTerminal(int(os.Stdin.Fd())) || term.IsTerminal(int(os.Stderr.Fd())) {
		return detectAtTerminal(os.Getenv)
	}
	return Detect(os.Getenv)
}

// Version returns the version of the harness that Detect finds, or "" if the
// environment does not give it.
func Version(getenv func(string) string) string {
	switch Detect(getenv) {
	case "Claude Code": // as in claude-code_2-1-292_agent
		if parts := strings.Split(getenv("AI_AGENT"), "_"); len(parts) > 1 && parts[0] == "claude-code" {
			return strings.ReplaceAll(parts[1], "-", ".")
		}
	case "Codex CLI":
		return getenv("CODEX_VERSION")
	case "GitHub Copilot":
		return getenv("COPILOT_CLI_BINARY_VERSION")
	case "Cursor":
		return getenv("CURSOR_VERSION")
	}
	return ""
}
