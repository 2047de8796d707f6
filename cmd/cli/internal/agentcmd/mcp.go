package agentcmd

import (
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

// MCP is git claimset mcp.
var MCP = &command.Verb{
	Name:    "mcp",
	Summary: "serve the commands to an agent over the Model Context Protocol",
	Help: `Speaks MCP on standard input and output. Each command that works on a lab is a tool
of the same name, and its flags and arguments are the tool's parameters. It speaks
JSON with or without --json.

A call over MCP cannot write as a person.`,
	Example: `git claimset mcp`,
	Declare: func(*command.Flags) command.Action {
		return func(c *command.Call) error {
			self, err := os.Executable()
			if err != nil {
				return err
			}
			server := mcp.Server{Program: self, Version: c.Program().Version, Instructions: mcpInstructions}
			for _, v := range c.Program().Visible() {
				if isTool(v) {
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
	return v.Name == "studies" || v.Access != command.Standalone && !slices.Contains([]string{"confirm", "protect"}, v.Name)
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
