package cli

import (
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/refs"
)

func init() {
	register(&Verb{
		Name: "move", Group: Upkeep, Order: 15, Access: Writes, Without: []string{"supersedes"},
		Summary: "move a lab that has no study branch, and record where it went",
		Help: `Moves the lab's folder, by default to claimset/NAME/lab, from where setup --adopt
gives it a branch. Here --study is the name that the lab is to have. Paths in
earlier events stay as they were written, and are read through the relocation.`,
		Example: `git claimset move --study cache-size --also bench=claimset/cache-size/code
git claimset move --lab notes/lab --to archive/lab`,
		Declare: func(f *Flags) Action {
			var o refs.MoveOptions
			var also []string
			f.Text(&o.To, "to", "the `DIR` that the lab's folder becomes")
			f.Each(&also, "also", "move a file or folder that the record names as well, as `OLD=NEW`")
			return func(c *Call) error {
				for _, pair := range also {
					from, to, _ := strings.Cut(pair, "=")
					if from == "" || to == "" {
						return usagef("--also takes OLD=NEW, not %q", pair)
					}
					o.Also = append(o.Also, event.Move{From: from, To: to})
				}
				return moveLab(c, o)
			}
		},
	})
}

func moveLab(c *Call, o refs.MoveOptions) error {
	o.Study, o.By = c.Study, c.Writer
	if where := c.Where().ToMove(); where.Lab != "" || where.Study == "" {
		c.Lab, c.Study = where.Lab, ""
	}
	place, err := c.Open()
	if err != nil {
		return err
	}
	change, err := place.Move(o)
	if err != nil {
		return err
	}
	c.PrintChange(change)
	for _, e := range change.Events {
		switch move := event.As[event.Relocation](e); {
		case c.DryRun:
			c.Say(lab.Info, "dry run: the lab would move from %s to %s", move.From, move.To)
		case place.Code != nil && record.Under(move.To, refs.Folder):
			c.Say(lab.Info, "the lab is at %s; give it its branch next: git claimset setup --study %s --adopt", move.To, move.Study)
		default:
			c.Say(lab.Info, "the lab is at %s", move.To)
		}
	}
	return nil
}
