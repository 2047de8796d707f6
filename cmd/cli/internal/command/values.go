package command

import (
	"strings"

	"claimset/cmd/internal/app"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
)

// CutPair splits the value of a flag at its first "=".
func CutPair(flag, text string) (name, value string, err error) {
	name, value, found := strings.Cut(text, "=")
	if name = strings.TrimSpace(name); !found || name == "" {
		return "", "", app.Usagef("--%s takes NAME=VALUE, not %q", flag, text)
	}
	return name, value, nil
}

// ParsePairs reads the values of a repeated flag, each NAME=VALUE. A value is
// JSON if it parses, and otherwise text.
func ParsePairs(flag string, texts []string) (canon.Object, error) {
	var pairs canon.Object
	for _, text := range texts {
		name, value, err := CutPair(flag, text)
		if err != nil {
			return nil, err
		}
		pairs.Set(name, canon.Guess(value))
	}
	return pairs, nil
}

// BarParts splits "a|b" into exactly n trimmed parts.
func BarParts(s string, n int) []string {
	parts := make([]string, n)
	for i, part := range strings.SplitN(s, "|", n) {
		parts[i] = strings.TrimSpace(part)
	}
	return parts
}

// QuotedFlags declares the flags with which an agent quotes a person.
func QuotedFlags(f *Flags, q *event.Quoted) {
	f.Text(&q.Words, "words", "the person's reply, word for word, as `TEXT`")
	f.Text((*string)(&q.GivenAt), "given-at", "the `TIME` of the reply, such as 2026-10-15T10:00:00Z")
	f.Text(&q.Channel, "channel", "how the reply came: chat, email, in person")
}

// SettingFlag declares --setting, which plans and runs share.
func SettingFlag(f *Flags, settings *[]string) {
	f.Each(settings, "setting", "record the value at `FILE#KEY` of a JSON, YAML or TOML file, with the file's hash; nested keys are joined by dots")
}

// NoFilesFlag declares --no-files, for a verb that verifies the record.
func NoFilesFlag(f *Flags, noFiles *bool) {
	f.Switch(noFiles, "no-files", "verify only the log, not the files of runs and sources")
}

// NoPinFlag declares --no-pin, for a verb that records a run.
func NoPinFlag(f *Flags, noPin *bool) {
	f.Switch(noPin, "no-pin", "do not push the code with the record: neither its commit nor its uncommitted changes")
}
