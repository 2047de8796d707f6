package pages_test

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"

	"claimset/cmd/internal/browsertest"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/experiment"
	"claimset/git-claimset/labtest"
)

// messyCases are what real studies hold and the demo does not. Each is checked on a
// desktop, on a phone, in dark mode and in print.
var messyCases = []struct {
	name  string
	study func() *labtest.Lab
	check func(t *testing.T, b *browsertest.Tab, mode browsertest.Mode)
}{
	{"sound", decided, func(_ *testing.T, b *browsertest.Tab, _ browsertest.Mode) {
		b.Shows("#H1 .lead", `^H1 supported$`)
		expectGreen(b, "#H1 .badge", true)
		expectGreen(b, `#graph a[href="#ST1"] .tag`, true)
	}},
	{"changed after the test", changedAfterTheTest, checkChanged},
	{"small numbers", smallNumbers, checkSmallNumbers},
	{"void", voided, checkVoid},
	{"forged", forged, func(_ *testing.T, b *browsertest.Tab, _ browsertest.Mode) {
		b.Shows("#H1 .lead", `supported the record does not verify`)
		expectGreen(b, "body", false)
	}},
	{"many runs", manyRuns, checkManyRuns},
	{"comparison", comparison, checkComparison},
	{"wide tables", wideTables, checkWideTables},
	{"withheld", withheldRun, checkWithheld},
	{"many plans", manyPlans, checkManyPlans},
	{"links", linked, checkLinks},
}

const exploratory = `"plan": null, "plan_version": null, "label": "exploratory"`

// expectGreen checks whether the elements that a selector matches, or any in them,
// are drawn in green. The colour of a correction's added words does not count.
func expectGreen(b *browsertest.Tab, selector string, want bool) {
	b.Expect("green", fmt.Sprintf(`{
		const isGreen = colour => { const [r, g, b] = (colour.match(/[\d.]+/g) ?? []).map(Number); return g > 1.25 * r && g > 1.25 * b };
		const all = [...document.querySelectorAll('%[1]s, %[1]s *:not(ins)')];
		all.length > 0 && all.map(e => getComputedStyle(e)).some(s => [s.color, s.borderLeftColor, s.fill, s.stroke].some(isGreen)) == %[2]v
	}`, selector, want))
}

func decided() *labtest.Lab {
	l := labtest.Begin("0.21")
	l.Add(id("PL1"), `{}`)
	l.Anchor()
	l.Run(id("RN1"), `{}`, `[{"variable": "gain", "value": 7.375}]`)
	l.Add(id("ST1"), `{"evidence": ["RN1", "RS1"], "rationale": "g > 1 holds, with g = 7.375"}`)
	return l
}

func changedAfterTheTest() *labtest.Lab {
	l := decided()
	l.Add(event.Header{ID: "PL2", Supersedes: "PL1"}, `{"design": "Something else."}`)
	l.Add(event.Header{ID: "H2", Supersedes: "H1"}, `{"statement": "Caches halve every build."}`)
	return l
}

func checkChanged(_ *testing.T, b *browsertest.Tab, mode browsertest.Mode) {
	b.Shows("#H1 .lead", `H1 supported .*plan since corrected`, `hypothesis since reworded`)
	b.Shows("#H1 h3", `saves more than a second`)
	expectGreen(b, "#H1", false)
	b.Shows(`#graph a[href="#PL1"]`, `PL1 since changed.*Time the build`)
	b.Shows(`#graph a[href="#H1"]`, `H1 since changed.*The cache saves`)
	b.Expect("the graph names no later version", `!/PL2|H2/.test(document.querySelector("#graph").textContent)`)
	if mode != browsertest.Print {
		follow(b, "#H1 .lead", "change-PL2")
		b.Shows(":target", `PL2 corrects the plan PL1`)
		follow(b, "#H1 .lead", "change-H2")
	}
}

func smallNumbers() *labtest.Lab {
	l := labtest.Begin("0.21")
	l.Add(id("PL1"), `{"decision": {"quantities": {"g": {"variable": "error"}, "p": {"variable": "p"}, "near": {"variable": "near"}},
		"parameters": {"alpha": 0.016666666666666666}, "supported": "g < 1e-4 and p < alpha and near < 0.05", "not_supported": "g > 1e-4"}}`)
	l.Run(id("RN1"), `{}`, `[{"variable": "error", "value": 2.9199999999999995e-05, "interval": {"lower": 1.0000000000000003e-05, "upper": 4.8399999999999990e-05, "level": 0.95}},
		{"variable": "p", "value": 4.4000000000000004e-13}, {"variable": "near", "value": 0.04999961234567}]`)
	l.Add(id("ST1"), `{"rationale": "g = 2.9199999999999995e-05"}`)
	return l
}

func checkSmallNumbers(t *testing.T, b *browsertest.Tab, _ browsertest.Mode) {
	b.Shows("#H1", `g = 2.92e-05 `, `p = 4.4e-13 `, `alpha = 0.01667 `, `near = 0.0499996 `, `interval 1e-05 to 4.84e-05`)
	b.Shows("#graph svg", `RS1 2.92e-05`, `RS2 4.4e-13`, `RS3 0.0499996`)
	b.Shows("#PL1", `alpha 0.01667`)
	if long := regexp.MustCompile(`\d\.\d{8,}`).FindAllString(browsertest.Eval[string](b, `document.body.innerHTML`), -1); long != nil {
		t.Errorf("not rounded: %s", long)
	}
}

// voided has a test whose script wrote nothing, and its repeat.
func voided() *labtest.Lab {
	l := labtest.Begin("0.21")
	var quantities, terms, results []string
	for i := range 12 {
		quantities, terms = append(quantities, fmt.Sprintf(`"q%d": {"variable": "v%[1]d"}`, i)), append(terms, fmt.Sprintf("q%d > 0", i))
		results = append(results, fmt.Sprintf(`{"variable": "v%d", "value": 1}`, i))
	}
	plan := `{"decision": {"quantities": {"g": null, ` + strings.Join(quantities, ",") + `}, "supported": "` + strings.Join(terms, " and ") + `", "not_supported": "q0 < 0"}}`
	l.Add(id("PL1"), plan)
	l.Run(id("RN1"), `{}`, "")
	l.Add(id("ST1"), `{"to": "inconclusive"}`)
	l.Add(id("DV1"), `{}`)
	l.Add(id("PL2"), plan)
	l.Run(id("RN2"), `{"plan": "PL2", "plan_version": "PL2"}`, "["+strings.Join(results, ",")+"]")
	l.Add(id("ST2"), `{"plan": "PL2", "evidence": ["RN2"]}`)
	l.Add(id("DC1"), `{"void": {"plan": "PL1", "repeated_by": "PL2", "defects": ["DV1"]}}`)

	// The other way round: the void test was supported, and its repeat is not.
	l.Add(id("H2"), `{"statement": "A second cache helps too."}`)
	for i, outcome := range []string{"supported", "not_supported"} {
		n := i + 3
		l.Add(id("PL%d", n), `{"hypotheses": ["H2"]}`)
		l.Run(id("RN%d", n), fmt.Sprintf(`{"plan": "PL%d", "plan_version": "PL%[1]d"}`, n), fmt.Sprintf(`[{"variable": "gain", "value": %d}]`, 2-3*i))
		l.Add(id("ST%d", n), fmt.Sprintf(`{"target": "H2", "to": %q, "plan": "PL%d", "evidence": ["RN%[2]d"]}`, outcome, n))
		if i == 0 {
			l.Add(id("DV2"), `{"plan": "PL3", "run": "RN3"}`)
		}
	}
	l.Add(id("DC2"), `{"void": {"plan": "PL3", "repeated_by": "PL4", "defects": ["DV2"]}}`)
	return l
}

func checkVoid(_ *testing.T, b *browsertest.Tab, mode browsertest.Mode) {
	b.Shows("header", `The log and files verify`)
	b.Shows("#H1", `^H1 supported The cache saves more than a second. Planned test PL2, decided by RN2: supported .* PL1 void set aside`)
	b.Shows("#H2", `^H2 not supported .* Planned test PL4, .* PL3 void set aside`)
	b.Expect("the void test is folded, except on paper", fmt.Sprintf(`["ST1", "PL1"].every(id => document.getElementById(id).checkVisibility() == %v)`, mode == browsertest.Print))
	b.Expect("its problems are abridged", `document.querySelector("#H1").textContent.match(/no result matches/g).length == 3`)
	b.Shows(`#graph a[href="#PL3"]`, `PL3 void`)
	b.Expect("void tests come last", `[...document.querySelectorAll("#tests .card")].map(e => e.id).join() == "PL2,PL4,PL1,PL3"`)
	for _, selector := range []string{"#H2", "#PL3", `#graph a[href="#PL3"]`} {
		expectGreen(b, selector, false)
	}
}

// forged has a verdict for a plan that was never run, and one against its rule.
func forged() *labtest.Lab {
	l := labtest.Begin("0.21")
	l.Add(id("PL1"), `{}`)
	l.Run(id("RN1"), `{`+exploratory+`}`, `[{"variable": "gain", "value": 2}]`)
	l.Add(id("ST1"), `{}`)
	l.Add(id("H2"), `{"statement": "A second cache helps too."}`)
	l.Add(id("PL2"), `{"hypotheses": ["H2"]}`)
	l.Run(id("RN2"), `{"plan": "PL2", "plan_version": "PL2"}`, `[{"variable": "gain", "value": -2}]`)
	l.Add(id("ST2"), `{"target": "H2", "plan": "PL2", "evidence": ["RN2"]}`)
	return l
}

func manyRuns() *labtest.Lab {
	l := labtest.Begin("0.21")
	l.Add(id("TM1"), `{"term": "loss", "definition": "Error. Lower is better."}`)
	for n := 1; n <= 150; n++ {
		loss := 0.1 + math.Abs(float64(n-77))/300
		l.Run(id("RN%d", n), fmt.Sprintf(`{%s, "command": ["train", "--lr", "%g", "--epochs", "3"]}`, exploratory, float64(n)/1000),
			fmt.Sprintf(`[{"variable": "loss", "value": %v}, {"variable": "seconds", "value": %d}]`, loss, n))
		l.Output(id("RN%d", n).ID, "series/step/curve.csv", fmt.Sprintf("step,loss\n1,2\n2,%v\n3,%v\n", 3*loss, loss))
	}
	return l
}

func checkManyRuns(_ *testing.T, b *browsertest.Tab, mode browsertest.Mode) {
	b.Expect("one table has what varies and what came out", `[...document.querySelectorAll("#exploration th")].map(e => e.textContent).join() == "run,lr,loss,seconds"`)
	b.Expect("it has every run", `document.querySelectorAll("#exploration tbody tr").length == 150`)
	b.Shows("#exploration tbody", `^RN77 0.077 0.1 best 77 RN7[68] `, ` 150 highest `, ` 1 lowest`)
	b.Expect("the curves are overlaid", `document.querySelectorAll("#exploration .chart").length == 1 && document.querySelectorAll("#exploration polyline").length == 8`)
	b.Shows("#exploration .chart", `RN77 lr=0.077`)
	b.Expect("no list of runs follows", `[...document.querySelectorAll(".run")].filter(e => e.checkVisibility() && !e.querySelector(":target")).length == 0`)
	if mode != browsertest.Print {
		follow(b, "#exploration", "RN40")
		b.Shows("#RN40", `^Command train --lr 0.04 `)
	}
}

// comparison has twelve seeds in two arms, and two thresholds that are close together.
func comparison() *labtest.Lab {
	var results []event.Observation
	for i := range 24 {
		results = append(results, event.Observation{
			Named: event.Named{Variable: "latency"}, Unit: `"ms"`, Value: canon.Float(20 + float64(i/2) - float64(i%2*(3+i/2%2))),
			Conditions: canon.Value(fmt.Sprintf(`{"seed": %d, "model": %q}`, i/2+1, []string{"fp32", "int8"}[i%2])),
		})
	}
	contrast := experiment.Contrast{Factor: "model", Arm: `"int8"`, Comparator: `"fp32"`, Unit: "seed"}
	results = append(results, experiment.Compare([]experiment.Contrast{contrast}, results, 0).Results()...)
	l := labtest.Begin("0.21")
	l.Add(id("PL1"), `{"decision": {"parameters": {"margin": -1.05}, "supported": "upper < margin", "not_supported": "lower > -1", "quantities": {"g": null,
		"lower": {"variable": "difference in latency", "field": "interval.lower"}, "upper": {"variable": "difference in latency", "field": "interval.upper"}}}}`)
	l.Run(id("RN1"), `{"parameters": {"run_options": {"compare": ["model=int8:fp32"], "unit": "seed"}}}`, string(canon.Marshal(results)))
	l.Add(id("ST1"), `{}`)
	return l
}

func checkComparison(_ *testing.T, b *browsertest.Tab, _ browsertest.Mode) {
	// The twelve differences are -3 and -4 in turn: their standard error is 0.1508, and t is 2.201.
	const sentence = `The difference in latency, model=int8 minus fp32, is -3.5 ms \(95% interval -3.832 to -3.168`
	b.Shows("#H1", sentence)
	b.Shows("#RN1", sentence, `units 12`, `p-value 1.\d+e-10`, `int8 22 ms .* fp32 25.5 ms`,
		`seed latency, model=fp32 latency, model=int8 1 20 ms 17 ms 2 21 ms 17 ms `)
	b.Expect("a row for each unit", `document.querySelectorAll("#RN1 table")[1].tBodies[0].rows.length == 12`)
	b.Shows("#PL1 .plot", `margin -1.05`, `threshold -1 `, ` 0 `)
	b.Expect("zero is drawn", `document.querySelectorAll(".plot .zero").length == 2`)
	b.Expect("no label is printed over another, or off the page", `{
		const boxes = [...document.querySelectorAll(".plot text")].map(e => e.getBoundingClientRect());
		const apart = (a, b) => a.right <= b.left || b.right <= a.left || a.bottom <= b.top + 1 || b.bottom <= a.top + 1;
		boxes.every(a => a.left >= 0 && a.right <= innerWidth && boxes.every(b => a == b || apart(a, b)))
	}`)
}

// wideTables has a sweep of nine columns, and one of fourteen.
func wideTables() *labtest.Lab {
	l := labtest.Begin("0.21")
	for n, variables := range []int{7, 12} {
		var results []string
		for i := range 3 * variables {
			results = append(results, fmt.Sprintf(`{"variable": "validation_measure_%d", "value": -1.2345e-%d, "conditions": {"optimiser": "adamw-%d", "batch_size": %d}}`,
				i%variables, i+10, i/variables%2, 128<<(i/variables/2)))
		}
		l.Add(id("PL%d", n+1), `{}`)
		l.Run(id("RN%d", n+1), fmt.Sprintf(`{"plan": "PL%d", "plan_version": "PL%[1]d"}`, n+1), "["+strings.Join(results, ",")+"]")
	}
	return l
}

// InEveryMode has checked that no cell is cut off.
func checkWideTables(_ *testing.T, b *browsertest.Tab, _ browsertest.Mode) {
	b.Expect("both are unfolded", `[...document.querySelectorAll("#runs table")].every(e => e.checkVisibility())`)
	b.Expect("the tables have nine and fourteen columns", `[...document.querySelectorAll("#runs table")].map(e => e.rows[0].cells.length).join() == "9,14"`)
	b.Expect("each value is on one line, with a heading that can be seen", `[...document.querySelectorAll("#runs td")].every(e => {
		const text = document.createRange();
		text.selectNodeContents(e);
		return text.getClientRects().length == 1 && (e.closest("table").tHead.checkVisibility() || getComputedStyle(e, "::before").content.includes(e.dataset.th))
	})`)
}

func withheldRun() *labtest.Lab {
	l := labtest.Begin("0.21")
	// An earlier test of the same quantity, which the concerns compare it with.
	l.Add(id("H2"), `{"statement": "Something else altogether."}`)
	l.Add(id("PL1"), `{"hypotheses": ["H2"]}`)
	l.Run(id("RN1"), `{}`, `[{"variable": "gain", "value": -1}]`)
	l.Add(id("ST1"), `{"target": "H2", "to": "not_supported"}`)
	l.Add(id("PL2"), `{}`)
	l.Run(id("RN2"), `{"plan": "PL2", "plan_version": "PL2"}`, `[{"variable": "gain", "value": 7.375}]`)
	l.Add(id("ST2"), `{"plan": "PL2", "evidence": ["RN2", "RS2"], "rationale": "g > 1 holds, with g = 7.375"}`)
	l.Withhold("", "RN2")
	return l
}

func checkWithheld(_ *testing.T, b *browsertest.Tab, _ browsertest.Mode) {
	b.Shows("#H1", `^H1 supported cannot be checked .* Decided by RN2, which is withheld: supported`)
	b.Expect("only a rule that was checked is marked as met", `!document.querySelector("#H1 .met") && !!document.querySelector("#H2 .met")`)
	b.Shows("#PL2", `Run RN2 .* withheld Verdict ST2`)
	b.Expect("nothing is pending, and the value is nowhere", `!/pending|to come/i.test(document.body.textContent) && !document.body.innerHTML.includes("7.375")`)
	expectGreen(b, "#H1", false)
}

func manyPlans() *labtest.Lab {
	l := labtest.Begin("0.21")
	for n := 1; n <= 26; n++ {
		l.Add(id("H%d", n+1), fmt.Sprintf(`{"statement": "Cache number %d helps."}`, n))
		l.Add(id("PL%d", n), fmt.Sprintf(`{"hypotheses": ["H%d"], "design": %q}`, n+1, strings.Repeat("Time the build. ", 4*n)))
	}
	return l
}

func checkManyPlans(_ *testing.T, b *browsertest.Tab, mode browsertest.Mode) {
	if mode == browsertest.Print {
		b.Shows("#PL26", `PL26 tests H27`)
		return
	}
	follow(b, "#H25", "PL24")
	b.Reload()
	expectAt(b, "PL24")
	browsertest.Eval[bool](b, `document.querySelector('#PL24 a[href="#H25"]').click(), true`) // without scrolling first
	expectAt(b, "H25")
	browsertest.Eval[bool](b, `history.back(), true`)
	expectAt(b, "PL24")
}

const commit, dataHash = "0123456789abcdef0123456789abcdef01234567", "sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"

func linked() *labtest.Lab {
	l := fullStudy("gain")
	l.Edit("", "RN2", `{"code_version": "`+commit+`", "data": [{"path": "in.csv", "hash": "`+dataHash+`"}]}`, nil)
	l.Add(id("ST2"), `{"plan": null, "to": "testing"}`)
	l.Add(id("ST3"), `{}`)
	l.Add(event.Header{ID: "DC2", Supersedes: "DC1"}, `{"prompted_by": ["ST1", "ST2"]}`)
	l.Add(event.Header{ID: "Q2", Supersedes: "Q1"}, `{"text": "Gains?"}`)
	l.Add(id("EX1"), `{}`)
	return l
}

func checkLinks(t *testing.T, b *browsertest.Tab, mode browsertest.Mode) {
	b.Shows("#RN2", `^Command ./measure Commit `+commit+` Data in.csv `+dataHash+` Started`)
	missing := browsertest.Eval[[]string](b, `[...document.querySelectorAll("body *:not(style)")].flatMap(e => [...e.childNodes])
		.filter(n => n.nodeType == Node.TEXT_NODE).flatMap(n => n.data.match(/\b(H|Q|[A-Z]{2})\d+\b/g) ?? [])
		.filter(id => document.querySelectorAll('[id="' + id + '"]').length != 1)`)
	if len(missing) > 0 {
		t.Errorf("these IDs are shown, and are not one anchor each: %s", missing)
	}
	if mode != browsertest.Print {
		follow(b, "#exploration", "RN2")
		for _, target := range []string{"ST1", "ST2", "H2", "DC2"} {
			browsertest.Eval[string](b, `location.hash = "`+target+`"`)
			expectAt(b, target)
		}
	}
}
