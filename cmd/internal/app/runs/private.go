package runs

import (
	"slices"

	"claimset/cmd/internal/app"
	"claimset/cmd/internal/privatedata"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/runner"
)

// addPrivateData declares data for a job, and marks it as private before the run starts.
func addPrivateData(s *app.Session, job *runner.Job, paths []string, isTest bool) error {
	var declared runner.Job
	if err := addData(s.Place(), &declared, paths, isTest); err != nil || len(paths) == 0 {
		return err
	}
	for i, data := range declared.Data {
		if job.Pin && privatedata.IsCommitted(s.Place(), data) {
			return rules.Refuse(rules.Secret, "%s is committed with the code, which a run pushes", paths[i]).
				Try("add --no-pin; git rm --cached %s takes it out of later commits, but not out of the history", event.ShellWords(paths[i]))
		}
		if !slices.Contains(job.Data, data) {
			job.Data = append(job.Data, data)
		}
	}
	if s.DryRun {
		return nil
	}
	for _, data := range declared.Data {
		if err := privatedata.Remember(s.Place(), data); err != nil {
			return err
		}
	}
	_, err := s.Write(func(tx *lab.Tx, d lab.Draft) error { return privatedata.Mark(tx, d.By, declared.Data) })
	return err
}

// unpinPrivateData keeps a job from pushing code that has private data committed in it.
func unpinPrivateData(s *app.Session, view *record.Record, job *runner.Job) error {
	if !job.Pin {
		return nil
	}
	file, err := privatedata.InCode(s.Place(), view)
	if file != "" {
		job.Pin = false
		s.Say(lab.Warning, "the private %s is committed with the code, so the code is not pushed with this run", file)
	}
	return err
}
