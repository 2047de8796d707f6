package table

import (
	"slices"
	"strings"
	"testing"
)

var sample = Table{
	Texts("run", "RN1", "RN10"),
	Texts("model", "=SUM(A1)|<b>", "模型\x1b"),
	{"val_loss[split=test]", []Cell{{"-0.5", true}, {"12", true}}},
	Texts("command", "python3 scripts/train_the_model.py first", "true"),
}

func TestFormats(t *testing.T) {
	csv, err := sample[:3].CSV()
	if err != nil {
		t.Fatal(err)
	}
	for got, want := range map[string]string{
		csv: "run,model,val_loss[split=test]\nRN1,'=SUM(A1)|<b>,-0.5\nRN10,模型\\x1b,12\n",
		strings.Join(sample[:3].Markdown(), "\n"): `| run | model | val_loss\[split=test\] |
| --- | --- | --: |
| RN1 | =SUM(A1)\|\<b\> | -0.5 |
| RN10 | 模型\\x1b | 12 |`,
		strings.Join(sample[:3].Lines(), "\n"): `run   model         val_loss[split=test]
RN1   =SUM(A1)|<b>                  -0.5
RN10  模型\x1b                        12`,
	} {
		if got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestFit(t *testing.T) {
	for width := 4; width < 100; width++ {
		lines, hidden := sample.Fit(width, []int{0, 2, 1, 3})
		if widest(lines) > width || width >= 14 && slices.Contains(hidden, 2) || width >= 54 && len(hidden) > 0 {
			t.Errorf("in %d columns, %v are hidden:\n%s", width, hidden, strings.Join(lines, "\n"))
		}
	}
	lines, hidden := sample.Fit(20, []int{0, 2, 1, 3})
	if want := []string{"      val_loss", "       [split=", "run      test]", "RN1       -0.5", "RN10        12"}; !slices.Equal(lines, want) || !slices.Equal(hidden, []int{1, 3}) {
		t.Errorf("got %q, hiding %v", lines, hidden)
	}
}
