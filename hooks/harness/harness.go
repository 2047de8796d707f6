package harness

import (
	"slices"
)

// A Harness is a program that coding agents run in, and what it needs in a project (§4.6).
type Harness struct {
	Name         string // as --agent takes it
	Title        string // as Detect gives it
	Instructions string // the file in which it looks for instructions
	Skills       string // the folder in which it looks for skills
	Trust        string // what the person must do before its hooks run, if anything

	markers  []string // files that show that a project uses it
	imports  string   // the line in Instructions that includes AGENTS.md
	hooks    []part   // the guard and the opening briefing
	mcp      part     // nil if it takes MCP servers only from the user's own settings
	briefing func(text string) any
	network  string // how to allow a host in its sandbox
}

const (
	agentsFile   = "AGENTS.md"
	sharedSkills = ".agents/skills"
)

// A hook's timeout, in the two units that harnesses use.
const (
	seconds      = 30
	milliseconds = 1000 * seconds
)

// All returns the harnesses that can be set up.
func All() []Harness {
	return []Harness{{
		Name: "claude", Title: "Claude Code", markers: []string{".claude", "CLAUDE.md"},
		Instructions: "CLAUDE.md", imports: "@AGENTS.md", Skills: ".claude/skills",
		hooks:    groupedHooks("claude", ".claude/settings.json", "PreToolUse", "Bash|PowerShell|Monitor|Write|Edit|MultiEdit|NotebookEdit", seconds),
		mcp:      mcpServer(".mcp.json"),
		briefing: sessionStartAnswer,
		Trust:    "trust the folder when it asks",
		network:  "add the host to sandbox.network.allowedDomains in ~/.claude/settings.json",
	}, {
		Name: "codex", Title: "Codex CLI", markers: []string{".codex"},
		Instructions: agentsFile, Skills: sharedSkills,
		hooks:    groupedHooks("codex", ".codex/hooks.json", "PreToolUse", "Bash|apply_patch", seconds),
		mcp:      codexServer{},
		briefing: sessionStartAnswer,
		Trust:    "review and trust both hooks in /hooks",
		network:  "start it as codex -c sandbox_workspace_write.network_access=true, or set that key in ~/.codex/config.toml",
	}, {
		Name: "gemini", Title: "Gemini CLI", markers: []string{".gemini", "GEMINI.md"},
		Instructions: "GEMINI.md", imports: "@./AGENTS.md", Skills: sharedSkills,
		hooks:    groupedHooks("gemini", ".gemini/settings.json", "BeforeTool", "run_shell_command|write_file|replace", milliseconds),
		mcp:      mcpServer(".gemini/settings.json", "SSH_AUTH_SOCK"), // it withholds names that hold AUTH
		briefing: sessionStartAnswer,
		Trust:    "trust the folder and accept the hooks when it asks",
		network:  "set tools.sandboxNetworkAccess to true or, on macOS, use a SEATBELT_PROFILE that ends in -open",
	}, {
		Name: "qwen", Title: "Qwen Code", markers: []string{".qwen", "QWEN.md"},
		Instructions: agentsFile, Skills: sharedSkills,
		// Newer versions count seconds, but still take 1000 and over as milliseconds.
		hooks:    groupedHooks("qwen", ".qwen/settings.json", "PreToolUse", "run_shell_command|write_file|edit|notebook_edit", milliseconds),
		mcp:      mcpServer(".qwen/settings.json"),
		briefing: sessionStartAnswer,
		Trust:    "trust the folder or approve the hooks when it asks",
		network:  `set tools.executionSandbox.network to "open" in ~/.qwen/settings.json`,
	}, {
		Name: "opencode", Title: "opencode", markers: []string{".opencode", "opencode.json", "opencode.jsonc"},
		Instructions: agentsFile, Skills: sharedSkills,
		hooks: []part{ownFile{name: ".opencode/plugins/claimset.js", text: opencodePlugin, required: "claimset"}},
		mcp:   opencodeServer(),
	}, {
		Name: "copilot", Title: "GitHub Copilot", markers: []string{".github/copilot-instructions.md", ".github/hooks"},
		Instructions: agentsFile, Skills: sharedSkills,
		hooks:    flatHooks(".github/hooks/claimset.json", copilotHook(guardCommand("copilot")), copilotHook(briefCommand("copilot"))),
		mcp:      mcpServer(".github/mcp.json"),
		briefing: func(text string) any { return map[string]string{"additionalContext": text} },
		Trust:    "trust the folder when it asks",
		network:  "allow the host in /sandbox, Network tab; but nothing lets the cloud agent push a study",
	}, {
		Name: "cursor", Title: "Cursor", markers: []string{".cursor", ".cursorrules"},
		Instructions: agentsFile, Skills: sharedSkills,
		// No matcher, since the names of its editing tools are not settled.
		hooks:    flatHooks(".cursor/hooks.json", hook{Command: guardCommand("cursor"), Timeout: seconds}, hook{Command: briefCommand("cursor"), Timeout: seconds}),
		mcp:      mcpServer(".cursor/mcp.json"),
		briefing: func(text string) any { return map[string]string{"additional_context": text} },
		Trust:    "trust the workspace",
		network:  "add the host to networkPolicy.allow in .cursor/sandbox.json",
	}, {
		Name: "cline", Title: "Cline", markers: []string{".cline", ".clinerules"},
		Instructions: agentsFile, Skills: sharedSkills,
		hooks: []part{
			clineHook("PreToolUse", guardCommand("cline")),
			clineHook("TaskStart", briefCommand("cline")),
			clineHook("TaskResume", briefCommand("cline")),
		},
		briefing: func(text string) any { return clineAnswer{Context: text} },
		Trust:    `tick "Enable Hooks" in its settings; a refusal then ends the whole task`,
	}}
}

// Names returns the Name of each harness.
func Names() []string {
	var names []string
	for _, h := range All() {
		names = append(names, h.Name)
	}
	return names
}

// Find returns the harness with this Name or Title.
func Find(name string) (Harness, bool) {
	all := All()
	if i := slices.IndexFunc(all, func(h Harness) bool { return h.Name == name || h.Title == name }); i >= 0 {
		return all[i], true
	}
	return Harness{}, false
}

// A File is a file of a project, named from the project's top.
type File struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

// HookConfig returns the files that register the guard and the opening briefing,
// as they are in a project that has no settings of its own. The first holds the guard.
func (h Harness) HookConfig() []File {
	var files []File
	for _, p := range h.hooks {
		text, err := p.add("")
		if err != nil {
			panic(err) // an empty file holds nothing to clash with
		}
		files = append(files, File{p.file(), text})
	}
	return files
}

// MCPFile returns the file of a project that lists h's MCP servers, or "" if there is none.
func (h Harness) MCPFile() string {
	if h.mcp == nil {
		return ""
	}
	return h.mcp.file()
}

// Briefing returns what a hook prints at the start of a session for text to reach the model.
func (h Harness) Briefing(text string) string {
	if h.briefing == nil {
		return text
	}
	return string(marshal(h.briefing(text))) + "\n"
}
