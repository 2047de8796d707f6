package refs

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/refs/git"
)

// How often a record is anchored on its anchor branch.
const (
	EveryPlan  = "plan"
	EveryEvent = "event"
)

// An anchorKeeper is the lab.Keeper of a folder whose logs are pushed to a branch
// of their own (§7.1). The user commits the folder itself, with the code.
type anchorKeeper struct {
	lab.Folder
	lab    *lab.Lab
	config lab.AnchorConfig
}

// anchorKeeperOf returns the keeper that a configuration asks for, or nil.
func anchorKeeperOf(l *lab.Lab, config lab.Config) *anchorKeeper {
	if config.Record != nil || config.Anchor == nil || config.Anchor.Service != record.GitRemote {
		return nil
	}
	return &anchorKeeper{lab: l, config: *config.Anchor}
}

// Anchors implements lab.Keeper.
func (*anchorKeeper) Anchors() bool { return true }

// Publish implements lab.Keeper.
func (a *anchorKeeper) Publish(c *lab.Change) error {
	due := func(e *event.Event) bool { return e.Type == event.TypePlan || a.config.Every == EveryEvent }
	if !slices.ContainsFunc(c.Events, due) {
		return nil
	}
	if _, err := a.anchor(); err != nil {
		return fmt.Errorf("recorded, but not anchored: %w\ngit claimset anchor tries again", err)
	}
	return nil
}

// Refresh implements lab.Keeper. Others' work comes in by git merge, so all that
// it can cure is a plan that is not anchored.
func (a *anchorKeeper) Refresh() bool {
	logs, err := a.lab.Load()
	if err != nil {
		return false
	}
	waits := func(e *event.Event) bool {
		return e.Type == event.TypePlan && record.AnchorBetween(logs.Receipts, e, nil) == nil
	}
	if !slices.ContainsFunc(logs.All(), func(log *record.Log) bool { return slices.ContainsFunc(log.Events, waits) }) {
		return false
	}
	if _, err = a.anchor(); err != nil {
		a.lab.Say(lab.Warning, "a plan cannot be anchored: %v", err)
	}
	return err == nil
}

// branch returns the name of the branch that r is anchored on.
func (a *anchorKeeper) branch(r *record.Record) string {
	return cmp.Or(a.config.Branch, path.Join(AnchorPrefix, r.Study()))
}

// anchor pushes the logs, and files the receipt.
func (a *anchorKeeper) anchor() (r record.Receipt, err error) {
	release, err := a.lab.Hold("push")
	if err != nil {
		return r, err
	}
	defer release()
	var texts lab.Texts
	if err := a.lab.Settled(func(settled lab.Texts) error { texts = settled; return nil }); err != nil {
		return r, err
	}
	logs, err := texts.Usable()
	if err != nil {
		return r, err
	}
	for _, held := range logs.Receipts {
		if err := rules.Err(rules.Receipt(logs, held)); err != nil {
			return r, err
		}
	}
	main := logs.View("")
	b, err := openAnchorBranch(a.lab.Dir, main, a.config.Remote, a.branch(main))
	if err != nil {
		return r, err
	}
	defer b.code.Close()
	const tries = 5 // other working copies anchor on the same branch
	for range tries {
		if r, err = b.push(texts, logs.Receipts); !git.FailedFor(err, git.Diverged) {
			break
		}
	}
	if err != nil {
		return r, err
	}
	_, err = a.lab.Store(func(tx *lab.Tx) error {
		tx.AddReceipts(record.NewReceipts(tx.Logs.Receipts, []record.Receipt{r}))
		return nil
	})
	a.lab.Say(lab.Info, "pushed %s at seq %d (%s)", b.name, r.Seq, git.OID(r.Push().Commit).Short())
	return r, err
}

// Anchor pushes what is not anchored yet, and returns its receipt.
func (p *Place) Anchor() (r record.Receipt, err error) {
	switch k := p.Keeper.(type) {
	case *Study:
		return k.Anchor()
	case offBranch:
		return r, k.refusal
	case *anchorKeeper:
		if r, err = k.anchor(); err != nil && len(rules.Violations(err)) == 0 {
			err = rules.Refuse(rules.Anchor, "the logs were not anchored: %v", err).Try("run git claimset anchor again later")
		}
		return r, err
	}
	return r, rules.Refuse(rules.Anchor, "this lab is a plain folder, with no branch to push").Try("git claimset anchor --git")
}

// UseAnchorBranch has a lab without a study branch anchored from now on. What
// want leaves empty stays as it was configured, or takes its default.
func (p *Place) UseAnchorBranch(want lab.AnchorConfig) error {
	if p.Study != nil {
		return rules.Refuse(rules.Anchor, "the study %s is anchored on its own branch, and needs no other", p.Name).
			Try("git claimset anchor; to name the remote, git claimset setup --study %s --remote NAME", p.Name)
	}
	var config lab.Config
	_, err := p.Store(func(tx *lab.Tx) (err error) {
		if config, err = lab.ReadConfig(p.FS()); err != nil {
			return err
		}
		was := cmp.Or(config.Anchor, &lab.AnchorConfig{})
		branch := cmp.Or(want.Branch, (&anchorKeeper{config: *was}).branch(tx.Main()))
		b, err := openAnchorBranch(p.Dir, tx.Main(), cmp.Or(want.Remote, was.Remote), branch)
		if err != nil {
			return err
		}
		defer b.code.Close()
		if want.Remote != "" && b.remote != want.Remote {
			return errNoAnchorRemote(want.Remote)
		}
		for _, ref := range []string{heads + branch, b.tracking()} {
			tip, err := b.code.Resolve(ref)
			if err = cmp.Or(err, b.checkDedicated(tip)); err != nil {
				return err
			}
		}
		config.Anchor = &lab.AnchorConfig{Service: record.GitRemote, Remote: b.remote, Branch: branch, Every: cmp.Or(want.Every, was.Every, EveryPlan)}
		tx.Configure(config)
		return nil
	})
	if err == nil {
		p.Keeper = anchorKeeperOf(p.Lab, config)
	}
	return err
}
