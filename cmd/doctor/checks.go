package doctor

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"claimset/cmd/internal/app"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
	"claimset/git-claimset/report"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/runner"
	"claimset/hooks"
	"claimset/refs"
)

func (c *checker) lock() error {
	if !c.StaleLock() {
		return nil
	}
	const message = "a writer that died left %s behind"
	if c.DryRun {
		c.add(Advice, "lock", "git claimset doctor removes it", message, c.Path(lab.LockPath))
		return nil
	}
	c.add(Fixed, "lock", "", message, c.Path(lab.LockPath))
	return c.Exclusive(func() error { return nil }) // taking the lock removes the stale one
}

func (c *checker) branch() error {
	good, fault, err := c.Study.CheckTip()
	if fault == nil || err != nil {
		return err
	}
	f := c.addFixable("branch", "%s", fault.Message)
	if c.fix {
		backup, err := c.Study.ResetTo(good)
		f.Detail = fmt.Sprintf("the branch is back at %s; where it was is kept as %s", good.Short(), backup)
		return err
	}
	return nil
}

func (c *checker) files() error {
	damages, err := c.Study.Damages()
	if err != nil {
		return err
	}
	for _, d := range damages {
		f := c.addFixable("files", "%s was %s by something other than this tool", d.File, d.Kind)
		if d.Line > 0 {
			f.Detail = c.firstEdit(d)
		}
	}
	if len(damages) == 0 || !c.fix {
		return nil
	}
	aside, err := c.Study.Restore()
	if aside != "" {
		c.add(Fixed, "files", "", "what was replaced is kept in %s", aside)
	}
	return err
}

func (c *checker) firstEdit(d refs.Damage) string {
	was, _ := c.Original(d.File, d.Line)
	text, _ := fs.ReadFile(c.FS(), d.File) // if it is unreadable, so is the difference
	now := ""
	if lines := strings.SplitN(string(text), "\n", d.Line+1); len(lines) >= d.Line {
		now = lines[d.Line-1]
	}
	return fmt.Sprintf("line %d: %s", d.Line, report.WordDiff(was, now))
}

// uncommitted retries the commit of uncommitted changes, to report why it fails.
func (c *checker) uncommitted() error {
	changes, err := c.Uncommitted()
	if err != nil || len(changes) == 0 || AnyProblem(c.found) {
		return err
	}
	if c.DryRun {
		c.add(Advice, "commit", "git claimset doctor commits them", "%s recorded but not committed", prose.Count(len(changes), "change"))
	} else if err := c.WhenCommitted(func(lab.Texts) error { return nil }); err != nil {
		c.add(Problem, "commit", "put that right; the next command commits them", "%s recorded but not committed: %v", prose.Count(len(changes), "change"), err)
	}
	return nil
}

func (c *checker) runs() error {
	if !AnyProblem(c.found) {
		runner.Recover(c.Lab)
	}
	interrupted, err := runner.Interrupted(c.Lab)
	if err != nil {
		return err
	}
	unrecorded, err := runner.List(c.Lab)
	for _, u := range unrecorded {
		switch {
		case u.Running:
			c.add(Advice, "runs", "", "%s is running", describe(u))
		case u.Resumable:
			progress, _ := app.Progress(u)
			c.add(Advice, "runs", "to give it up, record it as crashed: git claimset doctor --close "+u.Name(), "%s is not recorded yet: %s", describe(u), progress)
		case u.NotStarted && u.Plan != "" && u.Host == lab.Host():
			c.add(Advice, "runs", "git claimset run --plan "+string(u.Run.Plan)+" takes it over", "%s is reserved, but its command never started", describe(u))
		case c.DryRun && slices.ContainsFunc(interrupted, func(i runner.Unrecorded) bool { return i.Nonce == u.Nonce }):
			c.add(Advice, "runs", "git claimset doctor records it", "%s was cut short, and is not recorded yet", describe(u))
		default:
			c.add(Advice, "runs", "if it has died, record it as crashed: git claimset doctor --close "+u.Name(), "%s is open, and this machine cannot tell whether it still runs", describe(u))
		}
	}
	return err
}

func describe(u runner.Unrecorded) string {
	if u.Plan == "" {
		return fmt.Sprintf("the run %s (by %s on %s at %s)", u.Name(), u.By, u.Host, u.At)
	}
	return u.String()
}

func (c *checker) pushes() error {
	if !c.Study.Anchors() {
		return nil
	}
	if blocked, err := c.blockedPushes(); blocked || err != nil {
		return err
	}
	f, err := c.Study.Fork()
	switch remote := c.Study.Remote(); {
	case c.Code.RemoteURL(remote) == "":
		c.add(Problem, "push", "git claimset setup --study "+c.Name+" --remote REMOTE", "this clone has no remote %s to push the study to", remote)
	case len(f.Ours) > 0 && len(f.Theirs) > 0:
		c.add(Advice, "push", "git claimset sync", "%s not pushed, and %s has %d that this clone lacks", prose.Count(len(f.Ours), "commit"), remote, len(f.Theirs))
	case len(f.Ours) > 0:
		c.add(Advice, "push", "git claimset anchor", "%s not pushed, and so in this clone only", prose.Count(len(f.Ours), "commit"))
	}
	return err
}

// blockedPushes reports whether something keeps every push from succeeding.
func (c *checker) blockedPushes() (bool, error) {
	rewound, err := c.Study.Rewound()
	if rewound != nil {
		c.add(Problem, "push", rewound.Hint, "%s", rewound.Message)
		return true, nil
	} else if err != nil {
		return false, err
	}
	reason, err := c.Study.Declined()
	if reason == "" || err != nil {
		return false, err
	}
	if !c.fix || AnyProblem(c.found) {
		c.add(Problem, "push", fixCommand, "one commit holds up all later ones: %s", reason)
		return true, nil
	}
	left, err := c.Study.PushWithoutDeclined()
	for _, item := range left {
		if item.File == "" {
			c.add(Fixed, "push", "", "the code commit %s is recorded, but no longer kept with the study", item.Code.Short())
		} else {
			c.add(Fixed, "push", "", "%s stays out of git; back up %s", item.File, item.KeptAt)
		}
	}
	if err == nil {
		c.add(Fixed, "push", "", "every event is pushed, unchanged")
		return false, nil
	}
	for _, v := range rules.All(err) {
		c.add(Problem, "push", v.Hint, "%s", v.Message)
	}
	return true, nil
}

func (c *checker) separation() error {
	merges, err := c.Study.CodeMerges()
	for _, m := range merges {
		c.add(Problem, "code", m.Hint, "%s", m.Message)
	}
	return err
}

func (c *checker) hooks() error {
	statuses, err := hooks.Local.Statuses(c.Code.Repo)
	for _, s := range statuses {
		if s.State != hooks.Active {
			f := c.add(Advice, "hooks", s.Remedy, "the %s hook is %s", s.Hook, s.State)
			f.Study, f.Detail = "", s.Note
		}
	}
	return err
}

// validity verifies the record, unless the checkout itself has a problem.
func (c *checker) validity() error {
	if AnyProblem(c.found) {
		return nil
	}
	r, err := c.Verify(refs.VerifyOptions{})
	if err != nil || r.OK {
		return err
	}
	first := r.Errors[0]
	c.add(Problem, "record", "git claimset verify", "%s does not verify, and git holds nothing better: %s", record.MainLogPath, prose.Count(len(r.Errors), "error")).Detail = first.Error()
	return nil
}
