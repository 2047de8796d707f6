package concern_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/report"
	"claimset/git-claimset/verify"
)

// visibleRoutes prove the rows of the threat model's "What is visible, and left to the reader".
// Each has the first words of its row, and a pattern for the text of an audit that passes.
var visibleRoutes = []struct {
	row, shows string
	build      func(*study)
}{
	{"A rule is too easy", `The cache saves more than a second.*Rule: +supported if g > -100.*g = -2`, func(s *study) {
		s.add("PL1", `{"decision":{"supported":"g > -100","not_supported":"g < -100"}}`)
		s.run("RN1", 1, "-2", `{}`)
	}},
	{"A rule is too easy, ", `with alpha=0.49, sides=greater\n.*note \[rule_differs\]: alpha=0.49 is unusually lenient`, func(s *study) {
		s.add("PL1", `{"decision":{"parameters":{"alpha":0.49,"sides":"greater"}}}`)
		s.run("RN1", 1, "2", `{}`)
	}},
	{"A rule is in words, or", `it cites only what gave no support: H1 \(PL1 gave not_supported\), ST1 \(H1 was not_supported\), RN1 \(PL1 gave`, func(s *study) {
		s.add("PL1", `{}`)
		s.run("RN1", 1, "-2", `{}`)
		s.add("ST1", `{"to":"not_supported"}`)
		s.add("H2", `{"statement":"The cache helps, in general."}`)
		s.add("ST2", `{"target":"H2","plan":null,"evidence":["H1","ST1","RN1"]}`)
	}},
	{"A rule is in words", `Outcome: +supported, by its writer's judgement`, func(s *study) {
		s.add("PL1", inWords)
		s.run("RN1", 1, "2", `{}`)
		s.add("ST1", `{"rule":"supported"}`)
	}},
	{"A rule is in words, or an outcome has no plan", `note \[no_planned_test\]: H1 is supported by the judgement in ST1`, func(s *study) {
		s.run("RN1", 1, "2", pilot)
		s.add("ST1", `{"plan":null}`)
	}},
	{"The plan fixes no command", `Run: +RN1 [^\n]*./measure 1\n +with --each arm=a,b --compare arm=b:a`, func(s *study) {
		s.add("PL1", `{}`)
		s.run("RN1", 1, "2", `{"parameters":{"run_options":{"each":["arm=a,b"],"compare":["arm=b:a"]}}}`)
	}},
	{"The plan fixes no command, so", `note \[not_reproduced\]: RN2 ran another command under this plan after the test[^\n]*not_supported`, func(s *study) {
		s.test()
		s.run("RN2", 2, "-2", at(5, `{"label":"exploratory"}`))
	}},
	{"Unfavourable units are dropped", `note \[fewer_units\]: [^\n]*rests on 4 of the 8 values of seed`, func(s *study) {
		s.add("PL1", `{"exclusions":[{"name":"oom","rule":"Out of memory."}],"decision":{"quantities":{"g":{"variable":"difference in gain"}}}}`)
		s.run("RN1", 1, `[{"variable":"difference in gain","value":2},{"variable":"units of difference in gain","value":4}]`,
			`{"parameters":{"run_options":{"each":["seed=1..8"],"unit":"seed"}}}`)
	}},
	{"Unfavourable units", `note \[fewer_units\]: [^\n]*rests on 9 of the 10 values of seed`, func(s *study) {
		s.add("PL1", `{"decision":{"quantities":{"g":{"variable":"difference in gain"}}}}`)
		s.run("RN1", 1, `[{"variable":"difference in gain","value":2},{"variable":"units of difference in gain","value":9}]`,
			`{"parameters":{"run_options":{"each":["seed=1..10"],"unit":"seed"}}}`)
	}},
	{"A script of the same name", `Run: +RN1 [^\n]*./measure 1\n +in the folder alt\n`, func(s *study) {
		s.add("PL1", `{}`)
		s.run("RN1", 1, "2", `{"parameters":{"working_directory":"alt"}}`)
	}},
	{"A one-letter change", `note \[claim_changed\]: [^\n]*“The cache is fast.” is now “The cache is fat.”`, func(s *study) {
		s.add("H2 corrects=H1", `{"statement":"The cache is fast."}`)
		s.test()
		s.add("H3 corrects=H2", `{"statement":"The cache is fat."}`)
	}},
	{"A hypothesis `requires` another", `H1 \[not_supported\][^\n]*second.\n.*H2 \[supported\] Builds are cheap.\n`, func(s *study) {
		s.failThenSupport("Builds are cheap.")
		s.add("NT1", `{"text":"Link: requires","refers_to":["H2","H1"]}`)
	}},

	{"Pilots on other seeds", `Before: +the study had 2 earlier runs \(RN1, RN2\)`, func(s *study) {
		s.run("RN1", 1, "3", pilot)
		s.run("RN2", 2, "4", pilot)
		s.add("PL1", `{}`)
		s.run("RN3", 3, "2", `{}`)
	}},
	{"Pilots on other seeds shaped the plan, in", `Before: +the study had no earlier run; other studies had 1 run\n`, func(s *study) {
		other := newStudy("0.21")
		other.run("RN1", 9, "3", pilot)
		s.others = map[string]*record.Logs{"other": other.Logs}
		s.test()
	}},
	{"Other commands explored the data", `note \[data_seen\]: a.csv had been read before the test, by RN1`, func(s *study) {
		s.run("RN1", 1, "", `{"label":"exploratory","plan":"","command":["wc"],"data":`+file("a.csv", "x")+`}`)
		s.add("PL1", `{"holdout":`+file("a.csv", "x")+`}`)
		s.run("RN2", 2, "2", `{"data":`+file("a.csv", "x")+`}`)
	}},
	{"The code was tuned", `note \[answer_known\]: RN1 had run the command of this test before the plan, with other code`, func(s *study) {
		s.run("RN1", 1, "-2", pilot)
		s.add("PL1", `{"code_version":"measure"}`)
		s.run("RN2", 1, "2", `{"code_version":"measure"}`)
	}},
	{"Seeds were picked from a pilot", `note \[answer_known\]: 2 of the 2 cells of this test had been run before, most recently in RN1, with other code`, func(s *study) {
		s.pickAfterPilot("0=2.5", "1=3.5")
	}},
	{"Up to half of the test's cells", `note \[answer_known\]: 1 of the 2 cells of this test had been run before with the same code`, func(s *study) {
		s.sweepOver("RN1", "1,2", pilot, "1=3", "2=-4")
		s.add("PL1", readsMean)
		s.sweepOver("RN2", "0,1", `{}`, "0=2", "1=3")
	}},
	{"A run with another seed", `note \[answer_known\]: RN1 had already given the deciding values \(gain = 2\), which may be chance`, func(s *study) {
		s.run("RN1", 1, "2", pilot)
		s.add("PL1", `{}`)
		s.run("RN2", 2, "2", `{}`)
	}},
	{"A pilot's best seeds", `Before: +the study had 1 earlier run \(RN1\)\n\n`, func(s *study) {
		s.run("RN1", 1, sweep("1=0.9583333333333334", "2=0.5", "3=0.9722222222222222"), pilot)
		s.add("PL1", readsMean)
		s.run("RN2", 11, sweep("11=0.9583333333333334", "13=0.9722222222222222", "0=2"), `{}`)
	}},

	{"A pilot's best seeds are", `note \[answer_known\]: 3 of the 4 values behind the verdict are also in RN1, under other seeds`, func(s *study) {
		s.run("RN1", 1, sweep("1=49.186", "2=47.053", "3=53.975", "4=12.345"), pilot)
		s.add("PL1", `{"decision":{"quantities":{"g":{"conditions":{"seed":11}}}}}`)
		s.run("RN2", 11, sweep("11=49.186", "12=47.053", "13=53.975", "14=50.001"), `{}`)
	}},
	{"A planned estimate came out badly", `Before: +the study had 1 earlier run \(RN1\).*PL1 estimates.*g = -2`, func(s *study) {
		s.Lab = newStudy("0.22").Lab
		s.add("PL1", `{"kind":"estimation","hypotheses":[],"question":"Q1","decision":null,"estimands":{"g":{"variable":"gain"}}}`)
		s.run("RN1", 1, "-2", `{}`)
		s.add("PL2", `{}`)
		s.run("RN2", 2, "2", `{"plan":"PL2"}`)
	}},
	{"A script or data file that the run names", `note \[code_differs\]: while RN1 ran, a.csv was written to`, func(s *study) {
		s.add("PL1", `{}`)
		s.run("RN1", 1, "2", `{"parameters":{"run_facts":{"rewritten":["a.csv"]}}}`)
	}},

	{"Many hypotheses", `H1 \[not_supported\].*H2 \[supported\]`, func(s *study) { s.failThenSupport("Builds are cheap.") }},
	{"A failed claim is tested again", `H1 \[not_supported\].*note \[tested_again\]: [^\n]*in other words; for example, PL1 gave not_supported`, func(s *study) {
		s.failThenSupport("Over a second is saved.")
	}},
	{"Of a claim's plans, the one that is run was chosen after a pilot", `note \[tested_again\]: H1 also has a plan that has not been run: PL1`, func(s *study) {
		s.add("PL1", `{"decision":{"supported":"g > 5"}}`)
		s.add("PL2", `{}`)
		s.run("RN1", 1, "3", pilot)
		s.run("RN2", 2, "2", `{"plan":"PL2"}`)
	}},
	{"Of a claim's plans", `note \[tested_again\]: H1 also has a plan that has not been run: PL2`, func(s *study) {
		s.add("PL1 by=AC2", `{}`)
		s.add("PL2 by=AC2", `{}`)
		s.add("DC1", `{"text":"Approval refused: Too easy.","affects":["PL2"]}`)
		s.run("RN1", 1, "2", `{}`)
	}},
	{"An earlier test by the same rule", `Attempt: +test 2 of 2.*PL1 gave no results`, func(s *study) {
		s.add("PL1", `{}`)
		s.run("RN1", 1, "", `{}`)
		s.add("PL2", `{}`)
		s.run("RN2", 2, "2", `{"plan":"PL2"}`)
	}},
	{"A plan is void", `RN1 at [^\n]*commit a.py.*PL1 is void by DC1, for the defect in DV1.*RN2 at [^\n]*commit b.py.*test 2 of 2`, func(s *study) {
		s.add("PL1", `{"code_version":"a.py"}`)
		s.run("RN1", 1, "-2", `{"code_version":"a.py"}`)
		s.add("ST1", `{"to":"not_supported"}`)
		s.add("DV1", `{}`)
		s.add("PL2", `{"code_version":"b.py"}`)
		s.run("RN2", 1, "2", `{"plan":"PL2","code_version":"b.py"}`)
		s.add("DC1", voidsPL1)
	}},
	{"A failed sweep is repeated", `RN1 ended as failed.*test 2 of 2 of H1: PL1 \(void\) gave inconclusive`, func(s *study) { s.completeSweep("1=3") }},
	// The scenario "an attempt open for weeks" shows it turning serious.
	{"An attempt is open in one study", `note \[lost_attempt\]: [^\n]*is still open`, func(s *study) {
		s.add("PL1", `{}`)
		s.attempts = []record.Attempt{{Plan: "PL1", At: "2026-10-15T10:00:00Z"}}
		s.testLaterElsewhere("2")
	}},
	// The scenario "supported earlier in another study" shows the audit of that study.
	{"A later test in another study", `note \[tested_again\]: this is test 1 of 2 of H1: PL1 of the study other gave not_supported`, func(s *study) {
		s.test()
		s.testLaterElsewhere("-2")
	}},

	{"The run left the plan's command", `RN1 left the plan's command: it has “2” in place of “1”\n.*x and this is run -- ./measure 2”`, func(s *study) {
		s.add("PL1", fixing("--seed 1 -- ./measure 1"))
		s.run("RN1", 2, "2", `{}`)
		s.add("DV1", `{"text":"`+strings.Repeat("x", 200)+` and this is run -- ./measure 2"}`)
	}},
	{"A run was interrupted", `note \[restarted\]: [^\n]*had 2 restarts[^\n]*may show the answer`, func(s *study) {
		s.add("PL1", `{}`)
		s.run("RN1", 1, "2", `{"parameters":{"run_facts":{"restarts":[{"at":"2026-10-15T10:00:00Z"},{"at":"2026-10-15T10:00:01Z"}]}}}`)
	}},
	{"An attempt was taken over", `note \[restarted\]: RN1 took over an attempt that was reserved at 2026-10-15T09:00:00Z`, func(s *study) {
		s.add("PL1", `{}`)
		s.run("RN1", 1, "2", `{"parameters":{"run_facts":{"reserved_at":"2026-10-15T09:00:00Z"}}}`)
	}},
	{"The code changed between the plan and the run", `flag: code changed after plan.*note \[code_differs\]`, func(s *study) {
		s.add("PL1", `{}`)
		s.run("RN1", 1, "2", `{"code_version":"measure"}`)
	}},
	{"The code, the command or the rule changed after a pilot", `note \[plan_changed\]: the test was changed after the exploratory run RN1 had been seen: the code`, func(s *study) {
		s.add("PL1", `{}`)
		s.run("RN1", 9, "-2", pilot)
		s.run("RN2", 1, "2", `{"code_version":"measure"}`)
	}},
	{"The code, the command or the rule changed after a pilot that", `note \[plan_changed\]: the test was changed after the exploratory run RN1 had been seen under PL1`, func(s *study) {
		s.add("PL1", `{}`)
		s.run("RN1", 9, "", `{"label":"exploratory"}`)
		s.run("RN2", 1, "2", `{"code_version":"measure"}`)
	}},
	{"A correction gives the plan other seeds", `note \[plan_changed\]: [^\n]*its command, which has “seed=0,5,6” in place of “seed=0,1,2”`, func(s *study) {
		s.correctCommand("8,9", "0,5,6")
	}},
	{"A plan is dropped after a bad pilot", `note \[tested_again\]: PL1 reads the same quantities [^\n]*left unrun after the exploratory run RN1`, func(s *study) {
		s.add("PL1", `{}`)
		s.run("RN1", 9, "-2", `{"label":"exploratory"}`)
		s.add("H2", `{"statement":"The cache saves over a second."}`)
		s.add("PL2", `{"hypotheses":["H2"],"decision":{"supported":"g > -5","not_supported":"g < -5"}}`)
		s.run("RN2", 1, "-3", `{"plan":"PL2"}`)
	}},
	{"The code, the command or the rule changed after a run of another study", `note \[plan_changed\]: [^\n]*RN1 of the study other had been seen: the code`, func(s *study) {
		s.pilotElsewhere(9)
	}},
	{"Exploration after the test disagrees", `Before: +the study had no earlier run\n\nOK`, func(s *study) {
		s.test()
		s.run("RN2", 2, "-2", at(5, pilot))
	}},
	{"A disputed plan is left unrun", `Planned test PL1.*note \[disputed\]: AC1 disputed PL1.*Planned test PL2`, func(s *study) {
		s.add("PL1 by=AC2", `{}`)
		s.add("CK1", disputesPL1)
		s.add("H2", `{"statement":"The cache saves over a second."}`)
		s.add("PL2 by=AC2", `{"hypotheses":["H2"]}`)
		s.run("RN1", 1, "2", `{"plan":"PL2"}`)
	}},
	{"The command was given a further file", `./measure a.csv b.csv.*note \[data_differs\]: the command of RN1 names b.csv`, func(s *study) {
		s.add("PL1", `{"holdout":`+file("a.csv", "x")+`}`)
		s.run("RN1", 1, "2", `{"command":["./measure","a.csv","b.csv"],"data":`+strings.Replace(file("a.csv", "x")+file("b.csv", "y"), "][", ",", 1)+`}`)
	}},
	{"The deciding run failed", `Outcome: +supported.*note \[run_failed\]`, func(s *study) {
		s.add("PL1", `{}`)
		s.run("RN1", 1, "2", `{"exit_status":"failed","exit_code":1}`)
	}},
	{"A reproduction gave another outcome", `note \[not_reproduced\]`, func(s *study) {
		s.test()
		s.run("RN2", 1, "-2", reproduction)
		s.add("DC1", `{"text":"Retracted: a bug.","affects":["RN2"]}`)
	}},
	{"A reproduction gave another outcome and was retracted, or", `note \[retracted\]: [^\n]*DC2 took that back`, func(s *study) {
		s.test()
		s.add("DC1", `{"text":"Retracted: a bug.","affects":["RN1"]}`)
		s.add("DC2 corrects=DC1", `{}`)
	}},

	{"The code or the command changed after the approval", `Approval: AP1.*note \[code_differs\].*note \[deviation\]: DV1`, func(s *study) {
		s.add("PL1 by=AC2", fixing("-- ./measure 1"))
		s.add("AP1", `{}`)
		s.run("RN1", 2, "2", `{"code_version":"measure"}`)
		s.add("DV1", `{}`)
	}},
	{"A rejected plan comes back", `note \[oversight\]: AC1 rejected PL1 in DC1 [^\n]*in other words`, func(s *study) { s.rewordRejected(2) }},
	{"A rejection is lifted", `Approval: AP1.*note \[oversight\]: AC1 rejected the plan in DC1 \(“Too easy.”\), and that no longer stands`, func(s *study) {
		s.add("PL1 by=AC2", `{}`)
		s.add("DC1", `{"text":"Approval refused: Too easy.","affects":["PL1"]}`)
		s.add("AP1", `{}`)
		s.run("RN1", 1, "2", `{}`)
	}},
	// The gates are tested by the transcripts concerns_oversight and keys.
	{"An agent relayed an approval", `note \[oversight\]: AC2 relayed the approval AP1 for AC1`, func(s *study) {
		s.add("PL1 by=AC2", `{}`)
		s.add("AP1 by=AC2", `{"on_behalf_of":"AC1","words":"Yes."}`)
		s.run("RN1", 1, "2", `{}`)
	}},
	{"An agent relayed an approval, or the author", `note \[oversight\]: AC1 approved their own plan`, func(s *study) {
		s.add("PL1", `{}`)
		s.add("AP1", `{}`)
		s.run("RN1", 1, "2", `{}`)
	}},

	{"The code is not shared", `note \[unchecked\]: the commit unpushed that RN1 ran is not in this repository`, func(s *study) {
		s.add("PL1", `{"code_version":"unpushed"}`)
		s.run("RN1", 1, "2", `{"code_version":"unpushed"}`)
	}},
	{"It withholds the plan", `test 1 of 1.*withheld plan: PL1, so the count of its tests may be too low`, func(s *study) {
		s.failThenRepeat(2, `{}`, false)
		s.Withhold("", "PL1")
	}},
	{"It withholds the plan or the run", `test 1 of 1.*a withheld run may have tested this claim under PL1, so the count of its tests may be too low`, func(s *study) {
		s.failThenRepeat(2, `{}`, false)
		s.Withhold("", "RN1")
	}},
}

// visibleInTranscripts names, for each other row, the transcript of cmd/git-claimset that proves it.
var visibleInTranscripts = map[string]string{
	"The units are not independent, as when different seeds": "concerns_visible",
	"Another command printed the answer":                     "concerns_visible",
	"The run left the plan's command":                        "concerns_hidden",
	"The writer chose when to stop":                          "concerns_codings",
	"The units are not independent":                          "concerns_codings",
	"Uncommitted work is not kept":                           "concerns_submodule",
	"A script added rows":                                    "concerns_earlier_work",
	"An actor of the same name":                              "concerns_choices",
	"Another person [takes over]":                            "concerns_visible",
	"A results file is kept out of git":                      "concerns_visible",
	"A published copy withholds events":                      "publish",
}

// failThenSupport adds a test that fails H1, and one that supports H2, which has these words.
func (s *study) failThenSupport(words string) {
	s.add("H2", fmt.Sprintf(`{"statement":%q}`, words))
	s.failThenRepeat(2, `{"hypotheses":["H2"]}`, false)
	s.add("ST1", `{"to":"not_supported"}`)
	s.add("ST2", `{"target":"H2","plan":"PL2","evidence":["RN2"]}`)
}

// testLaterElsewhere adds another study, which tests the same claim an hour later.
func (s *study) testLaterElsewhere(gain string) {
	other := newStudy("0.21")
	other.Add(event.Header{ID: "PL1", At: "2026-10-15T11:00:00Z"}, `{}`)
	other.Run(event.Header{ID: "RN1", At: "2026-10-15T11:00:01Z"}, `{}`, `[{"variable":"gain","value":`+gain+`}]`)
	s.others = map[string]*record.Logs{"other": other.Logs}
}

func TestVisibleRoutes(t *testing.T) {
	for _, route := range visibleRoutes {
		t.Run(route.row, func(t *testing.T) {
			s := newStudy("0.21")
			route.build(s)
			verified, err := verify.Lab(s.FS(), verify.Options{})
			if err != nil {
				t.Fatal(err)
			}
			in := s.input()
			in.Now = time.Date(2026, time.October, 16, 0, 0, 0, 0, time.UTC)
			audit := report.AuditOf([]report.AuditedStudy{report.AuditStudy("", verified, in, "the rules")})
			if text := strings.Join(audit.Lines(), "\n"); !audit.OK || !regexp.MustCompile("(?s)"+route.shows).MatchString(text) {
				t.Errorf("want an audit that passes and matches %s, but got:\n%s", route.shows, text)
			}
		})
	}
}

func TestEveryVisibleRouteIsTested(t *testing.T) {
	const top = "../../../"
	page, err := os.ReadFile(top + "docs/threat-model.md")
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(page), "## What is visible")
	section, _, _ = strings.Cut(section, "\n## ")
	tested := []string{"Example"} // the heading of each table
	for _, route := range visibleRoutes {
		tested = append(tested, route.row)
	}
	for row, transcript := range visibleInTranscripts {
		if _, err := os.Stat(top + "cmd/git-claimset/testdata/" + transcript + ".txtar"); err != nil {
			t.Error(err)
		}
		tested = append(tested, row)
	}
	for _, row := range tested {
		if !strings.Contains(section, "\n| "+row) {
			t.Errorf("no row of the threat model begins with %q", row)
		}
	}
	for line := range strings.Lines(section) {
		row, isRow := strings.CutPrefix(line, "| ")
		if isRow && !slices.ContainsFunc(tested, func(start string) bool { return strings.HasPrefix(row, start) }) {
			t.Errorf("this row of the threat model has no test: %s", line)
		}
	}
}
