package rules

import (
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/results"
)

// rows checks a run's description of its results file. Package verify checks the
// file itself (L36).
func (c *Case) rows(b *event.Run) {
	switch rows, f := b.Results, c.Record.Features; {
	case rows == nil:
	case !f.MayHaveRows():
		c.Break(L36, "results are rows from v0.23 on, and this record was begun under v%s", f.Version)
	case rows.Path != results.RowsFile && rows.Path != results.RowsFile+event.Compressed:
		c.Break(L36, "a run's results are in %s or %[1]s%s, not %q", results.RowsFile, event.Compressed, rows.Path)
	case b.Output(rows.Path) == nil:
		c.Break(L36, "its results are in %s, which is not among its outputs", rows.Path)
	case rows.Count < 0 || rows.Count > results.MaxEntries:
		c.Break(L36, "a run has from 0 to %d rows, not %d", results.MaxEntries, rows.Count)
	}
}

// rowsReadable refuses to write a computed verdict while its results cannot be
// read. If it were wrong, it would break L17 and could never be removed.
func (c *Case) rowsReadable(t *record.Test, v record.Verdict) {
	if !c.Writing || !v.Rule.Computed() {
		return
	}
	if err := c.Record.UnreadRows(t.Runs); err != nil {
		c.Break(L17, "the verdict cannot be computed here: %v", err).Try("git claimset doctor --fix restores the file, if git has it")
	}
}
