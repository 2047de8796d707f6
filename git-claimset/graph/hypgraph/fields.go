package hypgraph

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"claimset/git-claimset/canon"
)

// The fewest characters that HypGraph accepts in a required text, and in a name.
const (
	minTextLength = 10
	minNameLength = 3
)

// A body is the content of a node. Its methods fit a value to the limit that the
// schema sets on its field, and record what was cut.
type body struct {
	*replay
	fields canon.Object
}

func (p *replay) body() *body { return &body{replay: p} }

func (b *body) String() string { return canonical(b.fields) }

func (b *body) set(field string, value any) *body {
	b.fields.Set(field, canon.Marshal(value))
	return b
}

func (b *body) required(field string, limit int, text string) *body {
	return b.set(field, b.cut(field, limit, b.padded(field, text)))
}

func (b *body) optional(field string, limit int, text string) *body {
	if text == "" {
		return b
	}
	return b.set(field, b.cut(field, limit, text))
}

// object leaves out a value that is empty or too long.
func (b *body) object(field string, limit int, value any) *body {
	switch text := canonical(value); {
	case text == "null" || text == "{}" || text == "[]":
	case utf8.RuneCountInString(text) > limit:
		b.recordLoss("%s is left out, being longer than %d characters", field, limit)
	default:
		b.set(field, value)
	}
	return b
}

func list[T any](b *body, field string, limit int, items []T) {
	if len(items) > limit {
		b.recordLoss("%s keeps only its first %d items", field, limit)
	}
	if len(items) > 0 {
		b.set(field, items[:min(len(items), limit)])
	}
}

// padded returns text, lengthened if it is too short for a required field.
func (p *replay) padded(field, text string) string {
	switch text = strings.TrimSpace(text); {
	case p.event.Withheld():
		return fmt.Sprintf("Withheld in lab event %s.", p.event.ID)
	case text == "":
		p.recordLoss("%s is required, and the record has none", field)
		return fmt.Sprintf("Not recorded in lab event %s.", p.event.ID)
	case utf8.RuneCountInString(text) < minTextLength:
		return fmt.Sprintf("Lab event %s: %s", p.event.ID, text)
	}
	return text
}

func (p *replay) cut(field string, limit int, text string) string {
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	p.recordLoss("%s is cut to %d characters", field, limit)
	end := truncate(fmt.Sprintf("… [full text: %s]", p.event.ID), limit)
	return truncate(text, limit-utf8.RuneCountInString(end)) + end
}

// paragraphs joins those of texts that are not empty.
func paragraphs(texts ...string) string {
	var kept []string
	for _, text := range texts {
		if text != "" {
			kept = append(kept, text)
		}
	}
	return strings.Join(kept, "\n")
}
