package app

import (
	"fmt"
	"strings"

	"claimset/git-claimset/prose"
)

// A UsageError is a request that cannot be understood, as opposed to one that
// the rules refuse.
type UsageError struct{ Message, Hint string }

func (e *UsageError) Error() string { return e.Message }

// Usagef returns a UsageError with a formatted message.
func Usagef(format string, args ...any) *UsageError {
	return &UsageError{Message: fmt.Sprintf(format, args...)}
}

// Try sets the hint.
func (e *UsageError) Try(format string, args ...any) *UsageError {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

// Suggest sets the hint to the known words that are nearest to a mistyped one,
// each after prefix.
func (e *UsageError) Suggest(typed string, known []string, prefix string) *UsageError {
	typed = strings.ToLower(typed)
	best, nearest := min(2, len(typed)/2), []string(nil)
	for _, word := range known {
		distance := prose.Distance(typed, word)
		if len(typed) > 1 && strings.HasPrefix(word, typed) {
			distance = 0
		}
		if distance < best {
			best, nearest = distance, nil
		}
		if distance == best {
			nearest = append(nearest, prefix+word)
		}
	}
	if len(nearest) == 0 {
		return e
	}
	return e.Try("did you mean %s?", strings.Join(nearest, " or "))
}
