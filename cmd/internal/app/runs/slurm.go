package runs

import (
	"os"
	"path/filepath"

	"claimset/cmd/internal/app"
	"claimset/git-claimset/experiment"
	"claimset/git-claimset/runner"
	"claimset/refs/git"
)

// The hidden verbs that Slurm's jobs call.
const (
	CellVerb    = "slurm-cell"
	CollectVerb = "slurm-collect"
)

// addSlurmCommands tells the jobs how to call this program.
func addSlurmCommands(s *app.Session, slurm *experiment.Slurm) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	lab, err := filepath.Abs(s.Place().Dir)
	slurm.CellCommand, slurm.CollectCommand = []string{program, CellVerb}, []string{program, CollectVerb, "--lab", lab}
	return err
}

// RunCell runs one cell of a run that was submitted to Slurm, without opening the
// lab, and reports whether it succeeded.
func RunCell(s *app.Session, workDir string, n int) (bool, error) {
	return experiment.RunCell(workDir, n, git.CleanEnv(os.Environ()), s.Tell)
}

// activeJob returns the Slurm job that is known to be working on a run, or "".
func activeJob(u runner.Unrecorded) string {
	if r, err := app.ReadResumable(u); err == nil {
		if status, err := r.Status(); err == nil && status.Active() {
			return status.Job
		}
	}
	return ""
}
