package cli

import (
	"cmp"

	"claimset/git-claimset/event"
	"claimset/git-claimset/rules"
	"claimset/refs"
)

func init() {
	register(&Verb{
		Name: "lab init", Group: Starting, Order: 40, Access: Keeps,
		Summary: "start a lab, in a folder or as a study",
		Help: `With --study it does what setup does for a new study. Otherwise it starts a lab
that is a plain folder, lab or the one that --lab names, which nothing commits.`,
		Example: `git claimset lab init --title "Does a larger cache help?" --lab notes/lab`,
		Declare: func(f *Flags) Action {
			var o refs.SetupOptions
			declareNewLab(f, &o)
			f.Require("title")
			return func(c *Call) (err error) {
				o.DryRun = c.DryRun
				if c.place, err = beginLab(c.Where(), o); err != nil {
					return err
				}
				if c.DryRun {
					return c.would("start a lab at %s", shownPath(c.place.Dir))
				}
				_, r, err := c.Load()
				if err != nil {
					return err
				}
				c.Print(r.Get(event.InitID), func() {
					if s := c.place.Study; s != nil {
						c.Linef("%s %s (on branch %s)", event.InitID, shownPath(c.place.Dir), s.Branch())
					} else {
						c.Linef("%s %s", event.InitID, shownPath(c.place.Dir))
					}
				})
				return nil
			}
		},
	})
}

func beginLab(w refs.Where, o refs.SetupOptions) (*refs.Place, error) {
	if w.Study == "" || w.Lab != "" {
		return refs.Begin(w, cmp.Or(w.Lab, refs.LabDir), o)
	}
	done, err := refs.SetUp(w, o)
	if err != nil {
		return nil, err
	}
	if done[0].Outcome != refs.Created {
		return nil, rules.Refuse(rules.Layout, "the study %s has a lab already", w.Study).Try("git claimset summary --study %s", w.Study)
	}
	return done[0].Place, nil
}
