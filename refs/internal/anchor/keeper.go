package anchor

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
	"claimset/refs/internal/layout"
)

// How often a record is anchored on its anchor branch.
const (
	EveryPlan  = "plan"
	EveryEvent = "event"
)

// A Keeper is the lab.Keeper of a folder whose logs are pushed to a branch
// of their own (§7.1). The user commits the folder itself, with the code.
type Keeper struct {
	lab.Folder
	lab    *lab.Lab
	Config lab.AnchorConfig
}

// KeeperFor returns the keeper that a configuration asks for, or nil.
func KeeperFor(l *lab.Lab, config lab.Config) *Keeper {
	if config.Record != nil || config.Anchor == nil || config.Anchor.Service != record.GitRemote {
		return nil
	}
	return &Keeper{lab: l, Config: *config.Anchor}
}

// Anchors implements lab.Keeper.
func (*Keeper) Anchors() bool { return true }

// Publish implements lab.Keeper.
func (k *Keeper) Publish(c *lab.Change) error {
	due := func(e *event.Event) bool { return e.Type == event.TypePlan || k.Config.Every == EveryEvent }
	if !slices.ContainsFunc(c.Events, due) {
		return nil
	}
	if _, err := k.Push(); err != nil {
		return fmt.Errorf("recorded, but not anchored: %w\ngit claimset anchor tries again", err)
	}
	return nil
}

// Refresh implements lab.Keeper. Other people's work arrives by git merge, so all
// it does is anchor plans that are not anchored yet.
func (k *Keeper) Refresh() bool {
	logs, err := k.lab.Load()
	if err != nil {
		return false
	}
	waits := func(e *event.Event) bool {
		return e.Type == event.TypePlan && record.AnchorBetween(logs.Receipts, e, nil) == nil
	}
	if !slices.ContainsFunc(logs.All(), func(log *record.Log) bool { return slices.ContainsFunc(log.Events, waits) }) {
		return false
	}
	if _, err = k.Push(); err != nil {
		k.lab.Say(lab.Warning, "a plan cannot be anchored: %v", err)
	}
	return err == nil
}

// BranchName returns the name of the branch that r is anchored on.
func (k *Keeper) BranchName(r *record.Record) string {
	return cmp.Or(k.Config.Branch, path.Join(layout.AnchorPrefix, r.Study()))
}

// Push pushes the logs and records the receipt.
func (k *Keeper) Push() (r record.Receipt, err error) {
	release, err := k.lab.Hold("push")
	if err != nil {
		return r, err
	}
	defer release()
	var texts lab.Texts
	if err := k.lab.WhenCommitted(func(settled lab.Texts) error { texts = settled; return nil }); err != nil {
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
	b, err := open(k.lab.Dir, main, k.Config.Remote, k.BranchName(main))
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
	_, err = k.lab.Store(func(tx *lab.Tx) error {
		tx.AddReceipts(record.NewReceipts(tx.Logs.Receipts, []record.Receipt{r}))
		return nil
	})
	k.lab.Say(lab.Info, "pushed %s at seq %d (%s)", b.name, r.Seq, git.OID(r.Push().Commit).Short())
	return r, err
}

// Enable configures l to be anchored on a branch, and installs its keeper.
func Enable(l *lab.Lab, want lab.AnchorConfig) error {
	var config lab.Config
	_, err := l.Store(func(tx *lab.Tx) (err error) {
		if config, err = lab.ReadConfig(l.FS()); err != nil {
			return err
		}
		was := cmp.Or(config.Anchor, &lab.AnchorConfig{})
		branch := cmp.Or(want.Branch, (&Keeper{Config: *was}).BranchName(tx.Main()))
		b, err := open(l.Dir, tx.Main(), cmp.Or(want.Remote, was.Remote), branch)
		if err != nil {
			return err
		}
		defer b.code.Close()
		if want.Remote != "" && b.remote != want.Remote {
			return errNoRemote(want.Remote)
		}
		for _, ref := range []string{layout.Heads + branch, b.tracking()} {
			tip, err := b.code.Resolve(ref)
			if err = cmp.Or(err, b.checkOnlyLogs(tip)); err != nil {
				return err
			}
		}
		config.Anchor = &lab.AnchorConfig{Service: record.GitRemote, Remote: b.remote, Branch: branch, Every: cmp.Or(want.Every, was.Every, EveryPlan)}
		tx.Configure(config)
		return nil
	})
	if err == nil {
		l.Keeper = KeeperFor(l, config)
	}
	return err
}
