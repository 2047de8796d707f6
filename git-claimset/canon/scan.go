package canon

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// MaxDepth is how deeply lists and objects may nest.
const MaxDepth = 100

// A SyntaxError says where a text stops being JSON.
type SyntaxError struct {
	Line, Column int
	Problem      string
}

func (e *SyntaxError) Error() string {
	if e.Line == 1 {
		return fmt.Sprintf("%s at column %d", e.Problem, e.Column)
	}
	return fmt.Sprintf("%s at line %d, column %d", e.Problem, e.Line, e.Column)
}

// Parse checks that text is one JSON value and returns it.
func Parse(text string) (Value, error) { return parseAt(text, 0) }

// ParseMember is like Parse for the value of an object's member: the enclosing
// object counts towards MaxDepth.
func ParseMember(text string) (Value, error) { return parseAt(text, 1) }

func parseAt(text string, depth int) (Value, error) {
	s := scanner{text: text, depth: depth}
	s.checkEncoding()
	v := s.value()
	return v, s.finish()
}

// ParseObject checks that text is one JSON object, and calls member for each
// of its members in the same pass.
func ParseObject(text string, member func(key string, v Value)) error {
	s := scanner{text: text}
	s.checkEncoding()
	if s.peek() != '{' {
		s.fail("expected a JSON object")
	}
	s.object(func(key string, v Value) bool {
		member(key, v)
		return true
	})
	return s.finish()
}

// A scanner walks JSON text. After a failure it moves to the end of the text,
// so every loop stops without checking for errors.
type scanner struct {
	text  string
	pos   int
	depth int
	err   error
}

func (s *scanner) fail(problem string) {
	if s.err == nil {
		before := s.text[:min(s.pos, len(s.text))]
		s.err = &SyntaxError{strings.Count(before, "\n") + 1, len(before) - strings.LastIndexByte(before, '\n'), problem}
	}
	s.pos = len(s.text)
}

func (s *scanner) checkEncoding() {
	if !utf8.ValidString(s.text) {
		for {
			r, size := utf8.DecodeRuneInString(s.text[s.pos:])
			if r == utf8.RuneError && size == 1 {
				s.fail("text that is not UTF-8")
				return
			}
			s.pos += size
		}
	}
}

func (s *scanner) finish() error {
	if s.peek(); s.pos < len(s.text) {
		s.fail("text after the JSON value")
	}
	return s.err
}

// peek skips white space and returns the next byte, or 0 at the end.
func (s *scanner) peek() byte {
	for ; s.pos < len(s.text); s.pos++ {
		if c := s.text[s.pos]; c > ' ' || c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return c
		}
	}
	return 0
}

func (s *scanner) take(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.pos++
	return true
}

func (s *scanner) value() Value {
	c := s.peek()
	start := s.pos
	switch c {
	case '"':
		s.str()
	case '{':
		s.object(nil)
	case '[':
		s.list(nil)
	default:
		s.scalar()
	}
	if s.err != nil {
		return ""
	}
	return Value(s.text[start:s.pos])
}

// open steps into a list or object and reports whether it has any content.
func (s *scanner) open(closer byte) bool {
	if s.depth == MaxDepth {
		s.fail("nesting deeper than " + strconv.Itoa(MaxDepth) + " levels")
	}
	if s.err != nil {
		return false
	}
	if s.pos++; s.take(closer) {
		return false
	}
	s.depth++
	return true
}

// more steps over the separator after an item and reports whether one follows.
func (s *scanner) more(closer byte) bool {
	if s.take(',') {
		return true
	}
	if !s.take(closer) {
		s.fail("expected , or " + string(closer))
	}
	s.depth--
	return false
}

func (s *scanner) list(yield func(Value) bool) {
	for ok := s.open(']'); ok; ok = s.more(']') {
		if v := s.value(); s.err != nil || yield != nil && !yield(v) {
			return
		}
	}
}

func (s *scanner) object(yield func(string, Value) bool) {
	for ok := s.open('}'); ok; ok = s.more('}') {
		if s.peek() != '"' {
			s.fail("expected a key in double quotes")
			return
		}
		start := s.pos
		escaped := s.str()
		key := s.text[start:s.pos]
		if !s.take(':') {
			s.fail("expected :")
		}
		v := s.value()
		if s.err != nil {
			return
		}
		if yield == nil {
			continue
		}
		if escaped {
			key = unquote(key)
		} else {
			key = key[1 : len(key)-1]
		}
		if !yield(key, v) {
			return
		}
	}
}

// str steps over a string and reports whether it holds an escape.
func (s *scanner) str() (escaped bool) {
	for s.pos++; ; escaped = true {
		s.pos += PlainPrefix(s.text[s.pos:])
		switch {
		case s.pos == len(s.text):
			s.fail("unfinished text")
			return escaped
		case s.text[s.pos] == '"':
			s.pos++
			return escaped
		case s.text[s.pos] != '\\':
			s.fail("a raw control character in text")
			return escaped
		}
		_, size := unescape(s.text[s.pos:])
		if size == 0 {
			s.fail("an invalid escape")
			return escaped
		}
		s.pos += size
	}
}

var words = [...]string{"null", "true", "false", "NaN", "Infinity", "-Infinity"}

func (s *scanner) scalar() {
	start := s.pos
	s.skipOne("-")
	if s.skipOne("0") || s.digits() {
		if s.skipOne(".") && !s.digits() {
			s.fail("expected a digit")
		}
		if s.skipOne("eE") {
			if s.skipOne("+-"); !s.digits() {
				s.fail("expected a digit")
			}
		}
		return
	}
	s.pos = start
	for _, word := range words {
		if strings.HasPrefix(s.text[s.pos:], word) {
			s.pos += len(word)
			return
		}
	}
	s.fail("expected a JSON value")
}

// skipOne skips the next byte if it is one of the one or two bytes in of.
func (s *scanner) skipOne(of string) bool {
	if s.pos == len(s.text) || s.text[s.pos] != of[0] && s.text[s.pos] != of[len(of)-1] {
		return false
	}
	s.pos++
	return true
}

func (s *scanner) digits() bool {
	n := digitPrefix(s.text[s.pos:])
	s.pos += n
	return n > 0
}

// unescape decodes the escape that s begins with. Its size is 0 if it is
// invalid, which includes half a surrogate pair: Python cannot encode that for hashing.
func unescape(s string) (r rune, size int) {
	if len(s) < 2 {
		return 0, 0
	}
	if i := strings.IndexByte(`"\/bfnrt`, s[1]); i >= 0 {
		return rune("\"\\/\b\f\n\r\t"[i]), 2
	}
	r, ok := hexEscape(s)
	if !ok {
		return 0, 0
	}
	if !utf16.IsSurrogate(r) {
		return r, 6
	}
	low, _ := hexEscape(s[6:])
	if r = utf16.DecodeRune(r, low); r == utf8.RuneError {
		return 0, 0
	}
	return r, 12
}

func hexEscape(s string) (rune, bool) {
	if len(s) < 6 || s[:2] != `\u` {
		return 0, false
	}
	n, err := strconv.ParseUint(s[2:6], 16, 16)
	return rune(n), err == nil
}

// unquote returns the content of a well-formed JSON string.
func unquote(quoted string) string {
	s := quoted[1 : len(quoted)-1]
	i := strings.IndexByte(s, '\\')
	if i < 0 {
		return s
	}
	var b strings.Builder
	for ; i >= 0; i = strings.IndexByte(s, '\\') {
		r, size := unescape(s[i:])
		b.WriteString(s[:i])
		b.WriteRune(r)
		s = s[i+max(size, 1):]
	}
	b.WriteString(s)
	return b.String()
}
