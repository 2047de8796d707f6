package event

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"claimset/git-claimset/canon"
)

// parseFast parses the common form of a line in half the time of parse: header
// keys in order, no spaces or escapes, no correction and no origin. It returns
// false for any other line.
func (e *Event) parseFast(line string) bool {
	rest, ok := strings.CutPrefix(line, `{"seq":`)
	digits, rest, found := strings.Cut(rest, `,"id":"`)
	seq, err := strconv.Atoi(digits)
	ok = ok && found && err == nil && digits[0] > '0' && len(line) <= MaxLine
	upTo := func(next string) string {
		text := rest[:canon.PlainPrefix(rest)]
		rest, found = strings.CutPrefix(rest[len(text):], next)
		ok = ok && found && text != ""
		return text
	}
	h := Header{
		Seq: seq, ID: ID(upTo(`","type":"`)), Type: Type(upTo(`","at":"`)), At: Time(upTo(`","by":"`)),
		By: ID(upTo(`","prev":"`)), Prev: canon.Hash(upTo(`","content_hash":"`)),
		ContentHash: canon.Hash(upTo(`","supersedes":null,"origin":null,"body":`)),
	}
	if !ok || !strings.HasSuffix(rest, "}") || !utf8.ValidString(line[:len(line)-len(rest)]) {
		return false
	}
	body, err := canon.ParseMember(rest[:len(rest)-1])
	if err != nil || body.Kind() != canon.KindObject {
		return false
	}
	e.Header, e.Raw, e.Line = h, body, line
	return true
}
