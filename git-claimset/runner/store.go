package runner

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/results"
	"claimset/git-claimset/rules"
)

// stored is a run that is in the record, and not yet pushed.
type stored struct {
	change   *lab.Change
	problems []string
}

var errRecorded = errors.New("the run is already recorded")

// finish freezes the run's outputs and stores it with its results.
func (in *intent) finish() (*stored, error) {
	s, err := in.store()
	if err != nil && !errors.Is(err, errRecorded) {
		kept := "its outputs are in " + in.lab.Path(in.pendingDir())
		if in.Phase == frozen {
			kept = "its outputs are safe in " + in.lab.Path(in.frozenDir())
		}
		if in.Run.Facts().OutputsLost {
			kept = "only what it printed is left of its outputs"
		}
		in.lab.Say(lab.Alert, "the run of %s is not recorded yet; %s, and the next command tries again", in.Run.CommandLine(), kept)
	}
	return s, err
}

func (in *intent) store() (s *stored, err error) {
	dir := in.pendingDir()
	if in.Phase == frozen {
		dir = in.frozenDir()
	}
	if _, err := os.Lstat(in.lab.Path(dir)); errors.Is(err, fs.ErrNotExist) && in.Phase != reserving {
		in.outputsLost()
		in.Phase = started // the hashes are of files that are gone
	}
	if in.Phase != frozen {
		if err := in.freeze(); err != nil {
			return nil, err
		}
	}
	_ = os.RemoveAll(in.lab.Path(in.pendingDir())) // a leftover process may still be writing there
	s = &stored{problems: in.Problems}
	var entries []results.Entry
	if !in.Rows { // rows were written with the outputs
		entries, s.problems = in.readResults()
		warnOfManyResults(in.lab, len(entries))
	}
	s.change, err = in.lab.Store(func(tx *lab.Tx) error {
		if _, err := os.Stat(in.lab.StatePath(in.file())); err != nil {
			return errRecorded
		}
		run, err := in.appendRun(tx)
		if err != nil {
			return err
		}
		s.problems = append(s.problems, appendResults(tx, run, entries)...)
		in.appendRemarks(tx, run)
		return in.keepOutputs(tx, record.RunDir(run.ID))
	})
	if err == nil {
		if err := os.RemoveAll(in.workDir()); err != nil {
			in.lab.Say(lab.Warning, "the run's temporary files could not be removed: %v", err)
		}
	}
	return s, err
}

// outputsLost notes that the run's folder was deleted, as git clean -ffdx does.
// Whatever the command's exit code, such a run did not succeed.
func (in *intent) outputsLost() {
	in.amend(func(run *event.Run, facts *event.RunFacts) { run.ExitStatus, facts.OutputsLost = event.Crashed, true })
	in.lab.Say(lab.Warning, "the study's checkout was deleted before the run was recorded, and with it the files that the command had written")
}

// appendRemarks adds the deviation and the note that go with a run. If one is
// refused, the run must still be recorded (L3).
func (in *intent) appendRemarks(tx *lab.Tx, run *event.Event) {
	var remarks []event.Body
	if d := in.Deviation; d != nil && in.Run.Plan != "" {
		remarks = append(remarks, &event.Deviation{Plan: in.Run.Plan, Run: run.ID, Text: d.Text, Reason: d.Reason})
	}
	if in.Note != "" {
		remarks = append(remarks, &event.Note{Text: in.Note, RefersTo: []event.ID{run.ID}})
	}
	for _, body := range remarks {
		if _, err := tx.Append(lab.Draft{By: run.By, Body: body}); err != nil {
			in.lab.Say(lab.Warning, "the run's %s could not be recorded: %v", body.Type(), err)
		}
	}
}

// appendRun adds the run's event, and closes its attempt.
func (in *intent) appendRun(tx *lab.Tx) (*event.Event, error) {
	in.updateReferences()
	var open []record.Attempt
	var lost error
	if in.Run.Label == event.Confirmatory {
		var err error
		if open, err = in.lab.Keeper.Attempts(); err != nil {
			return nil, err
		}
		// A rejection (L23) that came during the run does not take the attempt back.
		if v := rules.Attempt(tx.ViewOf(in.By), open, in.attempt()); v != nil && v.Rule != rules.L23 && findAttempt(open, in.Nonce) == nil {
			lost = v
		}
	}
	if in.Run.Plan.Type() != event.TypePlan { // it has none, or a replay made it a note
		in.Run.Plan, in.Run.PlanVersion = "", ""
	}
	e, err := tx.AppendRun(lab.Draft{By: in.By, Body: &in.Run}, lost)
	if err != nil {
		return nil, err
	}
	tx.Close(open, in.Nonce, e)
	in.pin(tx)
	return e, nil
}

// keepOutputs makes the change move the frozen folder to dir and commit its files.
func (in *intent) keepOutputs(tx *lab.Tx, dir string) error {
	if _, err := os.Lstat(in.lab.Path(dir)); err == nil {
		aside, err := in.lab.Aside(dir)
		if err == nil {
			err = os.Rename(in.lab.Path(dir), aside)
		}
		if err != nil {
			return err
		}
		in.lab.Say(lab.Warning, "%s belonged to no recorded run, and is now %s", dir, aside)
	}
	tx.Moves, tx.Retires = append(tx.Moves, event.Move{From: in.frozenDir(), To: dir}), in.file()
	unkept := map[string]bool{}
	for _, k := range in.KeptOut {
		unkept[k.Path] = true
		k.Path = dir + "/" + k.Path
		tx.Unkept = append(tx.Unkept, k.Path)
		tx.AddText(record.KeptOutPath, record.FormatLines([]record.KeptOut{k}))
	}
	for _, f := range in.Run.Outputs {
		if !unkept[f.Path] {
			tx.Outputs = append(tx.Outputs, event.File{Path: dir + "/" + f.Path, Hash: f.Hash})
		}
	}
	return nil
}

// readResults reads the frozen results file, if the run wrote one.
func (in *intent) readResults() (entries []results.Entry, problems []string) {
	output := results.FileOf(&in.Run, in.Compress)
	if output == nil {
		return nil, nil
	}
	data, err := results.ReadOutput(in.lab.FS(), in.frozenDir(), *output)
	if err == nil {
		entries, err = results.Parse(data)
	}
	if err != nil {
		return nil, []string{fmt.Sprintf("%s gives no results: %v", results.FileName, err)}
	}
	if !in.AllowSecrets {
		event.InParallel(len(entries), func(i int) {
			if found := entries[i].Credential(); found != "" {
				entries[i].Problem = "it holds what looks like " + found
			}
		})
	}
	return entries, nil
}

// appendResults adds a result for each good entry, and names the others.
func appendResults(tx *lab.Tx, run *event.Event, entries []results.Entry) (problems []string) {
	features := tx.ViewOf(run.By).Features
	for i, entry := range entries {
		if entry.Problem == "" {
			entry.Named = features.Name(entry.Name())
			body := &event.Result{Observation: entry.Observation, Run: run.ID, Source: results.FileName}
			if _, err := tx.Append(lab.Draft{By: run.By, At: run.At, Body: body}); err != nil {
				entries[i].Problem = err.Error()
			}
		}
	}
	return entryProblems(entries)
}

func entryProblems(entries []results.Entry) (problems []string) {
	for _, entry := range entries {
		if entry.Problem != "" {
			problems = append(problems, fmt.Sprintf("%s entry %d gives no result: %s", results.FileName, entry.Index, entry.Problem))
		}
	}
	return problems
}

// publish pushes the run, and returns it with its final IDs.
func (s *stored) publish(l *lab.Lab) (*Outcome, error) {
	if err := l.Publish(s.change); err != nil {
		return nil, err
	}
	o := &Outcome{Problems: s.problems}
	for _, e := range s.change.Events {
		switch e.Type {
		case event.TypeRun:
			o.Run, o.Results = e, rowsOf(l, e)
		case event.TypeResult:
			o.Results = append(o.Results, e)
		case event.TypeDeviation:
			l.Say(lab.Info, "recorded the deviation %s: %s", e.ID, event.As[event.Deviation](e).Text)
		case event.TypeNote:
			l.Say(lab.Warning, "%s: %s", e.ID, event.As[event.Note](e).Text)
		}
	}
	return o, nil
}

// warnOfManyResults tells the user how to keep the log small. Every later command
// reads all of it, and nothing can be taken out.
func warnOfManyResults(l *lab.Lab, n int) {
	const manyResults = 1000
	if n >= manyResults {
		l.Say(lab.Warning, "this run adds %d result events to the log for good, and a long log slows every command\n"+
			"if they are a curve, use --series FILE --x step, which records only the last values\n"+
			"if they are a large table, write it to $CLAIMSET_RUN_DIR or keep it with --output, and record a summary\n"+
			"a study that is set up with --spec-version 0.23 keeps results as rows of a file", n)
	}
}
