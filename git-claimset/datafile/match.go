package datafile

import (
	"bytes"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/limit"
	"claimset/git-claimset/memo"
)

// maxPrintedLine is the length of the longest line that is searched.
const maxPrintedLine = 1 << 20

// A Matcher finds numbers in printed text. Each match of a pattern is a row of a
// table, whose columns are the pattern's named groups.
type Matcher struct {
	patterns []pattern
	streams  []*stream
}

type pattern struct {
	*regexp.Regexp
	names []string // of the groups, each once
}

// NewMatcher compiles regular expressions, each of which must have a named group.
func NewMatcher(expressions []string) (*Matcher, error) {
	m := new(Matcher)
	for _, expression := range expressions {
		compiled, err := regexp.Compile(expression)
		if err != nil {
			return nil, fmt.Errorf("--results-match: %w", err)
		}
		p := pattern{Regexp: compiled}
		for _, name := range compiled.SubexpNames() {
			if name != "" && !slices.Contains(p.names, name) {
				p.names = append(p.names, name)
			}
		}
		if p.names == nil {
			return nil, fmt.Errorf(`--results-match %s has no named group, such as 'loss: (?P<loss>\S+)'`, event.ShellWords(expression))
		}
		m.patterns = append(m.patterns, p)
	}
	return m, nil
}

// Clone returns a Matcher with the same patterns and no streams.
func (m *Matcher) Clone() *Matcher { return &Matcher{patterns: m.patterns} }

// Stream returns a writer for one stream of text. It never fails, and keeps only
// the matches. Different streams may be written to at the same time.
func (m *Matcher) Stream() io.Writer {
	s := &stream{patterns: m.patterns, matches: make([][]line, len(m.patterns)), number: 1}
	m.streams = append(m.streams, s)
	return s
}

// ReadFile is like Read for the text of one file.
func (m *Matcher) ReadFile(data []byte, o Options) (*Numbers, error) {
	text, err := decodeText(data, o.Encoding)
	if err != nil {
		return nil, err
	}
	one := m.Clone()
	if _, err := io.WriteString(one.Stream(), text); err != nil {
		return nil, err
	}
	return one.Read(o)
}

// Read returns the numbers in all that was written to the streams.
func (m *Matcher) Read(o Options) (*Numbers, error) {
	r := &reader{options: o, allowed: limit.Floor}
	for _, s := range m.streams {
		if s.close(); s.err != nil {
			return nil, s.err
		} else if s.skipped > 0 {
			r.remark("lines longer than %d MB were not searched: %d", maxPrintedLine>>20, s.skipped)
		}
	}
	for i, p := range m.patterns {
		t := &table{noun: "line", names: p.names}
		for _, s := range m.streams {
			t.lines = append(t.lines, s.matches[i]...)
		}
		if len(t.lines) == 0 {
			r.remark("no line matches %s", event.ShellWords(p.String()))
		}
		before := len(r.Observations)
		if err := r.addTable(t); err != nil {
			return nil, err
		}
		if len(t.lines) > 0 && len(r.Observations) == before {
			r.remark("the groups of %s hold no number, but %.60q", event.ShellWords(p.String()), t.lines[0].fields)
		}
	}
	return r.finish(nil)
}

// A stream splits text into lines, and matches each.
type stream struct {
	patterns []pattern

	mu       sync.Mutex // a process that outlives the command may still write
	closed   bool
	partial  []byte
	overlong bool
	number   int
	skipped  int

	matches     [][]line // for each pattern
	cells, size int
	rows        int
	err         error
}

func (s *stream) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for rest := p; len(rest) > 0 && s.err == nil && !s.closed; {
		// A progress bar ends its lines with a carriage return.
		end := bytes.IndexAny(rest, "\r\n")
		if end < 0 {
			s.extend(rest)
			break
		}
		s.extend(rest[:end])
		if s.endLine(); rest[end] == '\n' {
			s.number++
		}
		rest = rest[end+1:]
	}
	return len(p), nil
}

func (s *stream) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.endLine()
	s.closed = true
}

func (s *stream) extend(text []byte) {
	if s.overlong = s.overlong || len(s.partial)+len(text) > maxPrintedLine; !s.overlong {
		s.partial = append(s.partial, text...)
	}
}

// terminalCodes matches the escape sequences that colour text and move the cursor.
var terminalCodes = memo.Regexp("\x1b\\[[0-9;?]*[A-Za-z]")

func (s *stream) endLine() {
	text, overlong := s.partial, s.overlong
	if s.partial, s.overlong = s.partial[:0], false; overlong {
		s.skipped++
		return
	}
	if bytes.IndexByte(text, 0x1b) >= 0 {
		text = terminalCodes().ReplaceAll(text, nil)
	}
	for i, p := range s.patterns {
		for _, groups := range p.FindAllSubmatch(text, -1) {
			s.keep(i, groups)
		}
	}
}

// keep adds a match of the i-th pattern, unless the stream is over a limit.
func (s *stream) keep(i int, groups [][]byte) {
	if s.err != nil {
		return
	}
	p := s.patterns[i]
	fields := make([]string, len(p.names))
	for g, name := range p.SubexpNames() {
		if name != "" && len(groups[g]) > 0 {
			fields[slices.Index(p.names, name)] = strings.ToValidUTF8(string(groups[g]), "\uFFFD")
			s.size += len(groups[g])
		}
	}
	if l := newLine(s.number, fields); l.filled > 0 {
		s.matches[i] = append(s.matches[i], l)
		s.rows, s.cells = s.rows+1, s.cells+len(fields)
	}
	switch {
	case s.rows > maxRows:
		s.err = limitError{maxRows, "matches"}
	case s.cells > maxCells:
		s.err = errTooManyCells
	case s.size > limit.Floor:
		s.err = limitError{limit.Floor >> 20, "MB of matches"}
	}
}
