package cli

import (
	"strings"

	"claimset/git-claimset/event"
)

// parseChoice reads WHAT|CHOICE|SOURCE, with an optional |REF that may hold bars itself.
func parseChoice(text string) (event.Choice, error) {
	parts := strings.SplitN(text, "|", 4)
	if len(parts) < 3 {
		return event.Choice{}, usagef("--choice takes WHAT|CHOICE|SOURCE or WHAT|CHOICE|SOURCE|REF, not %q", text).
			try("the source is one of %s", event.Join(event.ChoiceSources, ", "))
	}
	for i := range parts {
		parts[i] = strings.TrimSpace(parts[i])
	}
	choice := event.Choice{What: parts[0], Choice: parts[1], Source: event.ChoiceSource(parts[2])}
	if len(parts) == 4 && parts[3] != "" {
		choice.Ref = &parts[3]
	}
	return choice, nil
}
