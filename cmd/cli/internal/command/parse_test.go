package command

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"claimset/git-claimset/event"
)

var shellWord = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|[^\s"'])+`)

// shellWords splits a line as a shell would, as far as quotes go.
func shellWords(line string) []string {
	words := shellWord.FindAllString(line, -1)
	for i, word := range words {
		words[i] = strings.Trim(word, `"'`)
	}
	return words
}

func TestParse(t *testing.T) {
	text := &Verb{Name: "text", Args: []Arg{{Name: "TEXT"}}}
	command := &Verb{Name: "command", Args: []Arg{{Name: "COMMAND", Command: true}}}
	for _, c := range []struct {
		verb       *Verb
		line, want string
	}{
		{text, `--ids RS1 AC2.RN4.3 INIT 'a note'`, `["a note"] ids=RS1 AC2.RN4.3 INIT`},
		{text, `x --ids RS1,RS2 --ids=RS3 RS4`, `["x"] ids=RS1 RS2 RS3 RS4`},
		{text, `x --words a 'b c' --words d`, `["x"] words=[a,b c,d]`},
		{text, `--each a x --each b,c`, `["x"] each=[a,"b,c"]`},
		{text, `--on x -n -5`, `["x"] on=true number=-5`},
		{text, `x -n5 --on=false`, `["x"] on=false number=5`},
		{text, `'- an item' --each '--a b'`, `["- an item"] each=[--a b]`},
		{text, `-0.5`, `["-0.5"]`},
		{text, `--ids H1 -- --on`, `["--on"] ids=H1`},
		{command, `--on ls --on -h`, `["ls" "--on" "-h"] on=true`},
		{command, `--ids H1 -- H2 -- x`, `["H2" "--" "x"] ids=H1`},

		{text, `--ids H1 H2`, `text needs TEXT`},
		{text, `x --ids ''`, `--ids: "" names no event`},
		{text, `x --ids`, `--ids needs a value`},
		{text, `x --wor a`, `there is no flag --wor`},
		{text, `x -number 1`, `there is no flag -number`},
		{text, `x -é`, `there is no flag -é`},
		{text, `x -n five`, `--number takes a number (int), not "five"`},
		{text, "caf\xe9", `TEXT is not UTF-8 text: "caf\xe9"`},
		{command, `--on --`, `command needs COMMAND`},
	} {
		f := NewFlags()
		f.IDs(new([]event.ID), "ids", "")
		f.Words(new([]string), "words", "")
		f.Each(new([]string), "each", "")
		f.Switch(new(bool), "on", "")
		f.IntP("number", "n", 0, "")
		positionals, err := f.parse(c.verb, shellWords(c.line))
		if err == nil {
			err = f.checkRequired(c.verb, positionals)
		}
		got := fmt.Sprintf("%q", positionals)
		for _, flag := range f.list() {
			if value := f.Lookup(flag.Name).Value; f.Changed(flag.Name) {
				got += " " + flag.Name + "=" + value.String()
			}
		}
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.line, got, c.want)
		}
	}
}

func TestRecordTextCannotDriveTheTerminal(t *testing.T) {
	const text = "é\x1b[2J\nOK\u009b\u202e"
	var out strings.Builder
	c := &Call{Stdout: &out}
	c.Linef("%s", text)
	c.PrintJSON(text)
	if want := `é\x1b[2J\nOK\u009b\u202e` + "\n" + `"é\u001b[2J\nOK\u009b\u202e"` + "\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}
