package convention

import (
	"slices"
	"strconv"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
)

// The names of the choices that hold a plan's Extras.
const (
	commandChoice   = "command to run"
	directoryChoice = "folder to run in"
	fileChoice      = "plan file"
	secondaryChoice = "secondary outcome " // and its number
)

// Extras are the parts of a plan that the specification has no field for. Each is
// stored as one of the plan's choices, which a repeat may change (L37).
type Extras struct {
	// Command is what follows "git claimset run --plan ID", quoted for a shell: any
	// options, then "--" and the command.
	Command string
	// Directory is where Command runs, from the top of the code. It is "" for the top.
	Directory string
	// File is the document that the plan was read from.
	File event.File
	// Secondary names the variables that are reported, but decide nothing.
	Secondary []string
}

// ExtrasOf returns the extras of a plan.
func ExtrasOf(plan *event.Plan) (x Extras) {
	for _, c := range plan.Choices {
		switch {
		case c.What == commandChoice:
			x.Command = c.Choice
		case c.What == directoryChoice:
			x.Directory = c.Choice
		case c.What == fileChoice && c.Ref != nil:
			x.File = event.File{Path: c.Choice, Hash: canon.Hash(*c.Ref)}
		case IsExtra(c):
			x.Secondary = append(x.Secondary, c.Choice)
		}
	}
	// Another tool's plan may have a choice of the same name that is only prose.
	if !strings.Contains(" "+x.Command, " -- ") {
		x.Command = ""
	}
	return x
}

// IsExtra reports whether a choice holds a part of Extras.
func IsExtra(c event.Choice) bool {
	return c.What == commandChoice || c.What == directoryChoice || c.What == fileChoice && c.Ref != nil || strings.HasPrefix(c.What, secondaryChoice)
}

// AddTo adds the extras to a plan. Their source is "agent" if an agent writes the
// plan, and otherwise "brief".
func (x Extras) AddTo(plan *event.Plan, writer event.ActorKind) {
	source := event.ChoiceSource("brief")
	if writer == event.Agent {
		source = event.AgentsOwn
	}
	choices := slices.Clone(plan.Choices)
	add := func(what, choice string, ref *string) {
		if choice != "" {
			choices = append(choices, event.Choice{What: what, Choice: choice, Source: source, Ref: ref})
		}
	}
	add(commandChoice, x.Command, nil)
	add(directoryChoice, x.Directory, nil)
	for i, variable := range x.Secondary {
		add(secondaryChoice+strconv.Itoa(i+1), variable, nil)
	}
	add(fileChoice, x.File.Path, new(string(x.File.Hash)))
	plan.Choices = choices
}
