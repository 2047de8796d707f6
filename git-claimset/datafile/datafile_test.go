package datafile

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"claimset/git-claimset/event"
)

// read returns the results of a file and then its remarks, or its error.
func read(name, text string, labels ...string) string {
	return describe(Read(name, []byte(text), Options{Labels: labels}))
}

func describe(n *Numbers, err error) string {
	if err != nil {
		return "refused: " + err.Error()
	}
	var all []string
	for _, o := range n.Observations {
		text := o.Label() + "=" + string(o.Value)
		for part := range o.Uncertainty.Items() {
			text += "±" + string(part.Get("value"))
		}
		if o.Unit != "" {
			text += " " + o.Unit.String()
		}
		all = append(all, text)
	}
	return strings.Join(append(all, n.Remarks...), "; ")
}

// A reading is a file, and what describe gives for it. In want, … stands for any text.
type reading struct {
	name, text string
	options    Options
	want       string
}

func (c reading) check(t *testing.T) {
	t.Helper()
	got := describe(Read(c.name, []byte(c.text), c.options))
	if !regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(c.want), "…", "[^\n]*") + "$").MatchString(got) {
		t.Errorf("%s %.200q:\n got %.600s\nwant %s", c.name, c.text, got, c.want)
	}
}

func TestSavedTablesGiveTheCleanNumbers(t *testing.T) {
	const want = "loss [arm=a, seed=1]=0.31; n [arm=a, seed=1]=1200; loss [arm=b, seed=2]=-1.234; n [arm=b, seed=2]=90"
	for name, text := range map[string]string{
		"clean":           "arm,seed,loss,n\na,1,0.31,1200\nb,2,-1.234,90\n",
		"tabs":            "arm\tseed\tloss\tn\na\t1\t0.31\t1200\nb\t2\t-1.234\t90",
		"decimal commas":  "arm;seed;loss;n\na;1;0,31;1200\nb;2;-1,234;90\n",
		"quoted commas":   "arm,seed,loss,n\na,1,\"0,31\",1200\nb,2,\"-1,234\",90\n",
		"thousands":       "arm;seed;loss;n\na;1;0,31;1.200\nb;2;−1,234;90\n",
		"comma thousands": "arm,seed,loss,n\na,1,0.31,\"1,200\"\nb,2,-1.234,90\n",
		"all at once":     "\ufeffLosses, March 2025;;;\r\n;;;\r\narm;seed;loss;n\r\na;1;0,31;1200\r\n\r\n;;;\r\nb;2;-1,234;90\r\n",
		"title and hint":  "sep=,\nLosses; final\n2025\narm,seed,loss,n\na,1,0.31,1200\nb,2,-1.234,90\n",
		"spaces":          "arm, seed, loss, n,\ra , 1, 31%, 1 200,\rb, 2, -1234e-3, +90,\r",
		"index":           ",arm,seed,loss,n\n0,a,1,.31,1200\n1,b,2,-1.234,90\n",
		"header again":    "arm,seed,loss,n\na,1,0.31,1200\narm,seed,loss,n\nb,2,-1.234,90\n",
	} {
		if got := read("x.csv", text, "seed"); got != want {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestFormats(t *testing.T) {
	for _, c := range [][3]string{
		{"x.json", `{"model": "m", "test": {"loss": 1e-05, "n": [3]}, "ok": true}`, "test.loss=1e-05; test.n=3"},
		{"x.json", `{"seed": 2, "a": 1, "b": NaN, "c": [1, 2], "d": "0.5"}`,
			`a [seed=2]=1; "b" gives no result: it is NaN; "c" gives no result: it is a list; "d" gives no result: "0.5" is text, not a number; --measure d records it`},
		{"x.json", `[{"arm": "a", "m": {"x": 1}}, {"arm": "b", "m": {"x": 2}}]`, "m.x [arm=a]=1; m.x [arm=b]=2"},
		{"x.json", `[{"variable": "x", "value": 1, "conditions": {"k": 2}}]`, "x [k=2]=1"},
		{"x.YML", "---\nbase: &b {lr: 1e-3}\ntest:\n  <<: *b\n  1: .nan\n", `base.lr=0.001; test.lr=0.001; "test.1" gives no result: it is NaN`},
		{"x.toml", "day = 2025-01-01\n[test]\nn = 1_000\nloss = 2.0\n", "test.loss=2.0; test.n=1000"},
		{"x.jsonl", "{\"seed\": 1, \"fast\": true, \"x\": 1}\n\n{\"x\": null}\n", `x [seed=1, fast=true]=1; line 3: "x" gives no result: it is null`},
		{"x.csv", "Title\n\nloss\n0,31\n1,5\n", "loss=0.31; loss=1.5"},
		{"x.csv", "seed,x\n007,1\n", "x [seed=007]=1"},
		{"x.csv", "arm,x\n<a href=\"\">;b,1\n", `refused: parse error on line 2, column 9: bare " in non-quoted-field`},
		{"x.csv", "arm,x\na;b\tc,1\nd,NA\n", "x [arm=a;b\tc]=1; " + `line 3: "x" gives no result: it is NA`},
		{"x.csv", "arm,x\na,1\nb,2\nSource: us\nTotal,3\n", "x [arm=a]=1; x [arm=b]=2; line 4 is left out, as a note; line 5 is left out, as a total"},
	} {
		if got := read(c[0], c[1], "seed"); got != c[2] {
			t.Errorf("%q:\n got %s\nwant %s", c[1], got, c[2])
		}
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for _, c := range [][3]string{
		{"x.csv", "a;n\nx;1.234\n", `line 2 has "1.234" in the column "n", which could be 1.234 or 1234`},
		{"x.csv", "a,n\nx,\"1,234\"\n", "could be 1234 or 1.234"},
		{"x.csv", "a;n\nx;0,5\ny;0.5\n", "mixes decimal points and decimal commas"},
		{"x.csv", "a,n\nx,0,31\n", `line 2 has "31" in column 3`},
		{"x.csv", "a,m,n\nx,1,2\ny,3\n", `line 3 ends before the column "n"`},
		{"x.csv", "a,n,n\nx,1,2\n", `two columns "n"`},
		{"x.csv", "x,1,2\ny,2,3\n", "no line above it names the columns; if it is the header, give --header 1"},
		{"x.csv", "Title\nx;1;2\ny;2;3\n", "line 2"},
		{"x.csv", "a,n\nx,1\ny,about 2\n", `line 3 has "about 2"`},
		{"x.csv", "a,n\ncaf\xe9,1\n", "not UTF-8"},
		{"x.csv", "a,n\n", "no numbers"},
		{"x.json", " \n", "empty"},
		{"x.json", `{"a": {"b": 1}, "a.b": 2}`, `two values for "a.b"`},
		{"x.json", strings.Repeat(`{"a":`, 40) + "1" + strings.Repeat("}", 40), "32 levels"},
		{"x.jsonl", "{\"a\": 1}\n{\"a\":\n", "line 2: it is not JSON"},
		{"x.yaml", "a: 1\n---\na: 2\n", "several YAML documents"},
		{"x.yaml", strings.Repeat("a: 1\n", maxConfigKeys+1), "10000 keys"},
		{"x.toml", "a = 1\nb =\n", "not TOML: line 2"},
		{"x.toml", strings.Repeat(" ", maxConfigSize+1), "limit of 1 MB"},
		{"x.pt", "PK", "must end in"},
		{"x.xlsx", "PK", "not an Excel workbook"},
		{"x.db", "PK", "not an SQLite database"},
		{"events.out.tfevents.1", "this is only some text", "not a TensorBoard file"},
		{"x.csv#a", "a\n1\n", "no #a to choose"},
		{"x.json#b", `{"a": 1}`, `no key "b"; its keys include "a"`},
		{"x.yaml", "a: &a [*a]\n", "not YAML"},
	} {
		if got := read(c[0], c[1]); !strings.HasPrefix(got, "refused: ") || !strings.Contains(got, c[2]) {
			t.Errorf("%.60q:\n got %s\nwant %s", c[1], got, c[2])
		}
	}
}

func ExampleKeys() {
	keys, err := Keys("train.yaml", []byte("optim:\n  lr: 3e-4\n  betas: [0.9, 0.99]\n  name: adam\n"))
	fmt.Println(event.Pairs(keys), err)
	// Output: optim.betas=[0.9,0.99], optim.lr=0.0003, optim.name=adam <nil>
}
