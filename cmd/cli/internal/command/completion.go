package command

import (
	_ "embed"
	"strings"

	"claimset/cmd/internal/escape"
)

// The scripts only pass the words typed to the verb complete, so they need no
// update when a verb changes.
var (
	//go:embed completion.bash
	bashCompletion string
	//go:embed completion.zsh
	zshCompletion string
)

// CompletionVerb is git claimset completion.
var CompletionVerb = &Verb{
	Name:    "completion",
	Summary: "print the script that completes commands in a shell",
	Help: `The script completes commands, flags, their choices, study names and event IDs
after git claimset. It extends the shell's completion of git, which must be on.
install.sh installs both scripts; this is for a program installed another way.`,
	Example: `git claimset completion bash > ~/.local/share/bash-completion/completions/git-claimset`,
	Args:    []Arg{{Name: "SHELL", Help: "the shell", Choices: []string{"bash", "zsh"}}},
	Declare: func(*Flags) Action {
		return func(c *Call) error {
			script := map[string]string{"bash": bashCompletion, "zsh": zshCompletion}[c.Arg(0)]
			c.Print(struct {
				Script string `json:"script"`
			}{script}, func() { c.PrintText(script) })
			return nil
		}
	},
}

// CompleteVerb is git claimset complete.
var CompleteVerb = &Verb{
	Name: "complete", Hidden: true, Without: []string{"json"},
	Summary: "list what a word may become, each with a tab and its meaning",
	Args:    []Arg{{Name: "WORD", Help: "the words after git claimset, up to the cursor", Command: true}},
	Declare: func(*Flags) Action {
		return func(c *Call) error {
			last := len(c.Args) - 1
			for _, e := range c.program.complete(c.Args[:last], c.Args[last]) {
				c.PrintText(strings.TrimSuffix(escape.Line(e.Term)+"\t"+escape.Line(e.Meaning), "\t") + "\n")
			}
			return nil
		}
	},
}
