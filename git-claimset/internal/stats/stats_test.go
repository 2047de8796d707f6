package stats

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// A question is a line for a reference program, with this package's answer to it.
type question struct {
	line   string
	answer []float64
}

func ask(name string, answer []float64, lists ...[]float64) question {
	for _, list := range lists {
		name += ";" + strings.Trim(fmt.Sprint(list), "[]")
	}
	return question{name, answer}
}

func number(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// generate returns questions about samples of many sizes, scales and levels.
func generate() (questions []question) {
	r := rand.New(rand.NewPCG(1, 2))
	logUniform := func(from, to float64) float64 { return from * math.Pow(to/from, r.Float64()) }
	for range 200 {
		scale, alpha := logUniform(1e-6, 1e6), logUniform(1e-5, 0.3)
		sample := func(n int) []float64 {
			values, mean, sd := make([]float64, n), 2*r.NormFloat64(), logUniform(0.2, 5)
			for i := range values {
				values[i] = scale * (mean + sd*r.NormFloat64())
			}
			return values
		}
		a, other, null := sample(int(logUniform(3, 400))), sample(int(logUniform(3, 400))), scale*r.NormFloat64()
		b, s := sample(len(a)), Summarise(a)
		test := func(e Estimate) []float64 {
			return []float64{e.Value - e.Margin(1-alpha), e.Value + e.Margin(1-alpha), e.P(null), e.SE, e.DF}
		}

		p, rejected := make([]float64, 1+r.IntN(10)), []float64(nil)
		for i := range p {
			p[i] = alpha * logUniform(0.02, 2)
		}
		for i, level := range Holm(p, alpha) {
			rejected = append(rejected, number(p[i] < level))
		}

		d := Design{Effect: logUniform(0.03, 2), Alpha: alpha, Paired: r.IntN(2) == 0}
		n, wanted := int(logUniform(2, 200)), 0.5+0.49*r.Float64()
		units, _ := d.Units(wanted)
		questions = append(questions,
			ask("describe", []float64{s.Mean, s.SD}, a),
			ask("paired", test(Paired(a, b)), a, b, []float64{1 - alpha, null}),
			ask("welch", test(Welch(a, other)), a, other, []float64{1 - alpha, null}),
			ask("holm", rejected, p, []float64{alpha}),
			ask("power", []float64{d.Power(n)}, []float64{float64(n), d.Effect, alpha, number(d.Paired)}),
			ask("units", []float64{float64(units)}, []float64{wanted, d.Effect, alpha, number(d.Paired)}))
	}
	return questions
}

func compareWith(t *testing.T, questions []question, program ...string) {
	var input strings.Builder
	for _, q := range questions {
		fmt.Fprintln(&input, q.line)
	}
	cmd := exec.Command(program[0], program[1:]...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input.String()), t.Output()
	out, err := cmd.Output()
	answers := strings.Split(strings.TrimSpace(string(out)), "\n")
	if err != nil || len(answers) != len(questions) {
		t.Fatalf("%d answers to %d questions: %v", len(answers), len(questions), err)
	}
	near := func(got float64, text string) bool {
		want, err := strconv.ParseFloat(text, 64)
		return err == nil && math.Abs(got-want) <= 1e-6*math.Abs(want)+1e-300
	}
	for i, q := range questions {
		if !slices.EqualFunc(q.answer, strings.Fields(answers[i]), near) {
			t.Errorf("%.80s\n got %v\nwant %s", q.line, q.answer, answers[i])
		}
	}
}

func TestAgreesWithR(t *testing.T) {
	if _, err := exec.LookPath("Rscript"); err != nil {
		t.Skip("R is not installed")
	}
	compareWith(t, generate(), "Rscript", "--vanilla", "testdata/reference.R")
}

func TestAgreesWithSciPy(t *testing.T) {
	// SciPy has neither Holm's procedure nor a search for a sample size.
	questions := slices.DeleteFunc(generate(), func(q question) bool {
		return strings.HasPrefix(q.line, "holm") || strings.HasPrefix(q.line, "units")
	})
	for _, python := range []string{"python3", "/usr/bin/python3"} {
		if exec.Command(python, "-c", "import scipy").Run() == nil {
			compareWith(t, questions, python, "testdata/reference.py")
			return
		}
	}
	t.Skip("SciPy is not installed")
}

func TestUnitsAtTheExtremes(t *testing.T) {
	if n, ok := (Design{Effect: 1e9, Alpha: 0.05}).Units(0.8); n != 2 || !ok {
		t.Errorf("a huge effect needs %d units (%v)", n, ok)
	}
	if n, ok := (Design{Effect: 1e-9, Alpha: 0.05}).Units(0.8); ok {
		t.Errorf("a tiny effect needs only %d units", n)
	}
	if got := (Design{Alpha: 0.05}).Power(10); math.Abs(got-0.025) > 1e-12 {
		t.Errorf("without an effect the power is %v, and not half of alpha", got)
	}
}
