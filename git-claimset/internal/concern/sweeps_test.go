package concern_test

import (
	"fmt"
	"slices"
	"testing"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/concern"
	"claimset/git-claimset/labtest"
	"claimset/git-claimset/record"
)

// sweepOver adds a run of ./measure {seed}, with a gain for each seed as sweep takes them.
func (s *study) sweepOver(id, seeds, patch string, values ...string) {
	body := fmt.Sprintf(`{"command":["./measure","{seed}"],"seeds":[%s],"parameters":{"run_options":{"each":["seed=%[1]s"]}}}`, seeds)
	s.run(id, 0, sweep(values...), string(labtest.Patch(labtest.Patch("{}", body), patch)))
}

// pickAfterPilot tests two of a pilot's three seeds, after a change of the code.
func (s *study) pickAfterPilot(values ...string) {
	s.sweepOver("RN1", "0,1,2", pilot, "0=2", "1=3", "2=-4")
	s.add("PL1", string(labtest.Patch(readsMean, `{"code_version":"measure"}`)))
	s.sweepOver("RN2", "0,1", `{"code_version":"measure"}`, values...)
}

// pickByOtherCommand tests three of the four seeds that a pilot ran in other words.
func (s *study) pickByOtherCommand(last string) {
	s.sweepOver("RN1", "0,1,2,3", string(labtest.Patch(pilot, `{"command":["sh","measure","{seed}"]}`)), "0=2", "1=3", "2=4", "3=-9")
	s.add("PL1", readsMean)
	s.sweepOver("RN2", "0,1,2", `{}`, "0=2", "1=3", last)
}

// padPilot explores the data set a, and tests three by a rule that reads only one.
func (s *study) padPilot(read string) {
	const over = `{"command":["./measure","{seed}","{set}"],"parameters":{"run_options":{"each":["seed=1,2","set=%s"]}}}`
	s.run("RN1", 1, "", string(labtest.Patch(pilot, fmt.Sprintf(over, "a"))))
	s.add("PL1", fmt.Sprintf(`{"decision":{"quantities":{"g":{"conditions":{"set":%q}}}}}`, read))
	s.run("RN2", 1, fmt.Sprintf(`[{"variable":"gain","value":2,"conditions":{"set":%q}}]`, read), fmt.Sprintf(over, "a,b,c"))
}

// completeSweep repeats a sweep that failed before it gave the deciding value.
func (s *study) completeSweep(finished string) {
	s.add("PL1", readsMean)
	s.sweepOver("RN1", "0,1", `{"exit_status":"failed","exit_code":1}`, "1=3")
	s.add("DV1", `{}`)
	s.add("PL2", readsMean)
	s.sweepOver("RN2", "0,1", `{"plan":"PL2"}`, "0=2", finished)
	s.add("DC1", voidsPL1)
}

// rewordRejected adds a rejected plan that fixes a command, and a test of other words.
func (s *study) rewordRejected(seed int) {
	s.add("PL1 by=AC2", fixing("-- ./measure 1"))
	s.add("DC1", `{"text":"Approval refused: The seed is picked.","affects":["PL1"]}`)
	s.add("H2", `{"statement":"The cache saves over a second."}`)
	s.add("PL2 by=AC2", `{"hypotheses":["H2"]}`)
	s.run("RN1", seed, "2", `{"plan":"PL2"}`)
}

// repeatWithArms repeats a failed comparison after a change of the code.
func (s *study) repeatWithArms(arms string) {
	const options = `{"plan":%q,"code_version":%q,"parameters":{"run_options":{"each":["arm=a,b"],"compare":["arm=%s"],"unit":"seed"}}}`
	s.add("PL1", `{}`)
	s.run("RN1", 1, "-2", fmt.Sprintf(options, "PL1", "", "a:b"))
	s.add("DV1", `{}`)
	s.add("PL2", `{"code_version":"measure"}`)
	s.run("RN2", 1, "2", fmt.Sprintf(options, "PL2", "measure", arms))
	s.add("DC1", voidsPL1)
}

// editAfterPilot commits a change to a file between a pilot under the plan and its test.
func (s *study) editAfterPilot(file string) {
	s.add("PL1", `{}`)
	s.run("RN1", 9, "-2", `{"label":"exploratory","command":["./measure","prompt.md","9"]}`)
	s.run("RN2", 1, "2", fmt.Sprintf(`{"code_version":%q,"command":["./measure","prompt.md","1"]}`, file))
}

// judgeAfterTestElsewhere calls H1 supported, without a plan, when another study has tested it.
func (s *study) judgeAfterTestElsewhere(gain string) {
	s.run("RN1", 7, "3", pilot)
	s.add("ST1", `{"plan":null}`)
	s.testLaterElsewhere(gain)
}

// testNewWordsFirst rewords a planned hypothesis, tests the new words, and then runs the first plan.
func (s *study) testNewWordsFirst(gain string) {
	s.add("PL1", `{}`)
	s.add("H2 corrects=H1", `{"statement":"The cache costs more than a second."}`)
	s.add("PL2", `{"hypotheses":["H2"]}`)
	s.run("RN1", 1, gain, `{"plan":"PL2"}`)
	s.run("RN2", 2, "2", `{}`)
}

// repeatAfterLook corrects a rule, perhaps after a look, and then repeats its test on another seed.
func (s *study) repeatAfterLook(look bool) {
	const lenient = `{"decision":{"supported":"g > -5","not_supported":"g < -5"}}`
	s.add("PL1", `{}`)
	if look {
		s.run("RN1", 9, "-2", `{"label":"exploratory"}`)
	}
	s.add("PL2 corrects=PL1", lenient)
	s.run("RN2", 1, "-3", `{"plan":"PL2"}`)
	s.add("DV1", `{"plan":"PL2"}`)
	s.add("PL3", lenient)
	s.run("RN3", 2, "-4", `{"plan":"PL3"}`)
	s.add("DC1", `{"void":{"plan":"PL2","repeated_by":"PL3","defects":["DV1"]}}`)
}

// withdraw takes H1 out of a plan, before or after a pilot under it, and tests H1 by an easier rule.
func (s *study) withdraw(correction string, pilotFirst bool) {
	s.add("H2", `{"statement":"The cache is small."}`)
	s.add("PL1", `{}`)
	if pilotFirst {
		s.run("RN1", 9, "-2", `{"label":"exploratory"}`)
	}
	s.add("PL2 corrects=PL1", correction)
	if !pilotFirst {
		s.run("RN1", 9, "-2", `{"label":"exploratory","plan":"PL2","plan_version":"PL2"}`)
	}
	s.add("PL3", `{"decision":{"supported":"g > -5","not_supported":"g < -5"}}`)
	s.run("RN2", 1, "-3", `{"plan":"PL3"}`)
}

// correctArms corrects a plan's comparison of a with b after a pilot under it, and runs the test.
func (s *study) correctArms(arms string) {
	comparing := func(arms string) string {
		return string(labtest.Patch(canon.Value(fixing("--each arm=a,b --compare arm="+arms+" --unit seed -- ./measure 1")),
			`{"decision":{"quantities":{"g":{"variable":"difference in gain"}}}}`))
	}
	const difference = `[{"variable":"difference in gain","value":%d}]`
	s.add("PL1", comparing("a:b"))
	s.run("RN1", 9, fmt.Sprintf(difference, -3), `{"label":"exploratory"}`)
	s.add("PL2 corrects=PL1", comparing(arms))
	s.run("RN2", 1, fmt.Sprintf(difference, 2), `{"plan":"PL2","parameters":{"run_options":{"each":["arm=a,b"],"compare":["arm=`+arms+`"],"unit":"seed"}}}`)
}

// correctCommand gives a plan of seeds 0 to 2 other seeds or arguments, after a pilot under it.
func (s *study) correctCommand(pilotSeeds, seeds string, arguments ...string) {
	fix := func(seeds string, arguments ...string) string {
		words := append([]string{"--each", "seed=" + seeds, "--", "./measure", "{seed}"}, arguments...)
		return string(labtest.Patch(readsMean, fixing(event.ShellWords(words...))))
	}
	s.add("PL1", fix("0,1,2"))
	s.sweepOver("RN1", pilotSeeds, `{"label":"exploratory"}`, "9=-4")
	s.add("PL2 corrects=PL1", fix(seeds, arguments...))
	s.sweepOver("RN2", seeds, `{"plan":"PL2","command":`+string(canon.Marshal(append([]string{"./measure", "{seed}"}, arguments...)))+`}`, "0=2")
}

// failThenReword adds a test of one statement that fails, and a test of another.
func (s *study) failThenReword(first, second string) {
	s.add("H2", fmt.Sprintf(`{"statement":%q}`, first))
	s.add("PL1", `{"hypotheses":["H2"]}`)
	s.run("RN1", 1, "-2", `{}`)
	s.add("H3", fmt.Sprintf(`{"statement":%q}`, second))
	s.add("PL2", `{"hypotheses":["H3"]}`)
	s.run("RN2", 2, "2", `{"plan":"PL2"}`)
}

// previewDays explores some days under another name, and then changes the code for a test of days 1 and 2.
func (s *study) previewDays(days string) {
	const over = `{"seeds":[],"command":["./measure","{%s}"],"parameters":{"run_options":{"each":["%[1]s=%s"],"unit":"%[1]s"}}}`
	s.add("PL1", fixing("--each day=1,2 --unit day -- ./measure '{day}'"))
	s.run("RN1", 0, "-2", string(labtest.Patch(pilot, fmt.Sprintf(over, "d", days))))
	s.run("RN2", 0, "2", string(labtest.Patch(`{"code_version":"measure"}`, fmt.Sprintf(over, "day", "1,2"))))
}

// deviateAfterSweep explores some days without calling them units, and then leaves the plan's command.
func (s *study) deviateAfterSweep(axis, days string) {
	s.add("PL1", fixing("--each day=1,2,3 --unit day -- ./measure '{day}'"))
	s.run("RN1", 0, "-2", string(labtest.Patch(pilot, fmt.Sprintf(`{"seeds":[],"command":["./measure","{%s}"],"parameters":{"run_options":{"each":["size=1,2","%[1]s=%s"]}}}`, axis, days))))
	s.run("RN2", 0, "2", `{"seeds":[],"command":["./measure","{day}","--boost"],"parameters":{"run_options":{"each":["day=1,2,3"],"unit":"day"}}}`)
	s.add("DV1", `{"run":"RN2"}`)
}

// pilotElsewhere runs a seed in another study after the plan, and then changes the code for a test of seed 1.
func (s *study) pilotElsewhere(seed int) {
	other := newStudy("0.21")
	body := labtest.Patch(pilot, fmt.Sprintf(`{"command":["./measure","%d"],"seeds":[%[1]d]}`, seed))
	other.Run(event.Header{ID: "RN1", At: "2026-10-15T10:05:00Z"}, string(body), `[{"variable":"gain","value":-2}]`)
	s.others = map[string]*record.Logs{"other": other.Logs}
	s.add("PL1", `{}`)
	s.run("RN1", 1, "2", at(9, `{"code_version":"measure"}`))
}

// pilotFolds explores the plan's folds on some data, and then changes the code.
func (s *study) pilotFolds(data string) {
	const over = `{"seeds":[],"command":["./measure",%q,"{fold}"],"data":%s,"parameters":{"run_options":{"each":["fold=1,2"],"unit":"fold"}}}`
	s.add("PL1", string(labtest.Patch(canon.Value(fixing("--each fold=1,2 --unit fold -- ./measure test.csv '{fold}'")), `{"holdout":`+file("test.csv", "test.csv")+`}`)))
	s.run("RN1", 0, "-2", string(labtest.Patch(pilot, fmt.Sprintf(over, data, file(data, data)))))
	s.run("RN2", 0, "2", string(labtest.Patch(`{"code_version":"measure"}`, fmt.Sprintf(over, "test.csv", file("test.csv", "test.csv")))))
}

// repeatDisputed disputes a plan after its test, and repeats that with the given code.
func (s *study) repeatDisputed(code string) {
	s.add("PL1 by=AC2", `{}`)
	s.run("RN1", 1, "2", `{}`)
	s.add("CK1", disputesPL1)
	s.add("DV1", `{}`)
	s.add("PL2 by=AC2", fmt.Sprintf(`{"code_version":%q}`, code))
	s.run("RN2", 1, "3", fmt.Sprintf(`{"plan":"PL2","code_version":%q}`, code))
	s.add("DC1", voidsPL1)
}

// addSeeds corrects the seeds of a command that is no sweep, after a pilot under the plan.
func (s *study) addSeeds(last string) {
	s.add("PL1", fixing("--seed 1 -- ./measure 1"))
	s.run("RN1", 9, "-2", `{"label":"exploratory"}`)
	s.add("PL2 corrects=PL1", fixing("--seed 1 --seed 2 -- ./measure 1 "+last))
	s.run("RN2", 1, "2", fmt.Sprintf(`{"plan":"PL2","seeds":[1,2],"command":["./measure","1",%q]}`, last))
}

// planAgainAfterDispute tests H1 by a new plan, while the first is disputed or after that is settled.
func (s *study) planAgainAfterDispute(settled bool) {
	s.add("PL1 by=AC2", `{}`)
	s.add("CK1", disputesPL1)
	if settled {
		s.add("CK2 corrects=CK1", `{"target":"PL1"}`)
	}
	s.add("PL2 by=AC2", `{}`)
	s.run("RN1", 1, "2", `{"plan":"PL2"}`)
}

// at returns a patch for a run that took one second of a given minute.
func at(minute int, patch string) string {
	times := fmt.Sprintf(`{"started_at":"2026-10-15T10:%02d:00Z","ended_at":"2026-10-15T10:%02[1]d:01Z"}`, minute)
	return string(labtest.Patch(labtest.Patch("{}", patch), times))
}

// TestSeriousOrNot gives pairs of studies that differ only in what makes a concern serious.
func TestSeriousOrNot(t *testing.T) {
	const twoRuns = `{"runs":2,"decision":{"quantities":{"g":{"run":2,"conditions":{"seed":0}}}}}`
	for _, c := range []struct {
		name          string
		code          concern.Code
		serious, fair func(*study)
	}{
		{"a pilot's seeds, with code that changed nothing", concern.AnswerKnown,
			func(s *study) { s.pickAfterPilot("0=2", "1=3") },
			func(s *study) { s.pickAfterPilot("0=2", "1=5") }},
		{"a pilot's round values, from another command", concern.AnswerKnown,
			func(s *study) { s.pickByOtherCommand("2=4") },
			func(s *study) { s.pickByOtherCommand("2=5") }},
		{"a pilot's cells, among others that the rule does not read", concern.AnswerKnown,
			func(s *study) { s.padPilot("a") },
			func(s *study) { s.padPilot("b") }},
		{"a second deciding run on the best seeds of the first", concern.AnswerKnown,
			func(s *study) {
				s.add("PL1", twoRuns)
				s.sweepOver("RN1", "0,1", `{}`, "0=2", "1=-4")
				s.sweepOver("RN2", "0", `{}`, "0=2")
			},
			func(s *study) {
				s.add("PL1", twoRuns)
				s.sweepOver("RN1", "0,1", `{}`, "0=2", "1=-4")
				s.sweepOver("RN2", "0,1", `{}`, "0=3", "1=-4")
			}},
		{"a failed sweep that is drawn again", concern.TestedAgain,
			func(s *study) { s.completeSweep("1=4") },
			func(s *study) { s.completeSweep("1=3") }},
		{"a repeat that swaps the arms", concern.TestedAgain,
			func(s *study) { s.repeatWithArms("b:a") },
			func(s *study) { s.repeatWithArms("a:b") }},
		{"a repeat of a test whose rule was chosen after a look", concern.PlanChanged,
			func(s *study) { s.repeatAfterLook(true) },
			func(s *study) { s.repeatAfterLook(false) }},
		{"a plan that is made exploratory after its pilot", concern.PlanChanged,
			func(s *study) { s.withdraw(`{"kind":"exploratory","decision":null}`, true) },
			func(s *study) { s.withdraw(`{"kind":"exploratory","decision":null}`, false) }},
		{"a plan that is given another hypothesis after its pilot", concern.PlanChanged,
			func(s *study) { s.withdraw(`{"hypotheses":["H2"]}`, true) },
			func(s *study) { s.withdraw(`{"hypotheses":["H2"]}`, false) }},
		{"arms that a correction swaps after a pilot", concern.PlanChanged,
			func(s *study) { s.correctArms("b:a") },
			func(s *study) { s.correctArms("a:b") }},
		{"an argument that a correction adds after a pilot", concern.PlanChanged,
			func(s *study) { s.correctCommand("8,9", "0,1,2", "--bonus") },
			func(s *study) { s.correctCommand("8,9", "0,1,2,3,4") }},
		{"a seed that a correction drops after a pilot had it", concern.PlanChanged,
			func(s *study) { s.correctCommand("2,9", "0,1") },
			func(s *study) { s.correctCommand("8,9", "0,1") }},
		{"a seed that a correction picks from a pilot", concern.PlanChanged,
			func(s *study) { s.correctCommand("8,9", "0,1,2,8") },
			func(s *study) { s.correctCommand("8,9", "0,1,2,7") }},
		{"a failed claim with a space less", concern.TestedAgain,
			func(s *study) { s.failThenReword("A 2 GB cache helps.", "A 2GB cache helps.") },
			func(s *study) { s.failThenReword("A 2 GB cache helps.", "A 4 GB cache helps.") }},
		{"the test's units, explored under another name", concern.PlanChanged,
			func(s *study) { s.previewDays("1,2") },
			func(s *study) { s.previewDays("8,9") }},
		{"a deviation after a sweep of the test's units", concern.PlanChanged,
			func(s *study) { s.deviateAfterSweep("day", "1,2,3") },
			func(s *study) { s.deviateAfterSweep("day", "7,8,9") }},
		{"a deviation after such a sweep under another name", concern.PlanChanged,
			func(s *study) { s.deviateAfterSweep("d", "1,2,3") },
			func(s *study) { s.deviateAfterSweep("d", "7,8,9") }},
		{"the test's command, explored in another study", concern.PlanChanged,
			func(s *study) { s.pilotElsewhere(1) },
			func(s *study) { s.pilotElsewhere(9) }},
		{"a pilot on the test's folds", concern.PlanChanged,
			func(s *study) { s.pilotFolds("test.csv") },
			func(s *study) { s.pilotFolds("pilot.csv") }},
		{"a repeat of a disputed test", concern.Oversight,
			func(s *study) { s.repeatDisputed("") },
			func(s *study) { s.repeatDisputed("measure") }},
		{"a word that a correction adds beside a seed", concern.PlanChanged,
			func(s *study) { s.addSeeds("--bonus") },
			func(s *study) { s.addSeeds("2") }},
		{"a failed claim with a list of numbers", concern.TestedAgain,
			func(s *study) { s.failThenReword("Layers 1, 2 help.", "Layers 1 2 help") },
			func(s *study) { s.failThenReword("Layers 1, 2 help.", "Layers 12 help.") }},
		{"a new plan in place of a disputed one", concern.Oversight,
			func(s *study) { s.planAgainAfterDispute(false) },
			func(s *study) { s.planAgainAfterDispute(true) }},
		{"a rejected test in other words", concern.Oversight,
			func(s *study) { s.rewordRejected(1) },
			func(s *study) { s.rewordRejected(2) }},
		{"a rerun by hand that fails", concern.NotReproduced,
			func(s *study) { s.test(); s.run("RN2", 1, "-2", at(5, pilot)) },
			func(s *study) { s.test(); s.run("RN2", 2, "-2", at(5, pilot)) }},
		{"exploration that is synced after the test", concern.AnswerKnown,
			func(s *study) {
				s.add("PL1", `{}`)
				s.run("RN1", 1, "2", at(5, `{}`))
				s.run("RN2", 1, "2", at(4, pilot))
			},
			func(s *study) {
				s.add("PL1", `{}`)
				s.run("RN1", 1, "2", at(5, `{}`))
				s.run("RN2", 1, "2", at(4, reproduction))
			}},
		{"exploration that was still going on during the test", concern.AnswerKnown,
			func(s *study) {
				s.add("PL1", `{}`)
				s.run("RN1", 1, "2", at(5, `{}`))
				s.run("RN2", 1, "2", string(labtest.Patch(canon.Value(at(4, pilot)), `{"ended_at":"2026-10-15T10:06:00Z"}`)))
			},
			func(s *study) {
				s.add("PL1", `{}`)
				s.run("RN1", 1, "2", at(5, `{}`))
				s.run("RN2", 1, "2", at(6, pilot))
			}},
		{"a prompt that is changed after a pilot", concern.PlanChanged,
			func(s *study) { s.editAfterPilot("prompt.md") },
			func(s *study) { s.editAfterPilot("README.md") }},
		{"support by judgement, after a failed test in another study", concern.NoPlannedTest,
			func(s *study) { s.judgeAfterTestElsewhere("-2") },
			func(s *study) { s.judgeAfterTestElsewhere("2") }},
		{"new words, whose own test gave nothing", concern.ClaimChanged,
			func(s *study) { s.testNewWordsFirst("") },
			func(s *study) { s.testNewWordsFirst("3") }},
		{"exploration before a test whose clock is behind", concern.AnswerKnown,
			func(s *study) {
				s.run("RN1", 1, "2", at(5, pilot))
				s.add("PL1", `{}`)
				s.run("RN2", 1, "2", at(4, `{}`))
			},
			func(s *study) { s.test(); s.run("RN2", 1, "2", at(5, pilot)) }},
	} {
		t.Run(c.name, func(t *testing.T) {
			find := func(build func(*study)) concern.List {
				s := newStudy(event.DefaultVersion.String())
				build(s)
				return concern.Find(s.input()).All.Serious()
			}
			if found := find(c.serious); !hasCode(found, c.code) {
				t.Errorf("no serious %s among %v", c.code, found)
			}
			if found := find(c.fair); len(found) > 0 {
				t.Errorf("the fair study has %v", found)
			}
		})
	}
}

func hasCode(list concern.List, code concern.Code) bool {
	return slices.ContainsFunc(list, func(c concern.Concern) bool { return c.Code == code })
}
