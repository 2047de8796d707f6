package runner

import (
	"errors"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/fsutil"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
)

// announcer is a keeper that remembers open attempts, as a study branch does.
type announcer struct {
	lab.Folder
	open []record.Attempt
}

func (k *announcer) Attempts() ([]record.Attempt, error) { return k.open, nil }

func (k *announcer) Commit(changes []*lab.Change, _ lab.Texts) error {
	for _, c := range changes {
		if c.Opens != nil {
			k.open = append(k.open, *c.Opens)
		}
		k.open = slices.DeleteFunc(k.open, func(a record.Attempt) bool { return a.Nonce == c.Closes })
	}
	return nil
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func breaks(err error, rule rules.Rule) bool {
	return slices.ContainsFunc(rules.Violations(err), func(v *rules.Violation) bool { return v.Rule == rule })
}

// planned returns a lab with the confirmatory plan PL1.
func planned(t *testing.T, keeper lab.Keeper) *lab.Lab {
	return plannedUnder(t, event.DefaultVersion.String(), keeper)
}

func plannedUnder(t *testing.T, version string, keeper lab.Keeper) *lab.Lab {
	l := lab.At(t.TempDir())
	l.Keeper = keeper
	_, err := l.Write(func(tx *lab.Tx) error {
		add := func(by event.ID, body event.Body) error {
			_, err := tx.Append(lab.Draft{By: by, Body: body})
			return err
		}
		return errors.Join(
			tx.Begin(event.Init{LabSpecVersion: version, WorkingTitle: "A study"}),
			add(lab.Self, &event.Actor{Kind: event.Human, Name: "Researcher"}),
			add("AC1", &event.Question{Text: "Does it fit?"}),
			add("AC1", &event.Hypothesis{Question: "Q1", Statement: "The loss is small", Origin: event.APriori}),
			add("AC1", &event.Plan{
				Kind: event.Confirmatory, Hypotheses: []event.ID{"H1"}, Design: "once", Analysis: "threshold",
				Decision: &event.DecisionRule{
					Framework: "deterministic", Supported: "x < 1", NotSupported: "x >= 1",
					Quantities: canon.Map[event.Quantity]{{Key: "x", Value: event.Quantity{Named: event.Named{Variable: "loss"}}}},
				},
			}),
		)
	})
	must(t, err)
	return l
}

const oneResult = `{"variable": "loss", "value": 0.5}`

var theTest = Job{By: "AC1", Plan: "PL1", Command: []string{"fit"}, Work: func(s *Session) Ending {
	if err := os.WriteFile(s.ResultsPath(), []byte(oneResult), 0o666); err != nil {
		return s.Fail(err)
	}
	return Exited(0)
}}

// dieAt leaves what a tool leaves that is killed in a phase of the test.
func dieAt(t *testing.T, l *lab.Lab, host string, at phase) *intent {
	in := &intent{Nonce: fsutil.Nonce(), Host: host, lab: l}
	_, err := (&Runner{Lab: l}).admit(theTest, in)
	must(t, err)
	if at != reserving {
		must(t, in.advance(started))
		must(t, fsutil.Replace(l.Path(in.pendingDir()+"/results.json"), []byte(oneResult)))
		must(t, fsutil.Replace(l.Path(in.frozenDir()+"/results.json"), []byte(oneResult[:9])))
	}
	if at == frozen {
		in.Run.ExitStatus, in.Run.ExitCode = event.Success, new(0)
		must(t, in.freeze())
	}
	return in
}

// expect checks that the lab has these runs and results, and nothing unrecorded.
func expect(t *testing.T, l *lab.Lab, results int, runs ...event.ExitStatus) {
	t.Helper()
	logs, err := l.Load()
	must(t, err)
	var got []event.ExitStatus
	for _, e := range logs.View("").Test("PL1").Runs {
		got = append(got, event.As[event.Run](e).ExitStatus)
	}
	r := logs.View("")
	if n := len(r.All(event.TypeResult)); !slices.Equal(got, runs) || len(r.All(event.TypeRun)) != len(runs) || n != results {
		t.Errorf("got the deciding runs %v and %d results, want %v and %d", got, n, runs, results)
	}
	if left, err := List(l); len(left) > 0 || err != nil {
		t.Errorf("still unrecorded: %v, %v", left, err)
	}
}

func TestRecoverRecordsEachPhaseOnce(t *testing.T) {
	for _, c := range []struct {
		at      phase
		results int
		status  event.ExitStatus
	}{{started, 1, event.Crashed}, {frozen, 1, event.Success}} {
		t.Run(string(c.at), func(t *testing.T) {
			l := planned(t, new(announcer))
			dieAt(t, l, fsutil.Host(), c.at)
			var commands sync.WaitGroup
			for range 4 {
				own := *l
				commands.Go(func() { Recover(&own) })
			}
			commands.Wait()
			expect(t, l, c.results, c.status)
		})
	}
}

func TestReadOnlyLabListsAnInterruptedRun(t *testing.T) {
	l := planned(t, new(announcer))
	in := dieAt(t, l, fsutil.Host(), started)
	l.ReadOnly = true
	Recover(l)
	if list, err := Interrupted(l); err != nil || len(list) != 1 || list[0].Nonce != in.Nonce {
		t.Errorf("Interrupted = %v, %v; want the killed run", list, err)
	}
	if _, err := os.Stat(in.lockPath()); err == nil {
		t.Error("listing the run created its lock file")
	}
	l.ReadOnly = false
	Recover(l)
	expect(t, l, 1, event.Crashed)
}

func TestAttemptThatNeverStartedIsTakenOver(t *testing.T) {
	keeper := new(announcer)
	l := planned(t, keeper)
	dieAt(t, l, fsutil.Host(), reserving)
	Recover(l)
	if list, err := List(l); err != nil || len(list) != 1 || !list[0].NotStarted {
		t.Fatalf("List = %v, %v; want one attempt that has not started", list, err)
	}
	_, err := (&Runner{Lab: l}).Run(theTest)
	must(t, err)
	expect(t, l, 1, event.Success)
	if _, err := (&Runner{Lab: l}).Run(theTest); !breaks(err, rules.L16) {
		t.Errorf("a second attempt gave %v, want L16", err)
	}
}

func TestOutputsDeletedAfterHashing(t *testing.T) {
	l := planned(t, new(announcer))
	in := dieAt(t, l, fsutil.Host(), frozen)
	must(t, errors.Join(os.RemoveAll(l.Path(in.frozenDir())), os.RemoveAll(l.Path(in.pendingDir()))))
	Recover(l)
	expect(t, l, 0, event.Crashed)
}

func TestUnannouncedAttemptThatNeverStartedIsKept(t *testing.T) {
	l := planned(t, lab.Folder{})
	dieAt(t, l, fsutil.Host(), reserving)
	Recover(l)
	expect(t, l, 0)
	_, err := (&Runner{Lab: l}).Run(theTest)
	must(t, err)
	expect(t, l, 1, event.Success)
}

func TestLiveRunHoldsItsPlace(t *testing.T) {
	l := planned(t, lab.Folder{})
	job := theTest
	job.Work = func(s *Session) Ending {
		Recover(l)
		if _, err := (&Runner{Lab: l}).Run(theTest); !breaks(err, rules.L16) {
			t.Errorf("a second attempt gave %v, want L16", err)
		}
		list, err := List(l)
		if err != nil || len(list) != 1 || !list[0].Running {
			t.Fatalf("List = %v, %v; want one running run", list, err)
		}
		if dead, err := Interrupted(l); err != nil || len(dead) > 0 {
			t.Errorf("Interrupted = %v, %v; want none", dead, err)
		}
		if _, err := Close(l, list[0].Name()); err == nil {
			t.Error("a live run was closed")
		}
		return theTest.Work(s)
	}
	_, err := (&Runner{Lab: l}).Run(job)
	must(t, err)
	expect(t, l, 1, event.Success)
}

func TestOnlyCloseEndsAnotherHostsAttempt(t *testing.T) {
	for name, results := range map[string]int{"shared checkout": 1, "deleted clone": 0} {
		t.Run(name, func(t *testing.T) {
			l := planned(t, new(announcer))
			in := dieAt(t, l, "another-"+fsutil.Host(), started)
			if results == 0 {
				must(t, in.forget())
			}
			Recover(l)
			_, err := Close(l, in.attempt().Name())
			must(t, err)
			expect(t, l, results, event.Crashed)
			if _, err := Close(l, in.attempt().Name()); err == nil {
				t.Error("the attempt was closed twice")
			}
		})
	}
}

func TestRunFollowsItsPlanThroughAReplay(t *testing.T) {
	l := planned(t, lab.Folder{})
	job := theTest
	job.Work = func(*Session) Ending {
		_, err := l.Write(func(tx *lab.Tx) error {
			old := tx.Main().Get("PL1")
			now, err := tx.Append(lab.Draft{By: "AC1", Body: old.Body()})
			must(t, err)
			return l.SaveReplayResults([]lab.ReplayResult{{Was: string(old.Hash()), Line: now.Line}})
		})
		must(t, err)
		return Exited(0)
	}
	o, err := (&Runner{Lab: l}).Run(job)
	must(t, err)
	if run := event.As[event.Run](o.Run); run.Plan != "PL2" || run.PlanVersion != "PL2" {
		t.Errorf("the run names %s, version %s; want PL2", run.Plan, run.PlanVersion)
	}
}

func TestRecoverSweepsOnlyOldLocks(t *testing.T) {
	l := planned(t, lab.Folder{})
	for age, stays := range map[time.Duration]bool{time.Second: true, 2 * time.Hour: false} {
		lock, then := (&intent{Nonce: fsutil.Nonce(), lab: l}).lockPath(), time.Now().Add(-age)
		must(t, errors.Join(fsutil.Replace(lock, nil), os.Chtimes(lock, then, then)))
		Recover(l)
		if _, err := os.Stat(lock); (err == nil) != stays {
			t.Errorf("a lock %v old: stays = %v, want %v", age, err == nil, stays)
		}
	}
}
