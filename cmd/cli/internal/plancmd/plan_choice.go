package plancmd

import (
	"strings"

	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app"
	"claimset/git-claimset/event"
)

// parseChoice reads WHAT|CHOICE|SOURCE, with an optional |REF that may hold bars itself.
func parseChoice(text string) (event.Choice, error) {
	if strings.Count(text, "|") < 2 {
		return event.Choice{}, app.Usagef("--choice takes WHAT|CHOICE|SOURCE or WHAT|CHOICE|SOURCE|REF, not %q", text).
			Try("the source is one of %s", event.Join(event.ChoiceSources, ", "))
	}
	parts := command.BarParts(text, 4)
	choice := event.Choice{What: parts[0], Choice: parts[1], Source: event.ChoiceSource(parts[2])}
	if parts[3] != "" {
		choice.Ref = &parts[3]
	}
	return choice, nil
}
