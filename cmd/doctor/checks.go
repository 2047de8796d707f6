package doctor

import (
	"fmt"
	"io/fs"
	"strings"

	"claimset/git-claimset/lab"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
	"claimset/git-claimset/report"
	"claimset/git-claimset/runner"
	"claimset/hooks"
	"claimset/refs"
)

func (v *visit) lock() error {
	if !v.StaleLock() {
		return nil
	}
	// Looking at the files takes the lock, as any writer would.
	v.add(Fixed, "lock", "", "a writer that died left %s behind", v.Path(lab.LockPath))
	return v.Exclusive(func() error { return nil })
}

func (v *visit) branch() error {
	sound, fault, err := v.Study.Astray()
	if fault == nil || err != nil {
		return err
	}
	f := v.mendable(Problem, "branch", "%s", fault.Message)
	if v.fix {
		backup, err := v.Study.Return(sound)
		f.Detail = fmt.Sprintf("the branch is back at %s; where it was is kept as %s", sound.Short(), backup)
		return err
	}
	return nil
}

func (v *visit) files() error {
	damages, err := v.Study.Damages()
	if err != nil {
		return err
	}
	for _, d := range damages {
		f := v.mendable(Problem, "files", "%s was %s by something other than this tool", d.File, d.Kind)
		if d.Line > 0 {
			f.Detail = v.firstEdit(d)
		}
	}
	if len(damages) == 0 || !v.fix {
		return nil
	}
	aside, err := v.Study.Restore()
	if aside != "" {
		v.add(Fixed, "files", "", "what was replaced is kept in %s", aside)
	}
	return err
}

func (v *visit) firstEdit(d refs.Damage) string {
	was, _ := v.Original(d.File, d.Line)
	text, _ := fs.ReadFile(v.FS(), d.File) // if it is unreadable, so is the difference
	now := ""
	if lines := strings.SplitN(string(text), "\n", d.Line+1); len(lines) >= d.Line {
		now = lines[d.Line-1]
	}
	return fmt.Sprintf("line %d: %s", d.Line, report.WordDiff(was, now))
}

// waiting tries the commit of changes that could not be committed, to say why.
func (v *visit) waiting() error {
	changes, err := v.Uncommitted()
	if err != nil || len(changes) == 0 || AnyProblem(v.found) {
		return err
	}
	if err := v.Settled(func(lab.Texts) error { return nil }); err != nil {
		v.add(Problem, "commit", "put that right; the next command commits them", "%s recorded but not committed: %v", prose.Count(len(changes), "change"), err)
	}
	return nil
}

func (v *visit) runs() error {
	if !AnyProblem(v.found) {
		runner.Recover(v.Lab)
	}
	unrecorded, err := runner.List(v.Lab)
	for _, u := range unrecorded {
		if u.Running {
			v.add(Advice, "runs", "", "%s is running", describe(u))
		} else {
			v.add(Advice, "runs", "if it has died, record it as crashed: git claimset doctor --close "+u.Name(), "%s is open, and this machine cannot tell whether it still runs", describe(u))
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

func (v *visit) pushes() error {
	if !v.Study.Anchors() {
		return nil
	}
	f, err := v.Study.Fork()
	switch remote := v.Study.Remote(); {
	case v.Code.RemoteURL(remote) == "":
		v.add(Problem, "push", "git claimset setup --study "+v.Name+" --remote REMOTE", "this clone has no remote %s to push the study to", remote)
	case len(f.Ours) > 0 && len(f.Theirs) > 0:
		v.add(Advice, "push", "git claimset sync", "%s not pushed, and %s has %d that this clone lacks", prose.Count(len(f.Ours), "commit"), remote, len(f.Theirs))
	case len(f.Ours) > 0:
		v.add(Advice, "push", "git claimset anchor", "%s not pushed, and so in this clone only", prose.Count(len(f.Ours), "commit"))
	}
	return err
}

func (v *visit) apart() error {
	mixtures, err := v.Study.Mixtures()
	for _, m := range mixtures {
		v.add(Problem, "code", m.Hint, "%s", m.Message)
	}
	return err
}

func (v *visit) hooks() error {
	statuses, err := hooks.Local.Statuses(v.Code.Repo)
	for _, s := range statuses {
		if s.State != hooks.Active {
			f := v.add(Advice, "hooks", s.Remedy, "the %s hook is %s", s.Hook, s.State)
			f.Study, f.Detail = "", s.Note
		}
	}
	return err
}

// validity reports what is wrong with the record itself, once the checkout is sound.
func (v *visit) validity() error {
	if AnyProblem(v.found) {
		return nil
	}
	r, err := v.Verify(refs.VerifyOptions{})
	if err != nil || r.OK {
		return err
	}
	first := r.Errors[0]
	v.add(Problem, "record", "git claimset verify", "%s does not verify, and git holds nothing better: %s", record.MainLogPath, prose.Count(len(r.Errors), "error")).Detail = first.Error()
	return nil
}
