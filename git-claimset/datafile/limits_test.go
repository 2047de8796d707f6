package datafile

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/results"
)

// sequence returns format for each number below n, joined by commas.
func sequence(format string, n int) string {
	items := make([]string, n)
	for i := range items {
		items[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(items, ",")
}

func TestFilesThatExpandAreRefusedEarly(t *testing.T) {
	long, many := strings.Repeat("x", 300_000), strings.Repeat
	aliases := "a0: &a0 [1, 1]\n"
	for i := range 100 {
		aliases += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	const name = `<row><c t="inlineStr"><is><t>n</t></is></c></row>`
	for what, c := range map[string]reading{
		"long key":             {"x.json", `{"` + long + `": {` + sequence(`"a%d": 1`, 9000) + `}}`, plain, "its nested keys are joined"},
		"long key in rows":     {"x.jsonl", many(`{"`+long[:10_000]+`": {`+sequence(`"a%d": 1`, 1000)+"}}\n", 30), plain, "its nested keys are joined"},
		"long table name":      {"x.toml", "[" + long + "]\n" + strings.ReplaceAll(sequence("a%d = 1", 9000), ",", "\n"), plain, "its nested keys are joined"},
		"long label":           {"x.json", `{"x": "` + long + `", ` + sequence(`"a%d": 1`, 9000) + `}`, labelX, "its name and conditions"},
		"aliases":              {"x.yaml", "s: &s " + long + "\nl: [" + many("*s,", 9000) + "]", plain, "its aliases are replaced"},
		"aliases of aliases":   {"x.yaml", aliases, plain, "its aliases are replaced"},
		"keys without colons":  {"x.yaml", "{" + sequence("a%d", 20_000) + "}", plain, "10000 keys"},
		"wide row":             {"x.csv", "t," + sequence("c%d", 9000) + "\n" + long + many(",1", 9000), plain, "its name and conditions"},
		"long column name":     {"x.csv", long + ",n\n" + many("a,1\n", 9000), plain, "its name and conditions"},
		"long variable":        {"x.csv", "variable,value," + sequence("c%d", 9000) + "\n" + long + ",1" + many(",NA", 9000), plain, "its name and conditions"},
		"separators":           {"x.csv", "a" + many(",", maxCells) + "\n1\n", plain, "4000000 cells"},
		"wide header":          {"x.csv", "a,b" + many(",", 90_000) + "\n" + many("1,2\n", 90_000), plain, "4000000 cells"},
		"shared string":        {"x.xlsx", xlsx(t, "<si><t>"+long+"</t></si>", many(`<row><c t="s"><v>0</v></c></row>`, 9000)), plain, "each cell is given its text"},
		"far cells":            {"x.xlsx", xlsx(t, "", many(`<row><c r="XFD1"><v>1</v></c></row>`, 9000)), plain, "4000000 cells"},
		"compressed sheet":     {"x.xlsx", xlsx(t, "", many(" ", 65<<20)), plain, "it is decompressed"},
		"numbers in a sheet":   {"x.xlsx", xlsx(t, "", name+many("<row><c><v>1</v></c></row>", 1_000_001)), plain, "1000000 numbers"},
		"nesting in a sheet":   {"x.xlsx", xlsx(t, "", many("<a>", 1<<20)), plain, "32 levels"},
		"attributes of a cell": {"x.xlsx", xlsx(t, "", "<c"+many(` a=""`, 1<<20)+"/>"), plain, "bytes in one cell"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Read(c.name, []byte(c.text), c.options)
		runtime.ReadMemStats(&after)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %.200v, want an error about %s", what, err, c.want)
		}
		if allocated := (after.TotalAlloc - before.TotalAlloc) >> 20; allocated > 250 {
			t.Errorf("%s: %d MB were allocated", what, allocated)
		}
	}
}

// FuzzRead checks that no file crashes a reader, and that every result can be recorded.
func FuzzRead(f *testing.F) {
	for _, c := range append(headers, cells...) {
		f.Add(c.text)
	}
	f.Add(`{"a": 1, "b": [{"variable": "x", "value": [2], "": 3}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"x.csv", "x.json", "x.jsonl", "x.yaml", "x.xlsx", "tfevents"} {
			for _, o := range []Options{plain, firstLine, noHeader, {Header: "1-3"}} {
				data := text
				if name == "x.xlsx" && o.Header == "" {
					data = xlsx(t, "", text)
				}
				n, err := Read(name, []byte(data), o)
				for i := 0; err == nil && i < len(n.Observations); i++ {
					if problem := results.Problem(&n.Observations[i]); problem != "" || !canon.Marshal(&n.Observations[i]).Finite() {
						t.Fatalf("%s gives %s: %s", name, canon.Marshal(&n.Observations[i]), problem)
					}
				}
			}
		}
	})
}
