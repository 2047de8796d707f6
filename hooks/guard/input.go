package guard

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"claimset/git-claimset/event"
)

// A Call is what a tool call would do, whichever harness proposed it.
type Call struct {
	// Agent is the harness, if the input's format identifies it.
	Agent string
	// Dir is the agent's working directory; ShellDir is one named for this call.
	Dir, ShellDir   string
	Writes, Removes []string
	Patch           string
	Scripts         []string
}

// An envelope has the fields of every harness's input.
type envelope struct {
	Cwd string `json:"cwd"`

	// Claude Code, and those that follow it.
	Tool  string          `json:"tool_name"`
	Input json.RawMessage `json:"tool_input"`

	CopilotTool  string          `json:"toolName"`
	CopilotInput json.RawMessage `json:"toolArgs"`

	CursorVersion *string  `json:"cursor_version"`
	CursorRoots   []string `json:"workspace_roots"`
	CursorCommand string   `json:"command"` // of beforeShellExecution

	ClineRoots []string `json:"workspaceRoots"`
	Cline      *struct {
		Tool  string          `json:"toolName"`
		Input json.RawMessage `json:"parameters"`
	} `json:"preToolUse"`
	ClineCLI struct {
		Name  string          `json:"name"`
		Input json.RawMessage `json:"input"`
	} `json:"tool_call"`
}

// Read decodes a tool call. Even with an error, the call may name its Agent.
func Read(r io.Reader) (Call, error) {
	text, err := io.ReadAll(transform.NewReader(io.LimitReader(r, maxInput+1), unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return Call{}, err
	} else if len(text) > maxInput {
		return Call{}, fmt.Errorf("the input is over %d MB", maxInput>>20)
	}
	var e envelope
	if err := json.Unmarshal(text, &e); err != nil {
		return Call{}, fmt.Errorf("the input is not a tool call in JSON: %w", err)
	}
	call := Call{Dir: cmp.Or(slices.Concat([]string{e.Cwd}, e.CursorRoots, e.ClineRoots)...)}
	tool, input := e.Tool, e.Input
	switch {
	case e.CursorVersion != nil:
		call.Agent = cursor
	case e.CopilotTool != "":
		call.Agent, tool, input = copilot, e.CopilotTool, e.CopilotInput
	case e.Cline != nil:
		call.Agent, tool, input = cline, e.Cline.Tool, e.Cline.Input
	}
	if e.ClineCLI.Input != nil {
		call.Agent, tool, input = cline, cmp.Or(tool, e.ClineCLI.Name), e.ClineCLI.Input
	}
	switch {
	case tool != "":
		return call, call.add(tool, input)
	case e.CursorCommand != "":
		call.Scripts = []string{e.CursorCommand}
		return call, nil
	}
	return call, errors.New("the input names no tool")
}

// A toolKind says how a tool's arguments are to be read.
type toolKind int

const (
	harmless toolKind = iota
	runsShell
	runsPowerShell
	edits
	deletes
	patches
)

func kindOf(tool string) toolKind {
	name := tool
	if i := strings.LastIndex(tool, "__"); i >= 0 { // mcp__SERVER__TOOL
		name = tool[i+2:]
	}
	switch strings.ToLower(strings.ReplaceAll(name, "_", "")) {
	case "bash", "shell", "monitor", "runshellcommand", "runcommands", "executecommand", "execcommand", "runinterminal":
		return runsShell
	case "powershell":
		return runsPowerShell
	case "write", "writefile", "writetofile", "create", "createfile", "edit", "editor", "editfile", "multiedit", "notebookedit",
		"replace", "replaceinfile", "strreplace", "strreplaceeditor", "replacestringinfile", "multireplacestringinfile", "inserteditintofile":
		return edits
	case "delete", "deletefile":
		return deletes
	case "patch", "applypatch":
		return patches
	}
	return harmless
}

// arguments has every spelling of the arguments that matter.
type arguments struct {
	Command  json.RawMessage `json:"command"`
	Commands json.RawMessage `json:"commands"`
	Cmd      json.RawMessage `json:"cmd"`
	Args     []string        `json:"args"`

	DirPath          string `json:"dir_path"`
	Directory        string `json:"directory"`
	Workdir          string `json:"workdir"`
	WorkingDirectory string `json:"working_directory"`

	Path         string      `json:"path"`
	FilePath     string      `json:"file_path"`
	CamelPath    string      `json:"filePath"`
	NotebookPath string      `json:"notebook_path"`
	Replacements []arguments `json:"replacements"`

	Input     string `json:"input"`
	Patch     string `json:"patch"`
	PatchText string `json:"patchText"`
}

// add reads a tool's arguments, which are an object, a list of commands, bare
// text, or either of the first two as JSON inside a string.
func (c *Call) add(tool string, input json.RawMessage) error {
	kind := kindOf(tool)
	if kind == harmless {
		return nil
	}
	var a arguments
	if input = unquoted(input); !startsWith(input, '{') {
		a.Commands = input
	} else if err := json.Unmarshal(input, &a); err != nil {
		return fmt.Errorf("the arguments of %s cannot be read: %w", tool, err)
	}
	c.ShellDir = cmp.Or(a.DirPath, a.Directory, a.Workdir, a.WorkingDirectory)
	texts := a.commands()
	switch kind {
	case runsShell:
		c.Scripts = texts
	case runsPowerShell:
		c.Scripts = []string{fromPowerShell(strings.Join(texts, "\n"))}
	case deletes:
		c.Removes = a.paths()
	default: // Copilot sends a patch under the name Edit
		if !slices.Contains(texts, "view") {
			c.Writes = a.paths()
		}
		c.Patch = strings.Join(append(texts, a.Input, a.Patch, a.PatchText), "\n")
	}
	return nil
}

func (a arguments) paths() []string {
	paths := []string{a.Path, a.FilePath, a.CamelPath, a.NotebookPath}
	for _, each := range a.Replacements {
		paths = append(paths, each.paths()...)
	}
	return paths
}

// commands returns the text of each command. A list under "command" is the
// words of one; under "commands" it is several.
func (a arguments) commands() []string {
	var texts []string
	for _, one := range []json.RawMessage{a.Command, a.Cmd} {
		var words []string
		if json.Unmarshal(unquoted(one), &words) == nil {
			texts = append(texts, event.ShellWords(words...))
		} else if text := textOf(one); text != "" {
			texts = append(texts, strings.TrimSpace(text+" "+event.ShellWords(a.Args...)))
		}
	}
	var list []json.RawMessage
	if several := unquoted(a.Commands); json.Unmarshal(several, &list) != nil {
		list = []json.RawMessage{several}
	}
	for _, item := range list {
		var inner arguments
		if json.Unmarshal(item, &inner) != nil {
			texts = append(texts, textOf(item))
		} else if startsWith(item, '{') {
			texts = append(texts, inner.commands()...)
		}
	}
	return texts
}

// textOf returns the string that value is, or "" if it is anything else.
func textOf(value json.RawMessage) (text string) {
	if json.Unmarshal(value, &text) != nil {
		return ""
	}
	return text
}

// unquoted returns the object or list that a string spells out, or else value.
func unquoted(value json.RawMessage) json.RawMessage {
	inner := json.RawMessage(strings.TrimSpace(textOf(value)))
	if (startsWith(inner, '{') || startsWith(inner, '[')) && json.Valid(inner) {
		return inner
	}
	return value
}

func startsWith(value json.RawMessage, first byte) bool { return len(value) > 0 && value[0] == first }
