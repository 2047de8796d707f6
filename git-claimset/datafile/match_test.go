package datafile

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestMatches(t *testing.T) {
	for _, c := range []struct{ pattern, text, want string }{
		{`epoch (?P<x>\d+) loss (?P<loss>\S+)`, "start\r\nepoch 1 loss \x1b[1m0.5\x1b[0m\repoch 2 loss nan\nepoch 3 loss 1e-3",
			`loss [x=1]=0.5; loss [x=3]=0.001; line 2: "loss" gives no result: it is nan`},
		{`(?P<variable>\w+)=(?P<value>\S+)`, "a=1 b=2\n", "a=1; b=2"},
		{`^(?P<variable>Benchmark\S+)\s+\d+\s+(?P<value>\S+) (?P<unit>\S+)`, "BenchmarkSum-2 \t 100\t 12.5 ns/op\n", "BenchmarkSum-2=12.5 ns/op"},
		{`took (?P<t>.*)|(?P<t>\S+ s) passed`, "took 2 ms\n3 s passed\n", "t=2 ms; t=3 s"},
		{`n=(?P<n>\d)`, "n=1" + strings.Repeat(" ", maxPrintedLine) + "\nn=2\n", "n=2; lines longer than 1 MB were not searched: 1"},
		{`loss (?P<loss>\S+)`, "Loss 1\n", `refused: it holds no numbers; no line matches 'loss (?P<loss>\S+)'`},
		{`(?P<a>\w+)`, "word\n", `refused: it holds no numbers; the groups of '(?P<a>\w+)' hold no number, but ["word"]`},
	} {
		m, err := NewMatcher([]string{c.pattern})
		if err != nil {
			t.Fatal(err)
		}
		if _, err := io.Copy(m.Stream(), iotest.OneByteReader(strings.NewReader(c.text))); err != nil {
			t.Fatal(err)
		}
		if got := describe(m.Read(labelX)); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.pattern, got, c.want)
		}
	}
}
