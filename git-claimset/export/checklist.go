package export

import (
	"fmt"
	"strings"
)

// A Group says what kind of work an Item is.
type Group string

// The groups, from the most urgent.
const (
	// Required items break a rule, so the draft cannot be submitted.
	Required Group = "required"
	// Disclose items are in the record, but not in the draft.
	Disclose Group = "disclose"
	// Review items are defaults and wording that a person should confirm.
	Review Group = "review"
)

var headings = []struct {
	group Group
	text  string
}{
	{Required, "To complete it:"},
	{Disclose, "Readers must be told:"},
	{Review, "Then look over:"},
}

// Checklist returns a completion list as text for people. The items are grouped,
// and those that ask for the same thing in several places share a line.
func Checklist(items []Item) (lines []string) {
	for _, heading := range headings {
		var tasks []Item
		places := map[Item][]string{}
		for _, item := range items {
			if task := (Item{What: item.What, Rule: item.Rule}); item.Group == heading.group {
				tasks, places[task] = appendNew(tasks, task), append(places[task], item.Where)
			}
		}
		if len(tasks) > 0 {
			lines = append(lines, "", heading.text)
		}
		for _, task := range tasks {
			task.Where = listPlaces(places[task])
			lines = append(lines, "  "+task.String())
		}
	}
	return lines
}

// listPlaces names the first place in full, and the others by their IDs:
// "claims.C1.about (also C2, C3)".
func listPlaces(places []string) string {
	const shown = 6
	var others []string
	for _, place := range places[1:] {
		parts := strings.Split(place, ".")
		others = appendNew(others, parts[min(1, len(parts)-1)])
	}
	switch {
	case len(others) == 0:
		return places[0]
	case len(others) > shown:
		return fmt.Sprintf("%s (also %s and %d more)", places[0], strings.Join(others[:shown], ", "), len(others)-shown)
	}
	return fmt.Sprintf("%s (also %s)", places[0], strings.Join(others, ", "))
}
