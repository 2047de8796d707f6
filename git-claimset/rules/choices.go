package rules

import (
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
)

// choices checks the list in which a plan says where its design came from.
func (c *Case) choices(choices []event.Choice) {
	if choices != nil && len(choices) == 0 {
		c.Break(Schema, "choices is left out, or lists at least one choice")
	}
	seen := map[string]bool{}
	for _, choice := range choices {
		if event.Blank(choice.What) || event.Blank(choice.Choice) || choice.Ref != nil && event.Blank(*choice.Ref) {
			c.Break(Schema, "a choice says what was to be chosen and what was chosen, and no part of it is blank")
		}
		if choice.Source != event.Guide || c.Writing {
			OneOf(c, "the source of a choice", choice.Source, event.ChoiceSources)
		}
		what := strings.ToLower(strings.TrimSpace(choice.What))
		if seen[what] {
			c.Break(Schema, "there are two choices of %q", what)
		}
		seen[what] = true
	}
	for written := range c.Event.Raw.Get("choices").Items() {
		for _, key := range canon.UnknownKeys[event.Choice](written) {
			c.Break(Schema, "a choice has no part called %q", key)
		}
	}
}
