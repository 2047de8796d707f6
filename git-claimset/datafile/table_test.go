package datafile

import (
	"strings"
	"testing"
)

var (
	plain     = Options{}
	measureX  = Options{Measures: []string{"x"}}
	labelX    = Options{Labels: []string{"x"}}
	firstLine = Options{Header: "1"}
	noHeader  = Options{Header: "none"}
)

var headers = []reading{
	// Columns named by numbers.
	{"", "model,1,5\na,0.3,0.5\n", plain, "1 [model=a]=0.3; 5 [model=a]=0.5; line … is read as the header, although it holds numbers…"},
	{"", "land,2019,2020\na,3,4\n", plain, "2019 [land=a]=3; 2020 [land=a]=4; line … is read as the header…"},
	{"", "model,1,all\na,3,4\n", plain, "1 [model=a]=3; all [model=a]=4; line … is read as the header…"},
	{"", ",0,1\n0,5,2\n1,1,7\n", plain, "0 [row=0]=5; 1 [row=0]=2; 0 [row=1]=1; 1 [row=1]=7"},
	{"", ",mean,25%\nx,1,2\n", plain, "mean [row=x]=1; 25% [row=x]=2"},
	// Row names.
	{"", ",x\n,2\n", plain, "x=2"},
	{"", ",m,x\n0,a,1\n1,b,2\n", plain, "x [m=a]=1; x [m=b]=2"},
	{"", ",p\n0,0.75\nmacro avg,0.5\n", plain, "p [row=0]=0.75; p [row=macro avg]=0.5"},
	{"", ",x\ncount,3\n25%,1.5\n", plain, "x [row=count]=3; x [row=25%]=1.5"},
	{"", ",,x\na,b,1\n", plain, "x [row=a, row 2=b]=1"},
	{"", "class,p\n0,0.75\nall,0.5\n", plain, `p [class=0]=0.75; p [class=all]=0.5; the column "class" holds both numbers and text…--label class…`},
	// The levels of pandas' columns.
	{"", ",acc,acc\n,mean,std\nseed,,\n1,0.81,0.01\n", plain, "acc mean [seed=1]=0.81; acc std [seed=1]=0.01"},
	{"", ",acc,loss\n,mean,mean\nm,,\na,1,2\n", plain, "acc mean [m=a]=1; loss mean [m=a]=2"},
	{"", ",,acc,acc\n,,min,max\nm,k,,\na,5,1,2\n", plain, "acc min [m=a, k=5]=1; acc max [m=a, k=5]=2"},
	{"", ",acc,acc\nk,1,5\nm,,\na,1,2\n", plain, "acc 1 [m=a]=1; acc 5 [m=a]=2"},
	{"", ",acc,acc\nsplit,dev,test\nm,,\na,1,2\n", plain, "acc dev [m=a]=1; acc test [m=a]=2"},
	{"", "m,acc,acc\n,min,max\na,1,2\n", plain, "acc min [m=a]=1; acc max [m=a]=2"},
	{"", ",acc,,loss,\nm,lo,hi,lo,hi\na,1,2,3,4\n", plain, "acc lo [m=a]=1; acc hi [m=a]=2; loss lo [m=a]=3; loss hi [m=a]=4"},
	// Keys and values.
	{"", "accuracy,0.9\nf1,0.8\n", plain, "accuracy=0.9; f1=0.8; there is no header…"},
	{"", ",0\naccuracy,0.9\nf1,0.8\n", plain, "accuracy=0.9; f1=0.8"},
	{"", "model,tinynet\naccuracy,0.9\nf1,0.8\n", plain, "refused: line … could be the header, or a key and its value…--header none"},
	{"", "metric,tinynet\naccuracy,0.9\n", plain, "tinynet [metric=accuracy]=0.9"},
	{"", "model,loss\nmean,0.9\n", plain, "loss [model=mean]=0.9"},
	// Long tables.
	{"", "model,variable,value\na,acc,0.9\n", plain, "acc [model=a]=0.9"},
	{"", "Variable,Value,Unit,se\nt,2,ms,0.1\n", plain, "t=2 ms; t se=0.1"},
	{"", "seed,variable,value\n1,acc,0.9\n", plain, `acc [seed=1]=0.9; the column "seed" holds numbers, and is recorded as a condition…`},
	{"", "variable,value\nacc,0.9\n", Options{Labels: []string{"variable"}}, "value [variable=acc]=0.9"},
}

var cells = []reading{
	{"", "m,x\na,.14\nb,.\nc,.a\n", plain, `x [m=a]=0.14; line …: "x" gives no result: it is .; line …: "x" gives no result: ".a" is a missing value`},
	{"", "b,x\n1,<2e-16\n2,0.03\n", plain, `b=1; b=2; x=0.03; line …: "x" gives no result: "<2e-16" is a bound, not a value`},
	{"", "b,x\n1,< 0.001\n", measureX, `b=1; line …"< 0.001" is a bound, not a value`},
	{"", "b,x\n1,<18\n", measureX, `b=1; line …"<18" is a bound, not a value`},
	{"", "b,x\n1,0.31***\n2,48†\n3,(0.05)\n", plain, `b=1; b=2; b=3; …"0.31***" is not a plain number; …"48†" is not…"(0.05)" is not a plain number`},
	{"", "x,y,z\ntensor(0.52),np.float64(1e-05),tensor([2.])\n", plain, "x=0.52; y=1e-05; z=2.0"},
	{"", "x,y,z\n0.81 ± 0.02,12 ms +/- 1 ms,81% ± 2%\n", plain, "x=0.81±0.02; y=12±1 ms; z=0.81±0.02"},
	{"", "b,x,y\n1,81 ± 2%,1 s ± 5 ms\n", plain, `b=1; …"81 ± 2%" does not give its uncertainty in the unit…"1 s ± 5 ms" does not…`},
	// A number with a unit could be a dose as well as a measurement.
	{"", "x,b\n12.5 ms,1\n", plain, `b [x=12.5 ms]=1; the column "x" holds values such as "12.5 ms", and is recorded as a condition; --measure x …--label x …`},
	{"", "x,b\n12.5 ms,1\n$3,2\n", measureX, "x=12.5 ms; b=1; x=3 $; b=2"},
	{"", "x,b\n0.50,1\n1.50,2\n", labelX, "b [x=0.5]=1; b [x=1.5]=2"},
	{"", "x,b\n3.10,1\n3.11,2\n", labelX, "b [x=3.10]=1; b [x=3.11]=2"},
	{"", "x,b\n3.10,1\n3.1,2\n4412e31,3\n", labelX, "b [x=3.10]=1; b [x=3.1]=2; b [x=4412e31]=3"},
	{"", "x,b\n10 mg,1\n", labelX, "b [x=10 mg]=1"},
	{"", "x,b\n<18,1\n", plain, `b [x=<18]=1; the column "x" holds values such as "<18"…`},
	{"", "m,x\na,12.5 ms\n", plain, "x [m=a]=12.5 ms"},
	{"", "m,x\na,1\nb,48a\n", plain, `x [m=a]=1; line …"48a" is a number with a unit; --measure x records it`},
	{"", "m,x\na,1\nb,OOM\n", plain, `refused: line … has "OOM" in the column "x"…--measure x…--label x…`},
	{"", "m,x\na,1\nb,OOM\n", measureX, `x [m=a]=1; line …"OOM" is not a number`},
	{"", "s,param_k\n1,sqrt\n2,3\n", plain, `s [param_k=sqrt]=1; s [param_k=3]=2; the column "param_k" holds both…`},
}

// savedAs rewrites a table as other programs would save it.
var savedAs = map[string]func(string) string{
	"as it is":   func(text string) string { return text },
	"tabs":       strings.NewReplacer(",", "\t").Replace,
	"semicolons": strings.NewReplacer(",", ";").Replace,
	"Windows":    func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
	"old Mac":    strings.NewReplacer("\n", "\r").Replace,
	"title":      func(text string) string { return "Final results\n\n" + text },
	"padded title": func(text string) string {
		first, _, _ := strings.Cut(text, "\n")
		return "Final results" + strings.Repeat(",", strings.Count(first, ",")) + "\n" + text
	},
	"margin": func(text string) string { return "," + strings.ReplaceAll(text, "\n", ",\n,") },
	"quotes": func(text string) string {
		return strings.TrimSuffix(`"`+strings.NewReplacer(",", `","`, "\n", "\"\n\"").Replace(text), `"`)
	},
}

func TestTablesHoweverSaved(t *testing.T) {
	for way, save := range savedAs {
		t.Run(way, func(t *testing.T) {
			for _, c := range append(headers, cells...) {
				c.name, c.text = "x.CSV", save(c.text)
				c.check(t)
			}
		})
	}
}

func TestHeaders(t *testing.T) {
	for _, c := range []reading{
		{"x.tsv", "\"est\"\t\"se\"\n\"dose\"\t1.5\t0.2\n", plain, "est [row=dose]=1.5; se [row=dose]=0.2"},
		{"x.txt", "\"est\" \"Std. Error\"\n\"dose\" 1.5 0.2\n", plain, "est [row=dose]=1.5; Std. Error [row=dose]=0.2"},
		{"x.txt", "\"x\"\n\"a\" 1\n", plain, "x [row=a]=1"},
		{"x.tsv", "\"3\"\t\"4\"\n\"4\"\t1\t8\n\"6\"\t2\t4\n", plain, "3 [row=4]=1; 4 [row=4]=8; 3 [row=6]=2; 4 [row=6]=4"},
		{"x.tsv", "est\tse\ndose\t1.5\t0.2\n", plain, "est [row=dose]=1.5; se [row=dose]=0.2; the header is one name short…"},
		{"x.csv", "est,se\ndose,1.5,0.2\n", plain, "refused: …row names need an empty name in the header…"},
		{"x.txt", "Estimate Std. Error\ndose 1.5 0.2\n", plain, "refused: it holds no numbers"},
		{"x.csv", "t,0.1,0.5\na,0.3,0.4\n", plain, "refused: …give --header 1…"},
		{"x.csv", "t,0.1,0.5\na,0.3,0.4\n", firstLine, "0.1 [t=a]=0.3; 0.5 [t=a]=0.4"},
		{"x.csv", "saved,2025\nm,x\na,1\n", plain, "refused: …give --header 1…"},
		{"x.csv", "saved,2025\nm,x\na,1\n", Options{Header: "2"}, "x [m=a]=1"},
		{"x.csv", ",a,b\nk,1,1\nm,,\nx,2,3\n", Options{Header: "1-3"}, "a 1 [m=x]=2; b 1 [m=x]=3"},
		{"x.csv", "model,tinynet\naccuracy,0.9\n", noHeader, "accuracy=0.9"},
		{"x.csv", "x,tinynet\naccuracy,0.9\n", Options{Header: "none", Labels: []string{"x"}}, "accuracy [x=tinynet]=0.9"},
		{"x.csv", "model,tinynet\naccuracy,0.9\n", firstLine, "tinynet [model=accuracy]=0.9"},
		{"x.csv", "a,1\na,2\n", noHeader, `refused: it has two values for "a"`},
		{"x.csv", "a,1,2\n", noHeader, "refused: line 1 has more than a key and a value…"},
		{"x.csv", "a\n1\n", Options{Header: "7"}, "refused: --header names line 7, which is empty"},
		{"x.csv", "a\n1\n", Options{Header: "2-1"}, "refused: --header takes…"},
		{"x.csv", "m;x\na;12,5 ms\nb;1,234 ± 0,1\n", measureX, "x [m=a]=12.5 ms; x [m=b]=1.234±0.1"},
		{"x.csv", "m,x\na,\"1,234 ms\"\nb,1\n", measureX, `x [m=b]=1; …"1,234 ms" does not hold one definite number`},
		{"x.csv", "x\n\"tensor(0.5, device='cuda:0')\"\n\"tensor([1., 2.])\"\n", plain, `x=0.5; …does not hold one definite number`},
		{"x.csv", "m,x\ncaf\xe9,1\n", plain, "refused: …--encoding windows-1252"},
		{"x.csv", "m,x\ncaf\xe9,1\n", Options{Encoding: "latin1"}, "x [m=café]=1"},
		{"x.csv", "m,x\n\x93\xfa,1\n", Options{Encoding: "shift_jis"}, "x [m=日]=1"},
		{"x.csv", "x\n1\n", Options{Encoding: "morse"}, `refused: "morse" is not a known encoding…`},
	} {
		c.check(t)
	}
}

func TestDocumentsWithTables(t *testing.T) {
	const two = `{"a": [{"x": 1}], "b": {"c.d": [{"x": 2}]}, "e": [{"name": "text"}]}`
	for _, c := range []reading{
		{"x.json", `{"results": [{"command": "old", "mean": 0.25, "times": [1, 2], "parameters": {"n": "1"}}]}`, plain,
			`mean [command=old, parameters.n=1]=0.25; "times" gives no result where it is a list, as in "results" item 1`},
		{"x.json", `{"size": 16, "log": [{"x": 10, "loss": [0.7]}]}`, labelX, "size=16; loss [x=10]=0.7"},
		{"x.json", `{"loss": 1, "log": [{"loss": 2, "n": 3}]}`, plain, "loss=1; log.loss=2; n=3"},
		{"x.json", `{"a": 1, "log": [{"m": 0.5, "x": 2}, {"x": "bad"}]}`, plain, `a=1; the table "log" is left out: "log" item 2 has "bad"…`},
		{"x.json", two, plain, `x=1; "e" gives no result: it is a list; the table "b.c.d" is left out; add "#b.c.d" to the file's name to read it`},
		{"x.json#b.c.d", two, plain, "x=2"},
		{"x.yaml#test", "train: {loss: 1}\ntest: {loss: 2}\n", plain, "loss=2"},
		{"run#1.json", `{"x": 1}`, plain, "x=1"},
		{"x.json", `{"a": [{"x": 1}], "b": [{"x": 2}]}`, plain, `refused: it holds no numbers; the table "a" is left out; add "#a"…"#b"…`},
		{"x.json", `[{"model": "a", "variable": "acc", "value": 0.9}]`, plain, "acc [model=a]=0.9"},
		{"x.json", `[{"variable": "acc", "value": 0.9, "conditions": {"k": 1}, "model": "a"}]`, plain, `acc [k=1]=0.9; the key "model" is not recorded…`},
		{"x.json", `[{"x": "0.9", "n": 1}]`, plain, `n [x=0.9]=1; the column "x" holds values such as "0.9"…`},
		{"x.json", `[{"x": "0.9", "n": 1}]`, measureX, "x=0.9; n=1"},
		{"x.json", `{"x": "2 ms", "y": "tensor(0.5)", "p": "<0.01"}`, plain, `y=0.5; "x" gives no result: …--measure x records it; "p" gives no result: "<0.01" is a bound…`},
		{"x.json", `{"x": "2 ms"}`, measureX, "x=2 ms"},
	} {
		c.check(t)
	}
}

func TestDivergedValuesAreListed(t *testing.T) {
	n, err := Read("x.csv", []byte("x,loss\n1,0.5\n2,\n3,nan\n"), labelX)
	if err != nil || len(n.NotFinite) != 1 || n.NotFinite[0].Label() != "loss [x=3]" {
		t.Errorf("got %+v, %v", n, err)
	}
}
