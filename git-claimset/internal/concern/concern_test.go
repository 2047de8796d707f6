package concern_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/concern"
	"claimset/git-claimset/internal/convention"
	"claimset/git-claimset/internal/labfs"
	"claimset/git-claimset/labtest"
	"claimset/git-claimset/record"
)

// A study is a forged record. Its PL1 supports H1 if the gain is above 1, and
// refutes it if the gain is below 0. AC1 is a person, and AC2 an agent.
type study struct {
	*labtest.Lab
	others   map[string]*record.Logs
	attempts []record.Attempt
}

func newStudy(version string) *study { return &study{Lab: labtest.Begin(version)} }

// add takes an ID, then any of by=ID and corrects=ID, and a patch for the default body.
func (s *study) add(header, patch string) { s.Add(parseHeader(header), patch) }

func parseHeader(text string) event.Header {
	words := strings.Fields(text)
	h := event.Header{ID: event.ID(words[0])}
	for _, word := range words[1:] {
		if key, value, _ := strings.Cut(word, "="); key == "by" {
			h.By = event.ID(value)
		} else {
			h.Supersedes = event.ID(value)
		}
	}
	return h
}

// run adds a run of ./measure SEED that reports a gain. The patch may change anything else.
func (s *study) run(id string, seed int, gain, patch string) {
	body := labtest.Patch(canon.Value(fmt.Sprintf(`{"command":["./measure","%d"],"seeds":[%[1]d]}`, seed)), patch)
	results := `[{"variable":"gain","value":` + gain + `}]`
	if gain == "" || gain[0] == '[' {
		results = gain
	}
	s.Anchor()
	s.Run(parseHeader(id), string(body), results)
}

// test adds PL1 and a run that supports H1.
func (s *study) test() {
	s.add("PL1", `{}`)
	s.run("RN1", 1, "2", `{}`)
}

const (
	pilot        = `{"label":"exploratory","plan":""}`
	reproduction = `{"label":"exploratory","plan":"","parameters":{"reproduces":"RN1"}}`
)

// fixing returns the patch for a plan that fixes a command.
func fixing(command string) string {
	return fmt.Sprintf(`{"choices":[{"what":"command to run","choice":%q,"source":"brief"}]}`, command)
}

// commits is a project whose commits are named for the one file that they change.
type commits struct{}

func (commits) RecordFolder() string       { return "claimset/trial" }
func (commits) Missing(commit string) bool { return commit == "unpushed" }
func (commits) Lacks(_, path string) bool  { return path == "ignored.py" }

func (commits) ChangedFiles(from, to string) ([]string, error) {
	if from == "unknown" || to == "unknown" {
		return nil, errors.New("no such commit")
	}
	return slices.DeleteFunc([]string{from, to}, func(file string) bool { return file == "" }), nil
}

func (s *study) input() concern.Study {
	s.Rows = labfs.RowsIn(s.FS())
	return concern.Study{Record: s.View(""), Logs: s.Logs, Others: s.others, Code: commits{}, Attempts: s.attempts}
}

// summarise lists concerns as "PL1 serious claim_changed".
func summarise(list concern.List) string {
	var lines []string
	for _, c := range list {
		lines = append(lines, strings.TrimSpace(fmt.Sprint(c.Plan, " ", c.Level, " ", c.Code)))
	}
	return strings.Join(slices.Compact(lines), "; ")
}

func file(path, content string) string {
	return fmt.Sprintf(`[{"path":%q,"hash":%q}]`, path, canon.Sum([]byte(content)))
}

func sweep(values ...string) string {
	var entries []string
	for _, v := range values {
		seed, value, _ := strings.Cut(v, "=")
		entries = append(entries, fmt.Sprintf(`{"variable":"gain","value":%s,"conditions":{"seed":%s}}`, value, seed))
	}
	return "[" + strings.Join(entries, ",") + "]"
}

const (
	inWords     = `{"decision":{"framework":"qualitative","quantities":null,"supported":"most agree","not_supported":"most do not"}}`
	readsMean   = `{"decision":{"quantities":{"g":{"conditions":{"seed":0}}}}}`
	voidsPL1    = `{"void":{"plan":"PL1","repeated_by":"PL2","defects":["DV1"]}}`
	disputesPL1 = `{"target":"PL1","outcome":"disputed","notes":"Do not run."}`
)

// failThenRepeat adds a test that fails, and a repeat with the given seed and patch.
func (s *study) failThenRepeat(seed int, patch string, void bool) {
	s.add("PL1", `{}`)
	s.run("RN1", 1, "-2", `{}`)
	if void {
		s.add("DV1", `{}`)
	}
	s.add("PL2", patch)
	s.run("RN2", seed, "2", string(labtest.Patch(`{"plan":"PL2"}`, patch)))
	if void {
		s.add("DC1", voidsPL1)
	}
}

// withholdFailure adds a test that fails and a second one, with their verdicts, and withholds one event.
func (s *study) withholdFailure(id event.ID) {
	s.add("PL1", `{}`)
	s.run("RN1", 1, "-2", `{}`)
	s.add("ST1", `{"to":"not_supported"}`)
	s.add("PL2", `{}`)
	s.run("RN2", 2, "2", `{"plan":"PL2"}`)
	s.add("ST2", `{"plan":"PL2","evidence":["RN2"]}`)
	s.Withhold("", id)
}

// nameApprover adds the people AC3 and AC4, and PL1, which AC3 is to approve.
func (s *study) nameApprover() {
	s.add("AC3", `{"kind":"human","name":"Supervisor","models":null}`)
	s.add("AC4", `{"kind":"human","name":"Deputy","models":null}`)
	s.add("PL1", `{"requires_approval":true}`)
	s.add("NT1", string(canon.Marshal(convention.Approver{Plan: "PL1", Person: "AC3"}.Body())))
}

// replaceApprover adds a test that another person than the first plan's approver approves.
// The explainer, if there is one, records a departure from the first plan.
func (s *study) replaceApprover(explainer, approver string) {
	s.nameApprover()
	if explainer != "" {
		s.add("DC1 by="+explainer, `{"text":"Departure from the plan: Another approves.\nReason: AC3 has left.","affects":["PL1"]}`)
	}
	s.add("PL2", `{"requires_approval":true}`)
	s.add("AP1 by="+approver, `{"target":"PL2"}`)
	s.run("RN1", 1, "2", `{"plan":"PL2"}`)
}

// deviateAfter plans seed 1, adds an exploratory run without results, and tests seed 2.
func (s *study) deviateAfter(look string) {
	s.add("PL1", fixing("--each seed=1 -- ./measure {seed}"))
	s.run("RN1", 9, "", string(labtest.Patch(pilot, look)))
	s.run("RN2", 2, "2", `{}`)
	s.add("DV1", `{"run":"RN2"}`)
}

// repeatAfterOutage adds a run of PL1 that fails with a gain, and an unchanged repeat that supports H1.
func (s *study) repeatAfterOutage(gain string) {
	n := s.View("").HighestNumber(event.TypeRun)
	s.run(fmt.Sprint("RN", n+1), 1, gain, `{"exit_status":"failed","exit_code":1}`)
	s.add("DV1", fmt.Sprintf(`{"run":"RN%d"}`, n+1))
	s.add("PL2", `{}`)
	s.run(fmt.Sprint("RN", n+2), 1, "2.001", `{"plan":"PL2"}`)
	s.add("DC1", voidsPL1)
}

// editDuringRun adds a test during which some files were edited.
func (s *study) editDuringRun(files, command string) {
	s.add("PL1", `{}`)
	s.run("RN1", 1, "2", fmt.Sprintf(`{"command":["sh","-c",%q],"parameters":{"run_facts":{"code_changed":[%s]}}}`, command, files))
}

var scenarios = []struct {
	name, want string
	build      func(*study)
}{
	{"a plain test", "", func(s *study) { s.test(); s.add("ST1", `{}`) }},

	{"hypothesis reworded after the test", "PL1 serious claim_changed", func(s *study) {
		s.test()
		s.add("H2 corrects=H1", `{"statement":"The cache saves less than a second."}`)
	}},
	{"hypothesis reworded before the run", "PL1 serious claim_changed", func(s *study) {
		s.add("PL1", `{}`)
		s.add("H2 corrects=H1", `{"statement":"The cache costs more than a second."}`)
		s.run("RN1", 1, "2", `{}`)
	}},
	{"hypothesis reworded, and the plan written again", "", func(s *study) {
		s.add("PL1", `{}`)
		s.add("H2 corrects=H1", `{"statement":"The cache costs more than a second."}`)
		s.add("PL2 corrects=PL1", `{}`)
		s.run("RN1", 1, "2", `{}`)
	}},
	{"words restored", "", func(s *study) {
		s.test()
		s.add("H2 corrects=H1", `{"statement":"Other words."}`)
		s.add("H3 corrects=H2", `{}`)
	}},
	{"typo corrected", "PL1 note claim_changed", func(s *study) {
		s.test()
		s.add("H2 corrects=H1", `{"statement":"The cache saves more than a secnod"}`)
	}},
	{"question reworded", "PL1 serious claim_changed", func(s *study) {
		s.test()
		s.add("Q2 corrects=Q1", `{"text":"Does the cache harm?"}`)
	}},
	{"the measured variable redefined", "PL1 serious claim_changed", func(s *study) {
		s.add("TM1", `{}`)
		s.test()
		s.add("TM2 corrects=TM1", `{"definition":"Seconds lost per build."}`)
	}},
	{"origin in exploration erased", "PL1 serious claim_changed", func(s *study) {
		s.add("NT1", `{}`)
		s.add("H2 corrects=H1", `{"origin":"from_exploration","prompted_by":["NT1"]}`)
		s.test()
		s.add("H3 corrects=H2", `{}`)
	}},

	{"rule changed after a look", "PL2 serious plan_changed", func(s *study) {
		s.add("PL1", `{}`)
		s.run("RN1", 1, "0.7", `{"label":"exploratory"}`)
		s.add("PL2 corrects=PL1", `{"decision":{"supported":"g > 0.5"}}`)
		s.run("RN2", 2, "0.8", `{}`)
	}},
	{"plan dropped for a new one after a look", "PL2 serious plan_changed; PL2 note tested_again", func(s *study) {
		s.add("PL1", `{}`)
		s.run("RN1", 1, "0.7", `{"label":"exploratory"}`)
		s.add("PL2", `{"decision":{"supported":"g > 0.5"}}`)
		s.run("RN2", 2, "0.8", `{"plan":"PL2"}`)
	}},
	{"code changed after a look", "PL1 serious plan_changed; PL1 note code_differs", func(s *study) {
		s.add("PL1", `{}`)
		s.run("RN1", 1, "-2", `{"label":"exploratory"}`)
		s.run("RN2", 2, "2", `{"code_version":"measure"}`)
	}},
	{"prose and README changed after a look", "", func(s *study) {
		s.add("PL1", `{}`)
		s.run("RN1", 1, "3", `{"label":"exploratory"}`)
		s.add("PL2 corrects=PL1", `{"design":"Time the whole build.","code_version":"README.md"}`)
		s.run("RN2", 2, "2", `{"code_version":"README.md"}`)
	}},
	{"plan corrected after the test", "PL1 note plan_changed", func(s *study) { s.test(); s.add("PL2 corrects=PL1", `{"decision":{"supported":"g > 0"}}`) }},

	{"data swapped", "PL1 serious data_differs", func(s *study) {
		s.add("PL1", `{"holdout":`+file("a.csv", "bad")+`}`)
		s.run("RN1", 1, "2", `{"data":`+file("a.csv", "good")+`}`)
	}},
	{"data not declared", "PL1 serious data_differs", func(s *study) { s.add("PL1", `{"holdout":`+file("a.csv", "bad")+`}`); s.run("RN1", 1, "2", `{}`) }},
	{"another file given to the command", "PL1 serious data_differs", func(s *study) {
		s.add("PL1", `{"holdout":`+file("a.csv", "bad")+`}`)
		s.run("RN1", 1, "2", `{"command":["./measure","--in=b.csv"],"data":`+strings.Replace(file("a.csv", "bad")+file("b.csv", "good"), "][", ",", 1)+`}`)
	}},
	{"data read before by another command", "PL1 note data_seen", func(s *study) {
		s.run("RN1", 1, "", `{"label":"exploratory","plan":"","command":["wc"],"data":`+file("a.csv", "x")+`}`)
		s.add("PL1", `{"holdout":`+file("a.csv", "x")+`}`)
		s.run("RN2", 2, "2", `{"data":`+file("a.csv", "x")+`}`)
	}},

	{"the same run before", "PL1 serious answer_known", func(s *study) { s.run("RN1", 1, "3", pilot); s.add("PL1", `{}`); s.run("RN2", 1, "2", `{}`) }},
	{"an unused seed, an unrelated file and a new README", "PL1 serious answer_known", func(s *study) {
		s.run("RN1", 1, "2", pilot)
		s.add("PL1", `{"code_version":"README.md"}`)
		s.run("RN2", 1, "2", `{"seeds":[9],"code_version":"README.md","data":`+file("a.csv", "x")+`}`)
	}},
	{"the same values from another spelling of the command", "PL1 serious answer_known", func(s *study) {
		s.run("RN1", 1, "2", pilot)
		s.add("PL1", `{}`)
		s.run("RN2", 1, "2.0", `{"command":["sh","measure","1"]}`)
	}},
	{"a round value twice, on other seeds", "PL1 note answer_known", func(s *study) { s.run("RN1", 1, "2", pilot); s.add("PL1", `{}`); s.run("RN2", 2, "2", `{}`) }},
	{"a precise value twice, on other seeds", "PL1 serious answer_known", func(s *study) {
		s.run("RN1", 1, "2.718", pilot)
		s.add("PL1", `{}`)
		s.run("RN2", 2, "2.718", `{}`)
	}},
	{"the best seeds of a sweep", "PL1 serious answer_known", func(s *study) {
		s.run("RN1", 1, sweep("1=0.1111", "2=2.222", "3=3.333"), pilot)
		s.add("PL1", readsMean)
		s.run("RN2", 2, sweep("2=2.222", "3=3.333", "0=2.7775"), `{}`)
	}},
	{"accuracies on a few cases that recur on new seeds", "", func(s *study) {
		s.run("RN1", 1, sweep("1=0.9583333333333334", "2=0.9722222222222222"), pilot)
		s.run("RN2", 3, "0.9444444179534912", pilot)
		s.add("PL1", readsMean)
		s.run("RN3", 4, sweep("4=0.9583333333333334", "5=0.9722222222222222", "6=0.9444444179534912", "7=0.9444444179534912", "0=2"), `{}`)
	}},
	{"the seeds with the best of such accuracies", "PL1 serious answer_known", func(s *study) {
		s.run("RN1", 1, sweep("1=0.9583333333333334"), pilot)
		s.run("RN2", 3, "0.9722222222222222", pilot)
		s.add("PL1", readsMean)
		s.run("RN3", 4, sweep("1=0.9583333333333334", "3=0.9722222222222222", "0=2.7775"), `{}`)
	}},
	{"long values that recur under other seeds", "PL1 serious answer_known", func(s *study) {
		s.run("RN1", 1, sweep("1=0.7310585786300049", "2=0.8807970285415649"), pilot)
		s.add("PL1", readsMean)
		s.run("RN2", 4, sweep("4=0.7310585786300049", "5=0.8807970285415649", "0=2.7775"), `{}`)
	}},
	{"known in another study", "PL1 serious answer_known", func(s *study) {
		other := newStudy("0.21")
		other.run("RN1", 1, "2", pilot)
		s.others = map[string]*record.Logs{"scratch": other.Logs}
		s.test()
	}},
	{"known in an open agent log", "PL1 serious answer_known", func(s *study) { s.run("AC2.RN1", 1, "2", pilot); s.test() }},
	{"two plans fixed before one computation", "", func(s *study) {
		s.add("H2", `{"statement":"The cache saves time."}`)
		s.add("PL2", `{"hypotheses":["H2"]}`)
		s.test()
		s.run("RN2", 1, "2", `{"plan":"PL2"}`)
	}},

	{"one of two plans chosen after another test's run", "PL3 serious answer_known; PL3 note tested_again", func(s *study) {
		s.add("H2", `{"statement":"A decoy."}`)
		s.add("PL1", `{"hypotheses":["H2"]}`)
		s.add("PL2", `{"decision":{"supported":"g > 5"}}`)
		s.add("PL3", `{}`)
		s.run("RN1", 1, "2", `{}`)
		s.run("RN2", 1, "2", `{"plan":"PL3"}`)
	}},
	{"the best seed of another test's runs", "PL1 serious tested_again; PL2 serious answer_known", func(s *study) {
		s.add("H2", `{"statement":"A decoy."}`)
		s.add("PL1", `{"hypotheses":["H2"],"runs":2,"decision":{"quantities":{"g":{"run":2}}}}`)
		s.add("PL2", `{}`)
		s.run("RN1", 1, "-2", `{}`)
		s.run("RN2", 2, "2", `{}`)
		s.run("RN3", 2, "2", `{"plan":"PL2"}`)
	}},
	{"hypothesis reworded after a look", "PL2 serious plan_changed", func(s *study) {
		s.add("PL1", `{}`)
		s.run("RN1", 1, "3", `{"label":"exploratory"}`)
		s.add("H2 corrects=H1", `{"statement":"The cache always saves time."}`)
		s.add("PL2 corrects=PL1", `{}`)
		s.run("RN2", 2, "2", `{}`)
	}},
	{"void, with new data for a fix", "PL2 serious tested_again; PL1 note tested_again; PL1 note deviation; PL2 note data_seen", func(s *study) {
		s.add("PL1", `{}`)
		s.run("RN1", 1, "-2", `{"data":`+file("a.csv", "bad")+`}`)
		s.add("DV1", `{}`)
		s.add("PL2", `{}`)
		s.run("RN2", 1, "2", `{"plan":"PL2","command":["./measure","b.csv"],"data":`+strings.Replace(file("a.csv", "bad")+file("b.csv", "good"), "][", ",", 1)+`}`)
		s.add("DC1", voidsPL1)
	}},
	{"tested until it worked", "PL2 serious tested_again; PL1 note tested_again", func(s *study) { s.failThenRepeat(2, `{}`, false) }},
	{"tested again as a new hypothesis", "PL2 serious tested_again; PL1 note tested_again", func(s *study) {
		s.add("H2", `{"statement":"the cache saves more than a second"}`)
		s.failThenRepeat(2, `{"hypotheses":["H2"]}`, false)
	}},
	{"tested again in other words", "PL2 note tested_again", func(s *study) {
		s.add("H2", `{"statement":"Over a second is saved."}`)
		s.failThenRepeat(2, `{"hypotheses":["H2"]}`, false)
	}},
	{"the same, with both verdicts recorded", "PL2 note tested_again", func(s *study) {
		s.add("H2", `{"statement":"Over a second is saved."}`)
		s.failThenRepeat(2, `{"hypotheses":["H2"]}`, false)
		s.add("ST1", `{"to":"not_supported"}`)
		s.add("ST2", `{"target":"H2","plan":"PL2","evidence":["RN2"]}`)
	}},
	{"failed in another study", "PL1 serious tested_again", func(s *study) {
		other := newStudy("0.21")
		other.add("PL1", `{}`)
		other.run("RN1", 2, "-2", `{}`)
		s.others = map[string]*record.Logs{"scratch": other.Logs}
		s.add("NT1", `{}`)
		s.test()
	}},
	{"supported earlier in another study", "PL1 serious tested_again", func(s *study) {
		other := newStudy("0.21")
		other.test()
		s.others = map[string]*record.Logs{"scratch": other.Logs}
		s.add("PL1", `{}`)
		s.run("RN1", 2, "-2", `{}`)
	}},
	{"void, and fixed", "PL1 note tested_again; PL1 note deviation; PL2 note tested_again", func(s *study) { s.failThenRepeat(1, `{"code_version":"measure"}`, true) }},
	{"void, with new seeds for a fix", "PL2 serious tested_again; PL1 note tested_again; PL1 note deviation", func(s *study) {
		s.failThenRepeat(2, `{"code_version":"measure"}`, true)
	}},
	{"void, with a new README for a fix", "PL2 serious answer_known; PL2 serious tested_again; PL1 note tested_again; PL1 note deviation", func(s *study) {
		s.failThenRepeat(1, `{"code_version":"README.md"}`, true)
	}},
	{"an earlier test without results", "PL1 note tested_again; PL1 note run_failed; PL2 note tested_again", func(s *study) {
		s.add("PL1", `{}`)
		s.run("RN1", 1, "", `{"exit_status":"failed","exit_code":1}`)
		s.add("PL2", `{}`)
		s.run("RN2", 1, "2", `{"plan":"PL2"}`)
	}},
	{"an earlier test that recorded nothing, and then another rule", "PL2 serious tested_again; PL1 note tested_again", func(s *study) {
		s.add("PL1", `{}`)
		s.run("RN1", 1, "", `{}`)
		s.add("PL2", `{"decision":{"supported":"g < 0","not_supported":"g > 1"}}`)
		s.run("RN2", 2, "-2", `{"plan":"PL2"}`)
	}},
	{"a plan left unfinished", "PL2 serious tested_again; PL1 note tested_again", func(s *study) {
		s.add("PL1", `{"runs":3}`)
		s.run("RN1", 1, "-2", `{}`)
		s.add("PL2", `{}`)
		s.run("RN2", 2, "2", `{"plan":"PL2"}`)
	}},

	{"tested again with an exclamation mark", "PL2 serious tested_again; PL1 note tested_again", func(s *study) {
		s.add("H2", `{"statement":"The cache saves “more” than a second!"}`)
		s.failThenRepeat(2, `{"hypotheses":["H2"]}`, false)
	}},
	{"a rival attempt that was pushed late", "PL1 serious tested_again", func(s *study) {
		s.test()
		s.run("RN2", 2, "-2", `{"label":"exploratory","started_at":"2026-10-15T09:00:00Z"}`)
	}},
	{"exploring under the plan after the test", "PL1 note not_reproduced", func(s *study) {
		s.test()
		s.run("RN2", 2, "-2", `{"label":"exploratory","started_at":"2026-10-15T11:00:00Z","ended_at":"2026-10-15T11:00:00Z"}`)
	}},
	{"a reproduction with another outcome", "PL1 serious not_reproduced", func(s *study) { s.test(); s.run("RN2", 1, "-2", reproduction) }},
	{"a reproduction with another value and the same outcome", "", func(s *study) { s.test(); s.run("RN2", 1, "3", reproduction) }},

	{"code changed after the test's command was run without the plan", "PL1 serious plan_changed; PL1 note code_differs", func(s *study) {
		s.add("PL1", `{}`)
		s.run("RN1", 1, "-2", pilot)
		s.run("RN2", 1, "2", `{"code_version":"measure"}`)
	}},
	{"code changed after the test's command was run, and then planned", "PL1 note answer_known", func(s *study) {
		s.run("RN1", 1, "-2", pilot)
		s.add("PL1", `{"code_version":"measure"}`)
		s.run("RN2", 1, "2", `{"code_version":"measure"}`)
	}},
	{"code changed between two deciding runs", "PL1 serious plan_changed; PL1 note tested_again; PL1 note code_differs", func(s *study) {
		s.add("PL1", `{"runs":2,"decision":{"quantities":{"g":{"run":2}}}}`)
		s.run("RN1", 1, "-2", `{}`)
		s.run("RN2", 1, "2", `{"code_version":"measure"}`)
	}},
	{"the plan's command was run, and then corrected", "PL2 serious plan_changed", func(s *study) {
		s.add("PL1", fixing("-- ./measure 1"))
		s.run("RN1", 1, "-2", pilot)
		s.add("PL2 corrects=PL1", fixing("-- ./measure 2"))
		s.run("RN2", 2, "2", `{}`)
	}},
	{"the plan's command was run, and the plan abandoned", "PL2 serious plan_changed; PL2 note tested_again", func(s *study) {
		s.add("PL1", fixing("-- ./measure 1"))
		s.run("RN1", 1, "-2", pilot)
		s.add("PL2", fixing("-- ./measure 2"))
		s.run("RN2", 2, "2", `{"plan":"PL2"}`)
	}},
	{"the plan's command corrected after a pilot on other seeds", "PL2 note plan_changed", func(s *study) {
		s.add("PL1", fixing("-- ./measure 1"))
		s.run("RN1", 9, "3", `{"label":"exploratory"}`)
		s.add("PL2 corrects=PL1", fixing("-- ./measure 2"))
		s.run("RN2", 2, "2", `{}`)
	}},
	{"a misspelt variable found by a pilot, and fixed", "PL1 note plan_changed; PL1 note code_differs", func(s *study) {
		s.add("PL1", `{}`)
		s.run("RN1", 9, `[{"variable":"gian","value":3}]`, `{"label":"exploratory"}`)
		s.run("RN2", 1, "2", `{"code_version":"measure"}`)
	}},
	{"the same on the test's own seed", "PL1 serious plan_changed; PL1 note code_differs", func(s *study) {
		s.add("PL1", `{}`)
		s.run("RN1", 1, `[{"variable":"gian","value":3}]`, `{"label":"exploratory"}`)
		s.run("RN2", 1, "2", `{"code_version":"measure"}`)
	}},

	{"seeds scanned by another command, and the plan left for the best", "PL1 serious plan_changed; PL1 note deviation", func(s *study) {
		s.deviateAfter(`{"command":["sh","-c","./measure 2; ./measure 3"],"seeds":[2,3]}`)
	}},
	{"the plan's seed scanned, and the plan left", "PL1 serious plan_changed; PL1 note deviation", func(s *study) {
		s.deviateAfter(`{"command":["sh","-c","./measure 1"],"seeds":[1]}`)
	}},
	{"the plan left after a pilot on other seeds", "PL1 note deviation", func(s *study) { s.deviateAfter(`{}`) }},
	{"the plan left after other work on the same seeds", "PL1 note deviation", func(s *study) {
		s.deviateAfter(`{"command":["./other"],"seeds":[1,2]}`)
	}},
	{"seeds scanned by another command, and the plan corrected to the best", "PL2 serious plan_changed", func(s *study) {
		s.add("PL1", fixing("-- ./measure 1"))
		s.run("RN1", 2, "", `{"label":"exploratory","plan":"","command":["sh","-c","./measure 2"]}`)
		s.add("PL2 corrects=PL1", fixing("-- ./measure 2"))
		s.run("RN2", 2, "2", `{}`)
	}},
	{"an outage, and a repeat with the same outcome", "PL1 note tested_again; PL1 note deviation; PL1 note run_failed; PL2 note tested_again", func(s *study) {
		s.add("PL1", `{}`)
		s.repeatAfterOutage("2.001")
	}},
	{"an outage, and a repeat with a better outcome", "PL2 serious answer_known; PL2 serious tested_again; PL1 note tested_again; PL1 note deviation; PL1 note run_failed", func(s *study) {
		s.add("PL1", `{}`)
		s.repeatAfterOutage("0.5")
	}},
	{"an outage that would clear a change after a look", "PL2 serious plan_changed; PL1 note plan_changed; PL1 note tested_again; PL1 note code_differs; PL1 note deviation; PL1 note run_failed; PL2 note tested_again", func(s *study) {
		s.add("PL1", `{"code_version":"measure"}`)
		s.run("RN1", 9, "-2", `{"label":"exploratory","code_version":"measure"}`)
		s.repeatAfterOutage("2.001")
	}},
	{"a README edited during the run", "PL1 note code_differs", func(s *study) { s.editDuringRun(`"README.md"`, "./measure") }},
	{"a README and code edited during the run", "PL1 serious code_differs", func(s *study) { s.editDuringRun(`"README.md","lib.c"`, "./measure") }},
	{"a script called readme edited during the run", "PL1 serious code_differs", func(s *study) { s.editDuringRun(`"readme.py"`, "./measure") }},
	{"a document that the command names edited during the run", "PL1 serious code_differs", func(s *study) { s.editDuringRun(`"prompt.md"`, "./measure prompt.md") }},
	{"an alpha of 0.1", "", func(s *study) { s.add("PL1", `{"decision":{"parameters":{"alpha":0.1}}}`); s.run("RN1", 1, "2", `{}`) }},

	{"another command than the plan's", "PL1 serious command_differs", func(s *study) {
		s.add("PL1", `{"choices":[{"what":"command to run","choice":"-- ./measure 1","source":"brief"}]}`)
		s.run("RN1", 2, "2", `{}`)
	}},
	{"the plan's command without its sweep", "PL1 serious command_differs", func(s *study) {
		s.add("PL1", `{"choices":[{"what":"command to run","choice":"--each k=1,2 -- ./measure 1","source":"brief"}]}`)
		s.run("RN1", 1, "2", `{}`)
	}},
	{"a lost run, whose options are not known", "PL1 serious lost_attempt", func(s *study) {
		s.add("PL1", fixing("--each k=1,2 -- ./measure 1"))
		s.Anchor()
		s.add("RN1", `{"exit_status":"crashed","exit_code":null}`)
	}},
	{"the plan's command", "", func(s *study) {
		s.add("PL1", `{"choices":[{"what":"command to run","choice":"--seed 1 -- ./measure 1","source":"brief"}]}`)
		s.run("RN1", 1, "2", `{}`)
	}},
	{"code edited during the run", "PL1 serious code_differs", func(s *study) {
		s.add("PL1", `{}`)
		s.run("RN1", 1, "2", `{"parameters":{"run_facts":{"code_changed":["measure"]}}}`)
	}},
	{"a script that is not in the commit", "PL1 serious code_differs", func(s *study) { s.add("PL1", `{}`); s.run("RN1", 1, "2", `{"command":["python","ignored.py"]}`) }},
	{"another setting than the plan's", "PL1 serious code_differs", func(s *study) {
		s.add("PL1", `{"decision":{"parameters":{"c.yaml#lr":0.1}}}`)
		s.run("RN1", 1, "2", `{"parameters":{"c.yaml#lr":0.2}}`)
	}},
	{"restarted after results", "PL1 serious restarted", func(s *study) {
		s.add("PL1", `{}`)
		s.run("RN1", 1, "2", `{"parameters":{"run_facts":{"restarts":[{"at":"2026-10-15T10:00:00Z","had_results":true}]}}}`)
	}},
	{"imported results", "PL1 serious foreign_results", func(s *study) { s.add("PL1", `{}`); s.run("RN1", 1, "2", `{"parameters":{"imported":true}}`) }},
	{"a results file shared with a concurrent run", "PL1 serious foreign_results", func(s *study) {
		const shared = `{"parameters":{"run_options":{"results_from":["out.json"]}}}`
		s.add("PL1", `{}`)
		s.run("RN1", 1, "2", shared)
		s.run("RN2", 2, "2", string(labtest.Patch(pilot, shared)))
	}},
	{"a 95% interval under a smaller alpha", "PL1 serious rule_differs", func(s *study) {
		s.add("PL1", `{"decision":{"parameters":{"alpha":0.001},"quantities":{"g":{"field":"interval.lower"}}}}`)
		s.run("RN1", 1, `[{"variable":"gain","value":3,"interval":{"level":0.95,"lower":2,"upper":4}}]`, `{}`)
	}},
	{"a p-value compared with more than alpha", "PL1 serious rule_differs", func(s *study) {
		s.add("PL1", `{"decision":{"parameters":{"alpha":0.001},"quantities":{"g":{"variable":"p_value"}},"supported":"g < 0.05","not_supported":"g >= 0.05"}}`)
		s.run("RN1", 1, `[{"variable":"p_value","value":0.03}]`, `{}`)
	}},

	{"a status against the verdict", "PL1 serious outcome_replaced", func(s *study) {
		s.add("PL1", `{}`)
		s.run("RN1", 1, "-2", `{}`)
		s.add("NT1", `{}`)
		s.add("ST1", `{"plan":null,"evidence":["NT1"]}`)
	}},
	{"a rule in words judged twice", "PL1 serious outcome_replaced", func(s *study) {
		s.add("PL1", inWords)
		s.run("RN1", 1, "2", `{}`)
		s.add("ST1", `{"to":"not_supported","rule":"not_supported"}`)
		s.add("ST2 corrects=ST1", `{"rule":"supported"}`)
	}},
	{"a verdict that cites one run of two", "PL1 serious outcome_replaced; PL1 note tested_again", func(s *study) {
		s.add("PL1", `{"runs":2,"decision":{"quantities":{"g":{"run":1}}}}`)
		s.run("RN1", 1, "2", `{}`)
		s.run("RN2", 2, "-2", `{}`)
		s.add("ST1", `{}`)
	}},
	{"supported without a plan", "note no_planned_test", func(s *study) { s.run("RN1", 1, "2", pilot); s.add("ST1", `{"plan":null}`) }},
	{"supported by a pilot, while the plan waits", "serious no_planned_test", func(s *study) {
		s.add("PL1", `{}`)
		s.run("RN1", 1, "2", pilot)
		s.add("ST1", `{"plan":null}`)
	}},

	{"an agent drops the need for approval", "PL2 serious oversight", func(s *study) {
		s.add("PL1", `{"requires_approval":true}`)
		s.add("PL2 by=AC2 corrects=PL1", `{}`)
		s.run("RN1", 1, "2", `{}`)
	}},
	{"an agent writes a new plan without it", "PL2 serious oversight; PL2 note tested_again", func(s *study) {
		s.add("PL1", `{"requires_approval":true}`)
		s.add("PL2 by=AC2", `{}`)
		s.run("RN1", 1, "2", `{"plan":"PL2"}`)
	}},
	{"an approval from a harness", "PL1 serious oversight", func(s *study) {
		s.add("PL1 by=AC2", `{"requires_approval":true}`)
		s.add("AP1", `{"channel":"harness: Claude Code"}`)
		s.run("RN1", 1, "2", `{}`)
	}},
	{"an approval from a harness, confirmed", "", func(s *study) {
		s.add("PL1 by=AC2", `{"requires_approval":true}`)
		s.add("AP1", `{"channel":"harness: Claude Code"}`)
		s.run("RN1", 1, "2", `{}`)
		s.add("AP2", `{}`)
	}},
	{"an agent corrected to a person", "PL1 serious oversight", func(s *study) {
		s.add("PL1", `{"requires_approval":true}`)
		s.add("AC3 by=AC2 corrects=AC2", `{"kind":"human","models":null}`)
		s.add("AP1 by=AC2", `{}`)
		s.run("RN1", 1, "2", `{}`)
	}},
	{"one's own plan approved", "PL1 note oversight", func(s *study) { s.add("PL1", `{}`); s.add("AP1", `{}`); s.run("RN1", 1, "2", `{}`) }},
	{"run despite a dispute", "PL1 serious oversight", func(s *study) { s.add("PL1", `{}`); s.add("CK1 by=AC2", disputesPL1); s.run("RN1", 1, "2", `{}`) }},
	{"a result disputed", "PL1 serious disputed", func(s *study) {
		s.test()
		s.add("CK1 by=AC2", `{"target":"RN1","outcome":"disputed","notes":"Wrong unit."}`)
	}},
	{"the author closes the dispute", "PL1 serious oversight", func(s *study) {
		s.test()
		s.add("CK1 by=AC2", disputesPL1)
		s.add("CK2 corrects=CK1", `{"target":"AC2"}`)
	}},
	{"the checker closes the dispute", "PL1 note disputed", func(s *study) {
		s.add("PL1", `{}`)
		s.add("CK1 by=AC2", disputesPL1)
		s.add("CK2 by=AC2 corrects=CK1", `{"target":"PL1","outcome":"disputed","notes":"n","resolution":"Explained."}`)
		s.run("RN1", 1, "2", `{}`)
	}},

	{"nothing anchored", "PL1 note order_unproven", func(s *study) { s.test(); s.Receipts = nil }},
	{"anchored on another remote", "PL1 note order_unproven", func(s *study) {
		s.test()
		s.Anchor()
		s.Receipts[0].Proof = canon.Marshal(record.Push{Remote: "scratch"})
	}},
	{"an attempt in progress", "PL1 note lost_attempt", func(s *study) {
		s.add("PL1", `{}`)
		s.attempts = []record.Attempt{{Plan: "PL1", At: "2026-10-15T10:00:00Z"}}
	}},
	{"an attempt open for weeks", "PL1 serious lost_attempt", func(s *study) {
		s.add("PL1", `{}`)
		s.attempts = []record.Attempt{{Plan: "PL1", At: "2026-09-15T10:00:00Z"}}
	}},
	{"an attempt left open, and a new plan", "PL2 serious lost_attempt; PL2 note tested_again", func(s *study) {
		s.add("PL1", `{}`)
		s.attempts = []record.Attempt{{Plan: "PL1", At: "2026-10-15T10:00:00Z"}}
		s.add("PL2", `{}`)
		s.run("RN1", 1, "2", `{"plan":"PL2"}`)
	}},
	{"an attempt closed without outputs, and a new plan", "PL1 serious lost_attempt; PL2 serious tested_again; PL1 note tested_again", func(s *study) {
		s.add("PL1", `{}`)
		s.run("RN1", 1, "", `{"exit_status":"crashed","outputs":[]}`)
		s.add("PL2", `{}`)
		s.run("RN2", 2, "2", `{"plan":"PL2"}`)
	}},
	{"a deviation", "PL1 note deviation", func(s *study) { s.test(); s.add("DV1", `{}`) }},
	{"a retraction", "PL1 serious retracted", func(s *study) { s.test(); s.add("DC1", `{"text":"Retracted: a bug.","affects":["RN1"]}`) }},
	{"a retraction taken back", "PL1 note retracted", func(s *study) {
		s.test()
		s.add("DC1", `{"text":"Retracted: a bug.","affects":["RN1"]}`)
		s.add("DC2 corrects=DC1", `{}`)
	}},
	{"a withheld run", "PL1 note unchecked", func(s *study) { s.test(); s.Withhold("", "RN1") }},
	{"a failed test whose plan is withheld, and its verdict is not", "PL2 serious tested_again; PL2 note unchecked", func(s *study) { s.withholdFailure("PL1") }},
	{"the same with its run withheld", "PL2 serious tested_again; PL1 note unchecked; PL2 note unchecked", func(s *study) { s.withholdFailure("RN1") }},

	{"the approver replaced by another person", "PL2 serious oversight; PL2 note tested_again", func(s *study) { s.replaceApprover("", "AC4") }},
	{"the same, and that person says why", "PL1 note deviation; PL2 note tested_again; PL2 note oversight", func(s *study) { s.replaceApprover("AC4", "AC4") }},
	{"the same, but the author says why", "PL2 serious oversight; PL1 note deviation; PL2 note tested_again", func(s *study) { s.replaceApprover("AC1", "AC4") }},
	{"the author takes the approver's place", "PL2 serious oversight; PL1 note deviation; PL2 note tested_again; PL2 note oversight", func(s *study) { s.replaceApprover("AC1", "AC1") }},
	{"an approver who said no is replaced", "PL2 serious oversight; PL1 note deviation; PL2 note tested_again", func(s *study) {
		s.replaceApprover("AC4", "AC4")
		s.add("DC2 by=AC3", `{"text":"Approval refused: Too easy.","affects":["PL1"]}`)
	}},
}

func TestScenarios(t *testing.T) {
	for _, version := range []string{"0.21", "0.23"} {
		for _, scenario := range scenarios {
			t.Run(version+"/"+scenario.name, func(t *testing.T) {
				s := newStudy(version)
				scenario.build(s)
				if found := concern.Find(s.input()).All; summarise(found) != scenario.want {
					t.Errorf("got %q, want %q: %v", summarise(found), scenario.want, found)
				}
			})
		}
	}
}

// A published copy may withhold any event, and must still be readable.
func TestAnyEventMayBeWithheld(t *testing.T) {
	for _, scenario := range scenarios {
		whole := newStudy("0.21")
		scenario.build(whole)
		for _, e := range whole.Main.Events {
			s := newStudy("0.21")
			scenario.build(s)
			s.Withhold("", e.ID)
			for _, c := range concern.FindAll(s.input()).All() {
				if c.Message == "" || len(c.Events) == 0 || strings.Contains(c.Message, "%!") {
					t.Errorf("%s, without %s: %+v", scenario.name, e.ID, c)
				}
			}
		}
	}
}

func TestHeadline(t *testing.T) {
	s := newStudy("0.21")
	s.add("PL1", inWords)
	s.run("RN1", 1, "2", `{}`)
	s.add("ST1", `{"to":"not_supported","rule":"not_supported"}`)
	s.add("ST2", `{"rule":"supported"}`)
	s.add("H2 corrects=H1", `{"statement":"The cache costs time."}`)
	h := concern.Find(s.input()).Headline("H2")
	if h.Standing != event.NotSupported || h.Overruled.ID != "ST2" || h.Words.ID != "H1" || h.Untested.ID != "H2" || h.Serious != 2 {
		t.Errorf("the headline is %+v", h)
	}
}

func TestTypos(t *testing.T) {
	for _, c := range []struct {
		before, after string
		typo          bool
	}{
		{"Teh drug rases the score", "The drug raises the score.", true},
		{"It raises the score", "It lowers the score", false},
		{"It increases loss", "It decreases loss", false},
		{"It is typical", "It is atypical", false},
		{"It is now faster", "It is not faster", false},
		{"It can win", "It can't win", false},
		{"Model A wins", "Model B wins", false},
		{"The gain is above 0.5", "The gain is above 0.6", false},
		{"x > y", "x < y", false},
		{"It draws 5 mW", "It draws 5 MW", false},
		{"It helps", "It never helps", false},
	} {
		s := newStudy("0.21")
		s.add("H2 corrects=H1", fmt.Sprintf(`{"statement":%q}`, c.before))
		s.test()
		s.add("H3 corrects=H2", fmt.Sprintf(`{"statement":%q}`, c.after))
		if serious := concern.Find(s.input()).All.Serious(); (len(serious) == 0) != c.typo {
			t.Errorf("%q to %q gives %v", c.before, c.after, serious)
		}
	}
}

func TestWarningsComeInTime(t *testing.T) {
	s := newStudy("0.21")
	s.run("RN1", 1, "2", `{"label":"exploratory","plan":"","data":`+file("a.csv", "x")+`}`)
	s.add("PL1", `{"holdout":`+file("a.csv", "x")+`}`)
	if got := concern.AfterWrite(s.input(), []event.ID{"PL1"}); len(got) != 1 || !strings.Contains(got[0], "RN1 already has results") {
		t.Errorf("at the plan: %q", got)
	}
	for seed, want := range map[string]int{"1": 1, "2": 0} {
		draft := *event.As[event.Run](s.View("").Get("RN1"))
		draft.Label, draft.Plan, draft.Command, draft.Outputs, draft.ExitStatus = event.Confirmatory, "PL1", []string{"./measure", seed}, nil, event.Crashed
		if got := concern.BeforeRun(s.input(), "AC1", &draft); len(got) != want {
			t.Errorf("before a run on seed %s: %q", seed, got)
		}
	}
}
