package cli

import (
	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/escape"
)

// The types with which a verb is declared and called.
//
// Deprecated: other programs cannot add verbs. Call Main, or describe the verbs with Verbs.
type (
	Action   = command.Action
	Arg      = command.Arg
	Call     = command.Call
	ExitCode = command.ExitCode
	Flags    = command.Flags
	Group    = command.Group
)

// The groups of verbs.
//
// Deprecated: other programs cannot add verbs. Call Main, or describe the verbs with Verbs.
const (
	Starting  = command.Starting
	Testing   = command.Testing
	Reading   = command.Reading
	Recording = command.Recording
	Sources   = command.Sources
	Sharing   = command.Sharing
	Guarding  = command.Guarding
	Agents    = command.Agents
	Upkeep    = command.Upkeep
)

// Choice declares a flag that takes one of a closed list of values.
//
// Deprecated: other programs cannot add verbs. Call Main, or describe the verbs with Verbs.
func Choice[S ~string](f *Flags, p *S, name string, choices []S, usage string) {
	command.Choice(f, p, name, choices, usage)
}

// Escape spells out the characters that could drive a terminal.
//
// Deprecated: what Main prints is escaped already.
func Escape(text string) string { return escape.Line(text) }
