package runs

import (
	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/runner"
	"claimset/refs"
)

// addCode gives a job all that it takes to run the same code again: the commit,
// the folder and, if the code is to be pushed, the uncommitted changes. It returns
// the files that differ from the commit.
func addCode(place *refs.Place, job *runner.Job) (dirty []string, err error) {
	if err := place.MayRun("."); err != nil {
		return nil, err
	}
	code, shares := place.Code, job.Pin
	if job.Code, dirty, err = code.State(); err != nil || job.Code.CodeVersion == "" {
		job.Pin = false
		return nil, err
	}
	job.Pin = shares && place.Pinnable(job.Code.CodeVersion)
	if dir, inside := refs.Within(code.Top, "."); inside && dir != "." && (shares || job.Work == nil) {
		job.Parameters.Set(event.ParamDirectory, canon.Text(dir))
	}
	if !shares || !job.Code.IsDirty() {
		return dirty, nil
	}
	patch, err := code.Uncommitted()
	if patch != "" {
		job.Inputs = append(job.Inputs, runner.Input{Name: event.PatchFile, Data: []byte(patch)})
	}
	return dirty, err
}
