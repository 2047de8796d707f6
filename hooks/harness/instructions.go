package harness

import (
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"
)

//go:embed skill.md
var skillText string

func skill(folder string) ownFile {
	return ownFile{name: folder + "/git-claimset/SKILL.md", text: skillText, required: "git claimset"}
}

// The opening mark also lists the harnesses that are set up. That list is the
// only state that init keeps, and it is committed with the project.
const (
	beginMark = "<!-- git-claimset:begin"
	endMark   = "<!-- git-claimset:end -->"
)

const instructionsText = `## Lab record

This project keeps the record of its research with 'git claimset', under 'claimset/'.

- Begin with 'git claimset context'. 'git claimset next' lists the open steps.
- Record a hypothesis and its plan before testing it. Run every experiment through
  'git claimset run', and report what 'git claimset verdict' prints.
- Change 'claimset/' only through 'git claimset'. Never merge, rebase, force-push or
  delete a 'claimset/*' branch.
- Write as yourself, never as a person: quote people with '--words'.
- %s`

// instructions is the block in AGENTS.md. It names the skill by path, for
// agents whose harness does not load skills (§4.6).
func instructions(harnesses []Harness, skill string) block {
	more := "'git claimset help' lists the commands."
	if skill != "" {
		more = "Before research work, read '" + skill + "'."
	}
	b := block{name: agentsFile, body: strings.ReplaceAll(fmt.Sprintf(instructionsText, more), "'", "`")}
	for _, h := range harnesses {
		b.label += " " + h.Name
	}
	return b
}

// namedIn returns the harnesses that the block in text names.
func namedIn(text string) []Harness {
	_, rest, _ := strings.Cut(text, beginMark)
	label, _, _ := strings.Cut(rest, "-->")
	return slices.DeleteFunc(All(), func(h Harness) bool { return !slices.Contains(strings.Fields(label), h.Name) })
}

// A block is a part that consists of marked lines in a Markdown file.
type block struct{ name, label, body string }

func (b block) file() string { return b.name }

// span returns where the block is in text. The start is negative if there is none.
func (block) span(text string) (start, end int, err error) {
	start, end = strings.Index(text, beginMark), strings.Index(text, endMark)
	if n := strings.Count(text, beginMark); n > 1 || n != strings.Count(text, endMark) || end < start {
		return 0, 0, errors.New("its git-claimset:begin and git-claimset:end marks are not one pair; delete the stray ones")
	}
	return start, end + len(endMark), nil
}

func (b block) add(text string) (string, error) {
	start, end, err := b.span(text)
	if err != nil {
		return "", err
	}
	lines := beginMark + b.label + " -->\n" + b.body + "\n" + endMark
	if start < 0 {
		return appendParagraph(text, lines), nil
	}
	return text[:start] + matchLineEnds(text, lines) + text[end:], nil
}

func (b block) remove(text string) (string, error) {
	start, end, err := b.span(text)
	if err != nil || start < 0 {
		return text, err
	}
	return cutParagraph(text, start, end), nil
}

// An importLine makes a harness's own instructions file include AGENTS.md.
type importLine struct{ block }

func (l importLine) add(text string) (string, error) {
	if words := strings.Fields(text); slices.Contains(words, "@AGENTS.md") || slices.Contains(words, "@./AGENTS.md") {
		return text, nil
	}
	return l.block.add(text)
}
