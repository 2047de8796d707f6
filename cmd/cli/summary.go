package cli

import (
	"os"
	"path/filepath"

	"claimset/git-claimset/experiment"
	"claimset/git-claimset/record"
	"claimset/git-claimset/report"
)

func init() {
	register(&Verb{
		Name: "summary", Group: Reading, Order: 10, Access: Reads,
		Summary: "show where the study stands",
		Help: `Lists the questions with their hypotheses, the plans that are pending or decided,
the strength of each finding, what needs a second look, approvals, open disputes
and the latest decisions. Read it when you pick up the work. It also names the
result files in out/, outputs/ and results/ that no run holds.`,
		Example: `git claimset summary`,
		Declare: func(*Flags) Action {
			return func(c *Call) error {
				logs, r, err := c.Load()
				if err != nil {
					return err
				}
				code, open, err := c.surroundings()
				if err == nil {
					summary := report.Summarise(logs, r, code, open)
					summary.Assessment = c.place.Graph(r).Assess()
					summary.Unrecorded = c.unrecordedFiles(r)
					c.printView(summary)
				}
				return err
			}
		},
	})
}

func (c *Call) unrecordedFiles(r *record.Record) []string {
	top := "."
	if c.place.Code != nil {
		top = c.place.Code.Top
	}
	return experiment.Unrecorded(os.DirFS(top), r, func(dir string) bool { return c.place.Holds(filepath.Join(top, dir)) })
}
