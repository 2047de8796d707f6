package guard

import (
	"strconv"
	"strings"
)

// patchFiles checks a patch in the format of the apply_patch tool.
func (s *shell) patchFiles(patch string) {
	for line := range strings.Lines(patch) {
		for _, header := range []string{"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "} {
			if path, names := strings.CutPrefix(line, header); names {
				s.write(strings.TrimSpace(path))
			}
		}
	}
}

// patch checks a call of patch(1).
func (s *shell) patch(args []string, input string) {
	c := scan(args, "p i d o strip input directory output")
	inner := s.in(c.value("d directory"))
	switch {
	case c.has("dry-run"):
	case c.has("o output"):
		inner.writeOutputs(c.values("o output"))
	case len(c.operands) > 0:
		inner.write(c.operand(0))
	case c.has("i input"):
		inner.applyDiff(readText(inner.abs(c.value("i input"))), c.value("p strip"))
	default:
		inner.applyDiff(content(input), c.value("p strip"))
	}
}

// applyDiff checks the files that a unified diff changes. Strip is the value of
// patch -p.
func (s *shell) applyDiff(diff, strip string) {
	folders, _ := strconv.Atoi(strip) // none, if the option was left out
	var previous string
	for line := range strings.Lines(diff) {
		line = strings.TrimRight(line, "\r\n")
		switch {
		case strings.HasPrefix(previous, "--- ") && strings.HasPrefix(line, "+++ "):
			s.write(diffName(previous[4:], folders), diffName(line[4:], folders))
		case strings.HasPrefix(line, "diff --git "): // all that a rename or a binary file has
			if from, to, plain := strings.Cut(strings.TrimPrefix(line, "diff --git "), " b/"); plain {
				s.write(diffName(from, folders), diffName("b/"+to, folders))
			}
		}
		previous = line
	}
}

func diffName(field string, folders int) string {
	name, _, _ := strings.Cut(field, "\t")
	if plain, err := strconv.Unquote(name); err == nil {
		name = plain
	}
	if name == "/dev/null" {
		return ""
	}
	return last(strings.SplitN(name, "/", folders+1))
}
