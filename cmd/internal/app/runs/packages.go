package runs

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"claimset/cmd/internal/app"
	"claimset/cmd/internal/escape"
	"claimset/cmd/internal/shellwords"
	"claimset/git-claimset/event"
	"claimset/git-claimset/experiment"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/report"
	"claimset/git-claimset/runner"
	"claimset/git-claimset/secret"
	"claimset/refs/git"
)

// listingTimeout is how long the command of --env-from may take.
const listingTimeout = 2 * time.Minute

// addPackages runs the job's --env-from command, if it has one, and keeps what that
// prints. This comes before the run is reserved, so a mistake costs no attempt.
func addPackages(s *app.Session, job *runner.Job) (listing *string, err error) {
	options, err := experiment.OptionsOf(&event.Run{Parameters: job.Parameters})
	if err != nil || options.EnvFrom == "" || s.DryRun {
		return nil, err
	}
	text, err := listPackages(options.EnvFrom)
	if err != nil {
		return nil, fmt.Errorf("--env-from %q failed: %w", options.EnvFrom, err)
	}
	job.Inputs = append(job.Inputs, runner.Input{Name: experiment.PackagesFile, Data: []byte(text)})
	return &text, nil
}

// comparePackages is addPackages for a rerun, and says what has changed since the
// original. A failure is only a warning, since this machine may lack the program.
func comparePackages(s *app.Session, job *runner.Job, original event.ID) error {
	listing, err := addPackages(s, job)
	if err != nil {
		s.Warn("the packages are not compared, because " + err.Error())
	}
	if listing == nil {
		return nil
	}
	view, err := s.LoadHolding(original)
	if err != nil {
		return err
	}
	viewer := report.RunViewer{Record: view, Files: s.Place().FS()}
	var lines []string
	for _, c := range viewer.PackagesSince(view.Get(original), *listing) {
		lines = append(lines, escape.Line(c.Name+" "+c.Text()))
	}
	if s.Warn(viewer.Remarks...); len(lines) > 0 {
		s.Say(lab.Warning, "the packages have changed since %s:\n%s", original, strings.Join(prose.Abridge(lines), "\n"))
	} else if len(viewer.Remarks) == 0 {
		s.Say(lab.Info, "the packages are the same as for %s", original)
	}
	return nil
}

func listPackages(line string) (string, error) {
	words, err := shellwords.Split(line)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(context.Background(), listingTimeout)
	defer cancel()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.Env, cmd.Stderr, cmd.WaitDelay = git.CleanEnv(os.Environ()), &stderr, time.Second
	listing, err := cmd.Output()
	if err != nil {
		if stderr.Len() > 0 {
			err = fmt.Errorf("%w: %s", err, prose.Brief(stderr.String(), 300))
		}
		return "", err
	}
	return secret.Mask(string(listing)), nil // a package may have been installed from a URL with a token
}
