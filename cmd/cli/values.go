package cli

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/results"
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

// barParts splits "a|b" into exactly n trimmed parts.
func barParts(s string, n int) []string {
	parts := make([]string, n)
	for i, part := range strings.SplitN(s, "|", n) {
		parts[i] = strings.TrimSpace(part)
	}
	return parts
}

// parseNamed reads a JSON object into whole, or else a variable's name into its part named.
func parseNamed[T any](what, text string, whole *T, named *event.Named) error {
	if text = strings.TrimSpace(text); !strings.HasPrefix(text, "{") {
		named.Variable = text
		return nil
	}
	v, err := canon.Parse(text)
	if err != nil {
		return err
	}
	return cmp.Or(canon.Unmarshal(v, whole), onlyKeysOf[T](what, v))
}

// onlyKeysOf refuses a key that T lacks. Passed over, a mistyped one would
// change the test without a word, and a plan gets one attempt.
func onlyKeysOf[T any](what string, v canon.Value) error {
	if unknown := canon.UnknownKeys[T](v); len(unknown) > 0 {
		return fmt.Errorf("%s cannot have the key %q", what, unknown[0])
	}
	return nil
}

// readJSON reads a JSON file that a flag names.
func readJSON(path string) (canon.Value, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	return results.ParseJSON(data)
}
