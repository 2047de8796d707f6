// Package manuscriptcmd declares the verbs that put a record's numbers in a paper, and check them there.
package manuscriptcmd

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/manuscripts"
	"claimset/cmd/internal/manuscript"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
)

// Numbers is git claimset manuscript numbers.
var Numbers = &command.Verb{
	Name: "manuscript numbers", Access: command.Inspects, Changes: true,
	Summary: "turn names for results into LaTeX macros, Quarto variables or JSON",
	Help: `FILE is YAML, and gives each number of the paper a name:

    accuracy: {result: RS4, percent: true, decimals: 1}
    gain: {interval: RN2, variable: difference in loss, digits: 2}
    outcome: {verdict: PL1}
    tests: {count: tests}

Without FILE it writes a first such file, from the verdicts. With -o numbers.tex
and no FILE, it writes the macros for those names.`,
	Example: `git claimset manuscript numbers -o numbers.yaml
git claimset manuscript numbers numbers.yaml -o numbers.tex
git claimset manuscript numbers numbers.yaml -o _variables.yml`,
	Args: []command.Arg{{Name: "FILE", Help: "the names", Optional: true}},
	Declare: func(f *command.Flags) command.Action {
		out := declareOutput(f, manuscript.LaTeX, manuscript.Quarto, manuscript.JSON)
		return func(c *command.Call) error {
			yaml := manuscript.FormatOf(out.file()) == manuscript.Quarto && !strings.HasPrefix(filepath.Base(out.file()), "_variables.")
			if len(c.Args) == 0 && out.format == "" && (out.file() == "" || yaml) {
				text, err := manuscripts.FirstNames(c.Session(), out.file())
				return out.print(c, text, err)
			}
			return out.generate(c, manuscript.Recipe{Names: c.Arg(0)})
		}
	},
}

// Table is git claimset manuscript table.
var Table = &command.Verb{
	Name: "manuscript table", Access: command.Inspects, Changes: true,
	Summary: "write the results of runs as a table for a paper",
	Help: `Rows and columns are conditions or parameters, or the words variable and run.
Name several with commas between. Results that share a cell, such as those of five
seeds, give their mean and standard deviation. LaTeX needs the package booktabs.`,
	Example: `git claimset manuscript table RN4 --rows dataset --columns variant --variable accuracy --percent --decimals 1 -o accuracy.tex
git claimset manuscript table RN4 RN5 --rows variant --intervals --format markdown`,
	Args: []command.Arg{{Name: "RUN", Help: "the runs whose results are shown", Many: true}},
	Declare: func(f *command.Flags) command.Action {
		var t manuscript.Table
		var where []string
		f.Each(&t.Rows, "rows", "give each value of this `SETTING` a row")
		f.Each(&t.Columns, "columns", "give each value of this `SETTING` a column; by default each variable has one")
		f.Each(&t.Variables, "variable", "show only this `VARIABLE`")
		f.Each(&where, "where", "show only the results with this `SETTING=VALUE`")
		f.Switch(&t.Intervals, "intervals", "show 95% intervals in place of standard deviations")
		f.IntVar(&t.Digits, "digits", 0, "round to `N` significant digits; by default 3")
		decimals := f.Int("decimals", 0, "round to `N` decimal places")
		f.Switch(&t.Percent, "percent", "multiply by 100")
		out := declareOutput(f, manuscript.LaTeX, manuscript.Markdown, manuscript.CSV)
		f.Require("rows")
		return func(c *command.Call) error {
			if t.Runs = c.IDs(); f.Changed("decimals") {
				t.Decimals = decimals
			}
			for _, text := range where {
				key, value, err := command.CutPair("where", text)
				if err != nil {
					return err
				}
				t.Where.Set(key, canon.Text(value))
			}
			return out.generate(c, manuscript.Recipe{Table: &t})
		}
	},
}

// output holds the flags that say where generated text goes.
type output struct {
	given   string
	format  manuscript.Format
	formats []manuscript.Format // the default first
}

func declareOutput(f *command.Flags, formats ...manuscript.Format) *output {
	out := &output{formats: formats}
	f.StringVarP(&out.given, "output", "o", "", "the `FILE` to write; by default, or with -, standard output")
	command.Choice(f, &out.format, "format", formats, "what to write; by default what the file's name implies, or latex")
	return out
}

// file returns the file to write, or "" for standard output.
func (out *output) file() string {
	if out.given == "-" {
		return ""
	}
	return out.given
}

func (out *output) generate(c *command.Call, recipe manuscript.Recipe) error {
	if recipe.Format = cmp.Or(out.format, manuscript.FormatOf(out.file())); recipe.Format == "" && out.file() == "" {
		recipe.Format = out.formats[0]
	}
	if !slices.Contains(out.formats, recipe.Format) {
		return app.Usagef("the name %s does not say what to write", out.file()).Try("add --format %s", event.Join(out.formats, "|"))
	}
	text, err := manuscripts.Generate(c.Session(), recipe, out.file())
	return out.print(c, text, err)
}

func (out *output) print(c *command.Call, text []byte, err error) error {
	if err != nil {
		return err
	} else if c.DryRun && out.file() != "" {
		return c.Would("write %s", out.file())
	}
	c.Print(struct {
		File string `json:"file,omitempty"`
		Text string `json:"text"`
	}{out.file(), string(text)}, func() {
		if out.file() == "" {
			c.PrintText(string(text))
		} else {
			c.Linef("%s", out.file())
		}
	})
	return nil
}
