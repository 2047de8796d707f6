package canon

import (
	"math"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestCanonicalSpelling(t *testing.T) {
	for text, want := range map[string]Value{
		`1.0`: `1.0`, `1E2`: `100.0`, `0.00001`: `1e-05`, `0.0001`: `0.0001`, `1e16`: `1e+16`, `1e15`: `1000000000000000.0`,
		`-0.0`: `-0.0`, `-0`: `0`, `1e999`: `Infinity`, `NaN`: `NaN`, `123456789012345678901234567890`: `123456789012345678901234567890`,
		`"\u2028<>&\/\u007f\u0001"`:   "\"\u2028<>&/\x7f\\u0001\"",
		`"\ud83d\ude00"`:              `"😀"`,
		`{"😀":1, "\uffff":2, "a":[]}`: "{\"a\":[],\"\uffff\":2,\"😀\":1}",
		`{"a":1,"b":2,"a":3}`:         `{"a":3,"b":2}`,
	} {
		v, err := Parse(text)
		if got := v.Canonical(); err != nil || got != want {
			t.Errorf("Canonical(%s) = %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for text, want := range map[string]string{
		``: "expected a JSON value", `01`: "text after", `1.`: "digit", `[1,]`: "expected a JSON value", `{'a':1}`: "double quotes",
		`"\ud800"`: "escape", "\"a\nb\"": "control", "\"\xff\"": "UTF-8", `"abc`: "unfinished", "{\n\"a\" 1}": "line 2, column 5",
		strings.Repeat("[", MaxDepth+1) + strings.Repeat("]", MaxDepth+1): "nesting",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%.20q) = %v; want an error about %q", text, err, want)
		}
	}
}

func TestPrefixesStopAtEveryOtherByte(t *testing.T) {
	for c := range 256 {
		for at := range 20 {
			text := []byte(strings.Repeat("7", 20))
			text[at] = byte(c)
			want := func(inPrefix bool) int {
				if inPrefix {
					return len(text)
				}
				return at
			}
			plain, digits := PlainPrefix(string(text)), digitPrefix(string(text))
			if plain != want(c >= ' ' && c != '"' && c != '\\') || digits != want('0' <= c && c <= '9') {
				t.Fatalf("%q begins with %d plain bytes and %d digits", text, plain, digits)
			}
		}
	}
}

func TestGetTakesTheLastOfEqualKeys(t *testing.T) {
	for object, want := range map[Value]Value{
		`{"key": 1, "other": 2}`:               `1`,
		`{"key": 1, "other": 2, "key": 3}`:     `3`,
		`{"key": 1, "k\u0065y": 2}`:            `2`,
		`{"key": 1, "other": {"key": 2}}`:      `1`,
		`{"other": "key", "keys": {"key": 2}}`: ``,
		`["key"]`:                              ``,
	} {
		if got := object.Get("key"); got != want {
			t.Errorf("%s: got %q, want %q", object, got, want)
		}
	}
}

func TestEqualIsPythons(t *testing.T) {
	for _, c := range []struct {
		a, b Value
		want bool
	}{
		{`1`, `1.0`, true}, {`true`, `1`, true}, {`"1"`, `1`, false}, {`null`, ``, true}, {`"\u0061"`, `"a"`, true},
		{`9007199254740993`, `9007199254740992.0`, false},
	} {
		if Equal(c.a, c.b) != c.want {
			t.Errorf("Equal(%s, %s) is not %v", c.a, c.b, c.want)
		}
	}
}

func TestMarshalDiffersFromEncodingJSONAsDocumented(t *testing.T) {
	type inner struct {
		N int `json:"n"`
	}
	got := Marshal(struct {
		inner
		Untagged string
		Zero     inner     `json:"zero,omitempty"`
		Time     time.Time `json:"time"`
		Nil      []string  `json:"nil"`
	}{Untagged: "x", Time: time.Unix(1, 0)})
	if want := Value(`{"n":0,"time":{},"nil":[]}`); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for _, unsupported := range []any{map[string]int{}, []byte{1}, float32(1)} {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("Marshal accepts a %T", unsupported)
				}
			}()
			Marshal(unsupported)
		}()
	}
}

func TestStructsRoundTrip(t *testing.T) {
	type body struct {
		Label string   `json:"label"`
		Tags  []string `json:"tags,omitempty"`
		Extra Object   `json:"extra,omitempty"`
	}
	var b body
	if err := Read([]byte(`{"label":"<a>","Label":"other","extra":{"z":1.0,"a":2}}`), &b); err != nil {
		t.Fatal(err)
	}
	if got, want := Marshal(b), Value(`{"label":"<a>","extra":{"z":1.0,"a":2}}`); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if err := Read([]byte(`{"tags":["a",3]}`), &b); err == nil || err.Error() != "tags.1 must be text, not 3" {
		t.Errorf("wrong type: %v", err)
	}
}

// jsonText generates JSON in spellings that are mostly not canonical.
func jsonText(depth int) *rapid.Generator[string] {
	text := rapid.Map(rapid.String(), func(s string) string { return string(Text(s)) })
	choices := []*rapid.Generator[string]{
		text,
		rapid.StringMatching(`"(\\u[0-9a-c][0-9a-fA-F]{3}|\\[/bfnrt"\\]|[<>&a\x{2028}\x{1F600}]){0,6}"`),
		rapid.StringMatching(`-?(0|[1-9][0-9]{0,24})(\.[0-9]{1,20})?([eE][+-]?[0-9]{1,3})?`),
		rapid.StringMatching(`-?(0\.0{0,5}[0-9]{1,12}|[1-9]\.[0-9]{13,16}|9{1,15}\.[0-9]{1,3})`), // around the limits of isShortDecimal
		rapid.Map(rapid.Float64(), func(f float64) string { return strconv.FormatFloat(f, 'e', 17, 64) }),
		rapid.Map(rapid.Uint64(), func(bits uint64) string { return string(Float(math.Float64frombits(bits * 0x9E3779B97F4A7C15))) }),
		rapid.SampledFrom(words[:]),
	}
	if depth > 0 {
		inner := jsonText(depth - 1)
		member := rapid.Custom(func(t *rapid.T) string { return text.Draw(t, "key") + " : " + inner.Draw(t, "value") })
		choices = append(choices,
			rapid.Map(rapid.SliceOfN(inner, 0, 6), func(items []string) string { return "[ " + strings.Join(items, ", ") + "]" }),
			rapid.Map(rapid.SliceOfN(member, 0, 15), func(items []string) string { return "{" + strings.Join(items, ",") + " }" }))
	}
	return rapid.OneOf(choices...)
}

func TestAgreesWithPython(t *testing.T) {
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip("python3 is not installed")
	}
	generator := jsonText(2)
	texts := make([]string, 3000)
	for seed := range texts {
		texts[seed] = generator.Example(seed)
	}
	python := exec.Command("python3", "-c", `
import json, sys
for line in sys.stdin.buffer:
    sys.stdout.buffer.write(json.dumps(json.loads(line), sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode() + b"\n")`)
	python.Stdin = strings.NewReader(strings.Join(texts, "\n"))
	out, err := python.Output()
	if err != nil {
		t.Fatal(err)
	}
	wants := strings.Split(string(out), "\n")
	for i, text := range texts {
		v, err := Parse(text)
		if got := v.Canonical(); err != nil || string(got) != wants[i] {
			t.Fatalf("%s\n got %s, %v\nwant %s", text, got, err, wants[i])
		}
	}
}

func FuzzCanonical(f *testing.F) {
	f.Add(`{"b":[1.0,1e-5,NaN,"\u00e9\n"],"a":{"a":null,"a":-0}}`)
	f.Fuzz(func(t *testing.T, text string) {
		v, err := Parse(text)
		if err != nil {
			return
		}
		for _, layout := range []string{string(v.Canonical()), string(v.Compact()), string(v.Indented(2)), v.Sorted()} {
			if again, err := Parse(layout); err != nil || again.Hash() != v.Hash() {
				t.Fatalf("%q laid out as %q: %v, or another hash", text, layout, err)
			}
		}
	})
}
