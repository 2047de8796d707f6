package source_test

import (
	"errors"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/source"
)

func captured(b event.Source) *event.Event {
	return event.New(event.Header{ID: "SR1", Type: event.TypeSource}, canon.Marshal(b))
}

func TestText(t *testing.T) {
	original := []event.File{{Path: "original", Role: event.RoleOriginal}}
	both := []event.File{original[0], {Path: "text.txt", Role: event.RoleText}}
	for _, c := range []struct {
		name, format, dir string
		files             []event.File
		data, want        string
		err               error
	}{
		{"line ends", "text/plain", "private/sources/SR1", original, "a\r\nb\rc\n", "a\nb\nc\n", nil},
		{"a BOM stays, bad bytes do not", "text/csv", "private/sources/SR1", original, "\uFEFFa\xffb", "\uFEFFa\uFFFDb", nil},
		{"a page", "text/html", "private/sources/SR1", original, "<p>a</p>b", "a\nb\n", nil},
		{"the text file comes first", "text/html", "private/sources/SR1", both, "<p>a</p>", "transcript", nil},
		{"kept as before v0.19", "text/plain", "sources/SR1", original, "a", "a", nil},
		{"an image", "image/png", "private/sources/SR1", original, "a", "", source.ErrNoText},
		{"another clone", "text/plain", "private/sources/SR2", original, "a", "", source.ErrAbsent},
	} {
		lab := fstest.MapFS{c.dir + "/original": {Data: []byte(c.data)}, c.dir + "/text.txt": {Data: []byte("transcript")}}
		got, err := source.Text(lab, captured(event.Source{Format: c.format, Files: c.files, Visibility: event.Private}))
		if got != c.want || !errors.Is(err, c.err) {
			t.Errorf("%s: got %q, %v; want %q, %v", c.name, got, err, c.want, c.err)
		}
	}
}

func TestFromHTML(t *testing.T) {
	for page, want := range map[string]string{
		"<h1>A &amp; B</h1><p>one\n <b>t</b>wo<br/>three&nbsp; four</p>":   "A & B\none two\nthree four\n",
		"<head><title>T</title><style>p{}</style></head><pre>a\n  b</pre>": "a b\n",
		"<head><title>T</title><body>a<!--p-->b":                           "ab\n",
		"a<script>if (1<2) '<p>'</script><svg><svg></svg>x</svg><svg/>b":   "ab\n",
		"<table><tr><td>a<td> <td>b</table>":                               "a\nb\n",
	} {
		if got := source.FromHTML(page); got != want {
			t.Errorf("%q gives %q, want %q", page, got, want)
		}
	}
}

func TestLocate(t *testing.T) {
	long := strings.Repeat("é", 40)
	for _, c := range []struct {
		text, words string
		want        source.Quote
		occurrences int
		err         error
	}{
		{"  😀 is\n\x1f slow.", " is slow ", source.Quote{Exact: "is\n\x1f slow", Prefix: "  😀 ", Suffix: ".", Start: 4, End: 13}, 1, nil},
		{long + "x" + long, "x", source.Quote{Exact: "x", Prefix: long[:64], Suffix: long[:64], Start: 40, End: 41}, 1, nil},
		{"aaaaa", "aa", source.Quote{Exact: "aa", Suffix: "aaa", End: 2}, 2, nil},
		{"Slow", "slow", source.Quote{}, 0, source.ErrNotFound},
		{"a b", "ab", source.Quote{}, 0, source.ErrNotFound},
		{"a b", "\u00a0", source.Quote{}, 0, source.ErrNoWords},
	} {
		got, occurrences, err := source.Locate(c.text, c.words)
		if got != c.want || occurrences != c.occurrences || !errors.Is(err, c.err) {
			t.Errorf("%q in %q: got %+v, %d, %v", c.words, c.text, got, occurrences, err)
		}
	}
}

func TestAnyPassageIsFoundWhereItIs(t *testing.T) {
	piece := rapid.StringOf(rapid.RuneFrom([]rune("aé😀 \n\u3000")))
	for seed := 0; seed < 800; seed += 4 {
		words := piece.Example(seed) + "a" + piece.Example(seed+1)
		text := piece.Example(seed+2) + words + piece.Example(seed+3)
		q, _, err := source.Locate(text, words)
		if err != nil || !q.In(text) || source.Collapse(q.Exact) != source.Collapse(words) || !strings.Contains(text, q.Prefix+q.Exact+q.Suffix) {
			t.Fatalf("%q in %q: got %+v, %v", words, text, q, err)
		}
	}
}

func TestPseudonym(t *testing.T) {
	for handle, want := range map[string]string{
		"ann":             "a-59956c2c5d5d",
		"Ann Straße":      "a-7dfb4b3ebea2",
		" ANN \t STRASSE": "a-7dfb4b3ebea2",
	} {
		if got := source.Pseudonym("00112233445566778899aabbccddeeff", handle); got != want {
			t.Errorf("%q is called %s, want %s", handle, got, want)
		}
	}
}

func TestSalt(t *testing.T) {
	by := func(author string) *record.Logs {
		return &record.Logs{Main: &record.Log{Events: []*event.Event{captured(event.Source{Author: author})}}}
	}
	lab, pseudonymous := fstest.MapFS{}, by("a-59956c2c5d5d")
	if salt, fresh, err := source.Salt(lab, by("The Project")); len(salt) != 32 || !fresh || err != nil {
		t.Errorf("the first salt is %q, %t, %v", salt, fresh, err)
	}
	if _, _, err := source.Salt(lab, pseudonymous); rules.Violations(err) == nil {
		t.Errorf("a second salt was not refused: %v", err)
	}
	// A salt in the old place is the one that was used, so it wins.
	for _, file := range []string{source.SaltPath, source.OldSaltPath} {
		lab[file] = &fstest.MapFile{Data: []byte(file + "\r\n")}
		if salt, fresh, err := source.Salt(lab, pseudonymous); salt != file || fresh || err != nil {
			t.Errorf("the salt in %s is %q, %t, %v", file, salt, fresh, err)
		}
	}
}
