// Package planfile reads a plan that is written as Markdown with YAML front matter.
//
// The front matter gives the question, hypotheses and terms. Its other keys are
// the flags of git claimset plan, so that a plan means the same in either form.
package planfile

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/results"
)

// Template is a short plan to start from.
//
//go:embed template.md
var Template string

// MaxSize is the size of the largest plan file, in bytes.
const MaxSize = 256 << 10

// A File is a plan as its document gives it.
type File struct {
	Hash       canon.Hash
	Question   Text // a question, or its ID
	Hypotheses []Hypothesis
	Terms      []Term
	Flags      []Flag
	Command    []string

	lines map[string]int // where each key is, by its flag's name
}

// A Text is a value, with the line that it is on.
type Text struct {
	Value string
	Line  int
}

// A Flag is one value for a flag of git claimset plan.
type Flag struct {
	Name string
	Text
}

// A Hypothesis is a statement, or the ID of one that is recorded.
type Hypothesis struct {
	Text
	Independence string
	PromptedBy   []event.ID
	// Supported and NotSupported are its own rules, if the hypotheses do not share theirs.
	Supported, NotSupported string
}

// A Term is a definition, with its role in the plan's setup if it has one.
type Term struct {
	event.Term
	Role string
	Line int
}

// Line returns the line of the first of these keys that the file has, or else 1.
func (f *File) Line(keys ...string) int {
	for _, key := range keys {
		if line := f.lines[key]; line > 0 {
			return line
		}
	}
	return 1
}

// An Error is a mistake on one line of a plan file.
type Error struct {
	Line int
	Err  error
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }
func (e *Error) Unwrap() error { return e.Err }

func errorf(line int, format string, args ...any) error {
	return &Error{line, fmt.Errorf(format, args...)}
}

// Parse reads a plan file.
func Parse(data []byte) (*File, error) {
	if len(data) > MaxSize {
		return nil, fmt.Errorf("it is larger than the limit of %d KB", MaxSize>>10)
	}
	text, err := results.Text(data)
	if err != nil || !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return nil, errors.New("it is not UTF-8 text; save it as UTF-8")
	}
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	isFence := func(line string) bool { return strings.TrimRight(line, " \t") == "---" }
	start := max(0, slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) != "" }))
	if !isFence(lines[start]) {
		return nil, errorf(start+1, "a plan file begins with a line of ---, as git claimset plan --template shows")
	}
	end := start + 1 + slices.IndexFunc(lines[start+1:], isFence)
	if end == start {
		return nil, errorf(start+1, "the front matter is not closed by a second line of ---")
	}
	// The lines before the front matter stay, so that YAML's line numbers are the file's.
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(strings.Repeat("\n", start+1)+strings.Join(lines[start+1:end], "\n")+"\n"), &document); err != nil {
		return nil, fmt.Errorf("%w (indent with spaces, and put quotes around text that has a colon)", err)
	} else if len(document.Content) == 0 {
		return nil, errorf(start+1, "the front matter is empty")
	}
	f := &File{Hash: canon.Sum(data), lines: map[string]int{}}
	if err := checkNodes(document.Content[0], 0); err != nil {
		return nil, err
	}
	if err := f.readKeys(document.Content[0]); err != nil {
		return nil, err
	}
	f.readProse(lines[end+1:], end+2)
	return f, nil
}

// readProse adds the section called Analysis to the analysis, and all else to the design.
func (f *File) readProse(lines []string, first int) {
	heading := regexp.MustCompile(`^(#{1,6})\s+(.*?)[\s:#]*$`)
	sections := map[string]*Text{"design": {}, "analysis": {}}
	current, depth, inCode := "design", 0, false
	for i, line := range lines {
		line = strings.TrimRight(line, " \t")
		inCode = inCode != (strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~"))
		if m := heading.FindStringSubmatch(line); m != nil && !inCode {
			if title := strings.ToLower(m[2]); sections[title] != nil {
				current, depth = title, len(m[1])
				continue
			} else if len(m[1]) <= depth {
				current = "design"
			}
		}
		sections[current].Value += line + "\n"
		sections[current].Line = cmp.Or(sections[current].Line, first+i)
	}
	for _, name := range []string{"design", "analysis"} {
		section := sections[name]
		i := slices.IndexFunc(f.Flags, func(flag Flag) bool { return flag.Name == name })
		switch section.Value = strings.TrimSpace(section.Value); {
		case section.Value == "":
		case i >= 0:
			f.Flags[i].Value += "\n\n" + section.Value
		default:
			f.Flags, f.lines[name] = append(f.Flags, Flag{name, *section}), section.Line
		}
	}
}
