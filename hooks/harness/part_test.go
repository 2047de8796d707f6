package harness

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func claudeHooks() part {
	claude, _ := Find("claude")
	return claude.hooks[0]
}

// roundTrip checks what every part promises, and returns the text with the part in it.
func roundTrip(t *testing.T, p part, text string) string {
	t.Helper()
	added, err := p.add(text)
	if err != nil || !strings.Contains(added, "claimset") {
		t.Fatalf("add(%q) = %q, %v", text, added, err)
	}
	if again, err := p.add(added); err != nil || again != added {
		t.Fatalf("a second add to %q gives %q, %v", text, again, err)
	}
	if removed, err := p.remove(added); err != nil || removed != text {
		t.Fatalf("%q became\n%s\nand then %q, %v", text, added, removed, err)
	}
	return added
}

func TestTextComesBack(t *testing.T) {
	roundTrip(t, instructions(nil, ""), "mixed\r\nline\nendings\r")
	for _, p := range []part{instructions(All(), ""), codexServer{}} {
		for _, text := range []string{"", "\n", "# a", "# a\n", "# a\n\n", "# a\r\n", "# a\r\n# b", "# é \n\n\n"} {
			added := roundTrip(t, p, text)
			if strings.Contains(text, "\r\n") && strings.Count(added, "\n") != strings.Count(added, "\r\n") {
				t.Errorf("%q has mixed line endings", added)
			}
		}
	}
}

// Settings with random space and comments between their tokens come back byte for byte.
func TestSettingsComeBack(t *testing.T) {
	documents := []string{
		`{ "a" : 1.0 }`,
		`{ "a" : [ ] , }`,
		`{ "hooks" : { "Stop" : [ ] } , "z" : "}" }`,
		`{ "hooks" : { "PreToolUse" : [ { "hooks" : [ { "command" : "lint" } ] } , ] , "SessionStart" : [ { } ] } }`,
	}
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 600 {
		gaps := []string{"", " ", "\n", "\n\t", "\r\n    ", " // a, }\n", "/* ] */"}
		if i%3 == 0 {
			gaps = gaps[:5]
		}
		var text strings.Builder
		for token := range strings.FieldsSeq(documents[i%len(documents)]) {
			text.WriteString(token + gaps[random.IntN(len(gaps))])
		}
		added := roundTrip(t, claudeHooks(), text.String())
		if json.Valid([]byte(text.String())) && !json.Valid([]byte(added)) {
			t.Fatalf("strict JSON became %s", added)
		}
	}
}

func TestRemoveKeepsLaterAdditions(t *testing.T) {
	const ours, theirs = `{"command": "git claimset guard --agent claude", "timeout": 5}`, `{"command": "lint"}`
	hooks := func(list string) string { return `{"hooks": {"PreToolUse": [` + list + `]}}` }
	group := func(list string) string { return `{"hooks": [` + list + `]}` }
	for _, c := range []struct {
		part       part
		text, want string
	}{
		{claudeHooks(), hooks(group(theirs + ", " + ours)), hooks(group(theirs))},
		{claudeHooks(), hooks(group(ours) + "," + group(theirs) + "," + group(ours)), hooks(group(theirs))},
		{claudeHooks(), hooks("// why\n" + group(ours)), hooks("// why\n")},
		{claudeHooks(), "broken, but none of ours", "broken, but none of ours"},
		{codexServer{}, codexTable + "\n\n[other]\n", "\n[other]\n"},
		{codexServer{}, codexTable + "\ncwd = \"x\"\n", codexTable + "\ncwd = \"x\"\n"},
		{block{}, "a\n\n" + beginMark + " -->\n" + endMark + "\nb\n", "a\n\nb\n"},
		{skill(""), "My own git claimset skill.", "My own git claimset skill."},
	} {
		if got, err := c.part.remove(c.text); err != nil || got != c.want {
			t.Errorf("remove(%q) = %q, %v; want %q", c.text, got, err, c.want)
		}
	}
}

func TestFilesThatCannotBeEdited(t *testing.T) {
	for _, c := range []struct{ file, text, reason string }{
		{".claude/settings.json", "[]", "line 1: expected {…} at /"},
		{".claude/settings.json", "{\"hooks\":\n{\"PreToolUse\": null}}", "line 2: expected […] at /hooks/PreToolUse"},
		{".mcp.json", "\xff\xfe{\x00}\x00", "UTF-16"},
		{".mcp.json", strings.Repeat(" ", maxFile+1), "larger than 1 MB"},
		{".codex/config.toml", "a = 1\nb =\n", "not valid TOML: line 2"},
		{".codex/config.toml", "mcp_servers = {}\n", "inline table"},
		{".mcp.json", strings.Repeat("[", maxFile), "more than 10000 objects and lists"},
		{".clinerules", "Be brief.", "is a file"},
		{"AGENTS.md", beginMark + " -->\nMine.\n", "not one pair"},
		{"CLAUDE.md", endMark + beginMark + " -->", "not one pair"},
	} {
		err := projectWith(t, c.file, c.text).Add(All(), Options{Guard: true})
		if got := fmt.Sprint(err); !strings.Contains(got, c.file) || !strings.Contains(got, c.reason) {
			t.Errorf("%s: got %s, want %q", c.file, got, c.reason)
		}
	}
}

func TestByteOrderMarkStays(t *testing.T) {
	p := projectWith(t, ".mcp.json", byteOrderMark+"{\r\n}\r\n")
	claude, _ := Find("claude")
	if err := p.Add([]Harness{claude}, Options{}); err != nil {
		t.Fatal(err)
	}
	if err := p.Save(); err != nil {
		t.Fatal(err)
	}
	if text, err := readText(filepath.Join(p.top, ".mcp.json")); !strings.HasPrefix(text, byteOrderMark+"{\r\n  \"mcpServers\": {\r\n") {
		t.Errorf("got %q, %v", text, err)
	}
}

func projectWith(t *testing.T, file, text string) *Project {
	t.Helper()
	p, err := Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(p.top, file)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return p
}
