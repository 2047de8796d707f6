package report

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/sergi/go-diff/diffmatchpatch"

	"claimset/git-claimset/canon"
)

// A Change is one field that differs between two JSON objects. Old or New is
// empty if the field was added or removed.
type Change struct {
	Field string      `json:"field"` // a path, such as decision.parameters.alpha
	Old   canon.Value `json:"old,omitempty"`
	New   canon.Value `json:"new,omitempty"`
}

// Changes compares two objects field by field. It ignores differences that do not
// affect a hash, such as the order of keys.
func Changes(old, now canon.Value) []Change { return appendChanges(nil, "", old, now) }

func appendChanges(changes []Change, path string, old, now canon.Value) []Change {
	switch {
	case old == now, old != "" && now != "" && old.Canonical() == now.Canonical():
		return changes
	case old.Kind() != canon.KindObject || now.Kind() != canon.KindObject:
		return append(changes, Change{strings.TrimPrefix(path, "."), old, now})
	}
	added := map[string]canon.Value{}
	for key, value := range now.Members() {
		added[key] = value
	}
	for _, field := range old.Object() {
		changes = appendChanges(changes, path+"."+field.Key, field.Value, added[field.Key])
		delete(added, field.Key)
	}
	for _, field := range now.Object() {
		if _, isNew := added[field.Key]; isNew {
			changes = appendChanges(changes, path+"."+field.Key, "", field.Value)
		}
	}
	return changes
}

// Edits compares the two values word by word.
func (c Change) Edits() []Edit {
	if c.Old.Kind() == canon.KindText && c.New.Kind() == canon.KindText {
		return wordEdits(c.Old.String(), c.New.String())
	}
	return wordEdits(string(c.Old), string(c.New)) // 1 and "1" must differ
}

// String marks the change as git diff --word-diff does: "p < [-0.05-]{+0.01+}".
func (c Change) String() string { return c.Field + ": " + marked(c.Edits()) }

// An Edit is a stretch of text that was removed, added or kept.
type Edit struct {
	Text           string
	Removed, Added bool
}

// diffContext is how many unchanged tokens are shown on each side of a change.
const diffContext = 16

// token matches a number, a word, or any other character. Numbers are whole so
// that 0.05 to 0.01 does not read as a change of one digit.
var token = regexp.MustCompile(`(?s)\d+\.\d+|[\pL\pM\pN_]+|.`)

// WordDiff compares old with now, marking removed words [-…-] and added words
// {+…+}. Long unchanged stretches are left out.
func WordDiff(old, now string) string { return marked(wordEdits(old, now)) }

func marked(edits []Edit) string {
	var out strings.Builder
	for _, e := range edits {
		switch {
		case e.Removed:
			out.WriteString("[-" + e.Text + "-]")
		case e.Added:
			out.WriteString("{+" + e.Text + "+}")
		default:
			out.WriteString(e.Text)
		}
	}
	return out.String()
}

func wordEdits(old, now string) []Edit {
	var words alphabet
	a, b := words.encode(old), words.encode(now)
	if len(words.tokens) > unicode.MaxRune-firstLetter {
		return []Edit{{Text: old, Removed: true}, {Text: now, Added: true}}
	}
	diffs := diffmatchpatch.New().DiffMainRunes(a, b, false)
	edits := make([]Edit, len(diffs))
	for i, d := range diffs {
		e, run := &edits[i], []rune(d.Text)
		e.Removed, e.Added = d.Type == diffmatchpatch.DiffDelete, d.Type == diffmatchpatch.DiffInsert
		if d.Type != diffmatchpatch.DiffEqual || len(run) <= 3*diffContext {
			e.Text = words.decode(run)
			continue
		}
		if e.Text = "…"; i > 0 {
			e.Text = words.decode(run[:diffContext]) + e.Text
		}
		if i < len(diffs)-1 {
			e.Text += words.decode(run[len(run)-diffContext:])
		}
	}
	return edits
}

// An alphabet maps each distinct token to a rune, since go-diff compares runes.
type alphabet struct {
	tokens  []string
	letters map[string]rune
}

// firstLetter is above the surrogate range, whose runes a Go string cannot hold.
const firstLetter = 0x10000

func (a *alphabet) encode(text string) []rune {
	if a.letters == nil {
		a.letters = map[string]rune{}
	}
	var run []rune
	for _, t := range token.FindAllString(text, -1) {
		if a.letters[t] == 0 {
			a.letters[t] = firstLetter + rune(len(a.tokens))
			a.tokens = append(a.tokens, t)
		}
		run = append(run, a.letters[t])
	}
	return run
}

func (a *alphabet) decode(run []rune) string {
	var text strings.Builder
	for _, letter := range run {
		text.WriteString(a.tokens[letter-firstLetter])
	}
	return text.String()
}
