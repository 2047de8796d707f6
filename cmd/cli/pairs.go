package cli

import (
	"strings"

	"claimset/git-claimset/canon"
)

// cutPair splits the value of a flag at its first "=".
func cutPair(flag, text string) (name, value string, err error) {
	name, value, found := strings.Cut(text, "=")
	if name = strings.TrimSpace(name); !found || name == "" {
		return "", "", usagef("--%s takes NAME=VALUE, not %q", flag, text)
	}
	return name, value, nil
}

// parsePairs reads the values of a repeated flag, each NAME=VALUE. A value is
// JSON if it parses, and otherwise text.
func parsePairs(flag string, texts []string) (canon.Object, error) {
	var pairs canon.Object
	for _, text := range texts {
		name, value, err := cutPair(flag, text)
		if err != nil {
			return nil, err
		}
		pairs.Set(name, canon.Guess(value))
	}
	return pairs, nil
}
