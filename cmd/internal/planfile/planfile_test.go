package planfile

import (
	"errors"
	"reflect"
	"strings"
	"testing"
)

func TestAFileReadsTheSameHoweverItIsSaved(t *testing.T) {
	want, err := Parse([]byte(Template))
	if err != nil || len(want.Command) != 5 || len(want.Hypotheses) != 1 {
		t.Fatalf("%+v, %v", want, err)
	}
	for name, text := range map[string]string{
		"CRLF":            strings.ReplaceAll(Template, "\n", "\r\n"),
		"byte-order mark": "\ufeff" + Template,
		"trailing spaces": strings.ReplaceAll(Template, "\n", "  \n"),
		"other spellings": strings.NewReplacer("results-from", "Results_From", "## Analysis", "# analysis:").Replace(Template),
	} {
		got, err := Parse([]byte(text))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if got.Hash = want.Hash; !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\n got %+v\nwant %+v", name, got, want)
		}
	}
}

func TestValuesStayAsTyped(t *testing.T) {
	f, err := Parse([]byte("---\neach: {python: [3.10, on, '64,64']}\n---\n```\n# Analysis\n```\n"))
	want := []Flag{{"each", Text{`python=3.10,on,"64,64"`, 2}}, {"design", Text{"```\n# Analysis\n```", 4}}}
	if err != nil || !reflect.DeepEqual(f.Flags, want) {
		t.Errorf("got %+v, %v", f, err)
	}
}

func TestMistakesHaveTheirLine(t *testing.T) {
	for text, line := range map[string]int{
		"\n# A title\n":                                                           2,
		"---\nquestion: Q\n":                                                      1,
		"\n---\nquestion: Q\nquestion: R\n---":                                    4,
		"---\non: x\noutcomes:\n  primary: y\n---":                                4,
		"---\ndesign: &a D\nanalysis: *a\n---":                                    3,
		"---\nhypotheses:\n- A\n- Sorted: small\n---":                             4,
		"---\nrun:\n  command: a | b\n---":                                        3,
		"---\nrun:\n  command: [a, {seed}]\n---":                                  3,
		"---\nbelow:\n---":                                                        2,
		"---\non: " + strings.Repeat("[", 20) + strings.Repeat("]", 20) + "\n---": 2,
	} {
		_, err := Parse([]byte(text))
		if located, ok := errors.AsType[*Error](err); !ok || located.Line != line {
			t.Errorf("%q: got %v, want line %d", text, err, line)
		}
	}
	if _, err := Parse([]byte(Template + strings.Repeat("x", MaxSize))); err == nil {
		t.Error("a file over the limit was read")
	}
}
