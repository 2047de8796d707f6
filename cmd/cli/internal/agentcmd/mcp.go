package agentcmd

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"claimset/cmd/cli/internal/command"
	"claimset/cmd/mcp"
)

const mcpInstructions = `These tools keep the lab record of this project's research. Call context first, and next when unsure what to do.
Register yourself with actor (kind agent). You always write as yourself: quote a person's approval with on_behalf_of and words, and never invent one.
Fix a test with plan before you run it. A plan has one attempt.
Hints name commands: "git claimset run --plan PL1 -- ./fit" is the tool run with {"plan": "PL1", "command": ["./fit"]}.`

// coreTools are the commands that mcp --tools core serves, beside wait. Their
// declarations take room in every request to the model, so a test limits them.
var coreTools = []string{
	"context", "next", "actor", "question", "hypothesis", "plan", "approve",
	"run", "verdict", "note", "list", "show", "verify", "sync",
}

// rareFlags are left out of the core tools.
var rareFlags = []string{
	"lab", "allow-secrets", // of most commands
	"studied", "cases", "procedure", "lens", "context", "addresses", "comment", "review", "criterion", "decision", // of plan
	"template", "secondary", "diagnostic", "exclusion", "within", "any",
	"appends", "results-match", "measure", "header", "encoding", "series", "x", "output", // of run
	"config-from", "env-from", "no-defaults", "no-pin", "via", "sbatch", "wait", "resumable", "resume", "grace",
}

// shortUsage describes, in the core tools, the flags that most of them repeat.
var shortUsage = map[string]string{"by": "your actor ID", "study": "if there are several", "dry-run": "only check"}

const coreInstructions = `
These are the core tools. For other commands and flags, and for details, run "git claimset help" in a shell.
A run's command reports its numbers in the file $CLAIMSET_RESULTS, as [{"variable": "loss", "value": 0.31}].`

// MCP is git claimset mcp.
var MCP = &command.Verb{
	Name:    "mcp",
	Summary: "serve the commands to an agent over the Model Context Protocol",
	Help: `Speaks MCP on standard input and output. Each command that works on a lab is a tool
of the same name, and its flags and arguments are the tool's parameters. It speaks
JSON with or without --json.

With --tools core it serves only the everyday commands, with short descriptions, and
answers a long call within a minute; the tool wait then returns its result.

A call over MCP cannot write as a person.`,
	Example: `git claimset mcp
git claimset mcp --tools core`,
	Declare: func(f *command.Flags) command.Action {
		var tools string
		f.Text(&tools, "tools", "the `SET` of commands to serve; by default all")
		f.OneOf("tools", "all", "core")
		return func(c *command.Call) error {
			self, err := os.Executable()
			if err != nil {
				return err
			}
			server := mcp.Server{Program: self, Version: c.Program().Version, Instructions: mcpInstructions}
			core := tools == "core"
			if core {
				server.Instructions, server.MaxWait = mcpInstructions+coreInstructions, mcp.SafeWait
			}
			for _, v := range c.Program().Visible() {
				if core && slices.Contains(coreTools, v.Name) {
					server.Tools = append(server.Tools, coreToolOf(v))
				} else if !core && isTool(v) {
					server.Tools = append(server.Tools, toolOf(v))
				}
			}
			return server.Serve(context.Background(), c.Stdin, c.Stdout)
		}
	},
}

// isTool reports whether agents get the verb as a tool. They do not get those that
// are a person's own, or that set up the guards around the record.
func isTool(v *command.Verb) bool {
	return v.Name == "studies" || v.Access != command.Standalone && !slices.Contains([]string{"confirm", "open", "protect"}, v.Name)
}

func coreToolOf(v *command.Verb) mcp.Tool {
	t := toolOf(v)
	t.Description = v.Summary
	t.Params = slices.DeleteFunc(t.Params, func(p mcp.Param) bool { return slices.Contains(rareFlags, p.Name) })
	for i, p := range t.Params {
		t.Params[i].Description = cmp.Or(shortUsage[p.Name], p.Description)
		t.Params[i].OrSingle = false
	}
	return t
}

func toolOf(v *command.Verb) mcp.Tool {
	t := mcp.Tool{Command: v.Name, Description: strings.TrimSpace(v.Summary + "\n\n" + v.Help), ReadOnly: true}
	for _, arg := range v.Args {
		t.Params = append(t.Params, mcp.Param{
			Name: arg.Name, Description: arg.Help, Type: mcp.String, Choices: arg.Choices,
			Required: !arg.Optional, List: arg.Many || arg.Command, Positional: true,
		})
	}
	for _, flag := range v.Flags() {
		p := mcp.Param{Name: flag.Name, Description: flag.Usage, Type: mcp.String, Choices: flag.Choices, Required: flag.Required, List: flag.Repeats}
		p.OrSingle = v.Name == "plan" && flag.Name == "on" // in version 0.1 it did not repeat
		switch flag.Type {
		case "bool":
			p.Type = mcp.Boolean
		case "int":
			p.Type = mcp.Integer
		}
		if flag.Name != "json" {
			t.Params = append(t.Params, p)
		}
		// Every verb that changes anything has this flag.
		t.ReadOnly = t.ReadOnly && flag.Name != "dry-run"
	}
	return t
}
