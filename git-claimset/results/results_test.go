package results

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"claimset/git-claimset/canon"
)

func TestFilesAsScriptsWriteThem(t *testing.T) {
	const clean = `[{"variable": "größe", "value": 0.03, "interval": {"lower": 0, "upper": 1}, "conditions": {"n": 5}}]`
	const want = `{"variable":"größe","value":0.03,"interval":{"lower":0,"upper":1},"conditions":{"n":5}}`
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	for writer, file := range map[string]string{
		"clean":             clean,
		"Python":            strings.Replace(clean, "öß", `\u00f6\u00df`, 1),
		"printf":            strings.Replace(clean, "0.03", "3.000000e-02", 1) + "\n",
		"R's jsonlite":      `[{"variable":["größe"],"value":[0.03],"interval":{"lower":[0],"upper":[1]},"conditions":{"n":[5]}}]`,
		"R's data frame":    strings.Replace(clean, "}}", `},"_row":"a"}`, 1),
		"pandas":            strings.Replace(clean, "}}", `},"unit":null,"uncertainty":null}`, 1),
		"MATLAB, one entry": strings.Trim(clean, "[]"),
		"PowerShell 5":      utf16,
		"Notepad":           "\ufeff" + strings.ReplaceAll(clean, ", ", ",\r\n\t"),
		"the older key":     strings.Replace(clean, "variable", "quantity", 1),
		"both keys":         strings.Replace(clean, "}}", `},"quantity":"other"}`, 1),
	} {
		entries, err := Parse([]byte(file))
		if err != nil || len(entries) != 1 || entries[0].Problem != "" {
			t.Errorf("%s: %+v, %v", writer, entries, err)
		} else if got := canon.Marshal(&entries[0].Observation); got != want {
			t.Errorf("%s: got %s", writer, got)
		}
	}
}

func TestBadEntryDoesNotAffectOthers(t *testing.T) {
	const x = `{"variable":"x","value":`
	const uncertain = x + `1,"uncertainty":`
	for entry, want := range map[string]string{
		`7`:                          "not an object",
		`{"value":1}`:                `no "variable"`,
		`{"variable":" ","value":1}`: `no "variable"`,
		x + `null}`:                  `no "value"`,
		x + `NaN}`:                   "NaN is not a finite number",
		x + `-Infinity}`:             "not a finite number",
		x + `1e999}`:                 "not a finite number",
		x + `["NA"]}`:                `"NA" is not a finite number`,
		x + `"0.5"}`:                 "not a finite number",
		x + `true}`:                  "not a finite number",
		x + `[1,2]}`:                 "not a finite number",

		x + `1,"interval":{"lower":0,"upper":Infinity}}`:  "NaN or an infinite number",
		x + `1,"interval":"wide"}`:                        "", // recorded as given
		uncertain + `0.1}`:                                "must be a list",
		uncertain + `[]}`:                                 "must be a list",
		uncertain + `[{"kind":"ci","value":1}]}`:          "needs a kind",
		uncertain + `[{"kind":"se","value":-1}]}`:         "not below 0",
		uncertain + `[{"kind":"se","plus":1}]}`:           "plus and minus",
		uncertain + `[{"kind":"se","value":1,"plus":1}]}`: "plus and minus",
		uncertain + `[{"kind":"se","value":1,"n":3}]}`:    "unknown key n",

		uncertain + `[{"kind":"se","value":1,"level":95}]}`:                            "between 0 and 1",
		uncertain + `[{"kind":"se","value":1,"label":null}]}`:                          "label of its uncertainty",
		uncertain + `[{"kind":"sys","value":1},{"kind":"sys","value":2}]}`:             "different labels",
		uncertain + `[{"kind":"sys","value":1},{"kind":"sys","value":2,"label":"b"}]}`: "",
		uncertain + `[{"kind":["stat"],"plus":[1],"minus":[0]}]}`:                      "",
	} {
		entries, err := Parse([]byte(`[` + x + `1},` + entry + `,` + x + `2}]`))
		if err != nil || len(entries) != 3 || entries[0].Problem+entries[2].Problem != "" {
			t.Errorf("%s spoils its neighbours: %+v, %v", entry, entries, err)
		} else if got := entries[1]; got.Index != 1 || !strings.Contains(got.Problem, want) || (got.Problem == "") != (want == "") {
			t.Errorf("%s: entry %d has the problem %q, want %q", entry, got.Index, got.Problem, want)
		}
	}
}

func TestUnreadableFileSaysWhy(t *testing.T) {
	const entry = `{"variable":"x","value":1}`
	for file, want := range map[string]string{
		"":                                 "expected a JSON value",
		"[" + entry + ",\n]":               "line 2, column 1",
		"[" + entry:                        "expected , or ]",
		entry + "\n" + entry:               "line 2, column 1; it must be one list",
		`[{'variable': 'x'}]`:              "double quotes",
		`{"accuracy": 0.9}`:                "must be one list",
		"0.9":                              "must be one list",
		"[{\"variable\":\"gr\xf6\xdfe\"}]": "not UTF-8",
		strings.Repeat("[", 1<<16):         "nesting deeper",
		"[" + strings.Repeat("0,", MaxEntries) + "0]": "more than the limit",
	} {
		if _, err := Parse([]byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: %v; want an error about %q", file, err, want)
		}
	}
}

// FuzzParse checks that whatever is accepted can be recorded, and is read from
// the record as it was from the file.
func FuzzParse(f *testing.F) {
	f.Add([]byte(`[{"variable":["x"],"value":[1e-5],"uncertainty":[{"kind":"se","value":[1]}],"conditions":{"a":["b"]}},{"quantity":"y","value":NaN}]`))
	f.Add([]byte("\xff\xfe{\x00}\x00"))
	f.Fuzz(func(t *testing.T, file []byte) {
		entries, _ := Parse(file)
		for _, entry := range entries {
			if entry.Problem != "" {
				continue
			}
			written := canon.Marshal(&entry.Observation)
			if err := canon.Read([]byte(written), &entry.Observation); err != nil || !written.Finite() || Problem(&entry.Observation) != "" {
				t.Fatalf("%q gives %s, which is no result: %v", file, written, err)
			}
		}
	})
}

func TestParseSeqGivesWhatParseDoes(t *testing.T) {
	data := []byte("[" + strings.Repeat(`{"variable":"x","value":1},7,`, 10_000) + "8]") // more than one batch
	want, err := Parse(data)
	got, seqErr := ParseSeq(data)
	if err != nil || seqErr != nil || !slices.Equal(slices.Collect(got), want) {
		t.Errorf("the entries differ: %v, %v", err, seqErr)
	}
}
