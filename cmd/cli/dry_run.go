package cli

import (
	"fmt"

	"claimset/git-claimset/lab"
)

// would ends a dry run that has no event to show, by saying what was left undone.
func (c *Call) would(format string, args ...any) error {
	what := fmt.Sprintf(format, args...)
	c.Print(struct {
		DryRun bool   `json:"dry_run"`
		Would  string `json:"would"`
	}{true, what}, func() { c.Linef("would %s", what) })
	c.Say(lab.Info, "dry run: nothing was written")
	return nil
}
