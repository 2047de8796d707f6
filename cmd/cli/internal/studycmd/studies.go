package studycmd

import (
	"fmt"

	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/prose"
	"claimset/refs"
)

// Studies is git claimset studies.
var Studies = &command.Verb{
	Name:    "studies",
	Summary: "list the repository's studies",
	Help: `Lists the studies that are checked out and those that were fetched, each as it
stood at the last fetch. It uses no network.`,
	Example: `git claimset studies`,
	Declare: func(*command.Flags) command.Action {
		return func(c *command.Call) error {
			listed, err := refs.Studies(c.Session().Where())
			if err != nil {
				return err
			}
			if len(listed) == 0 {
				c.Say(lab.Info, "there is no study here; git claimset setup attaches the remote's, or starts one")
			}
			rows := make([]studyRow, len(listed))
			for i, study := range listed {
				rows[i] = describeStudy(study)
			}
			c.Print(rows, func() {
				for _, row := range rows {
					c.Linef("%s", row)
				}
			})
			return nil
		}
	},
}

type studyRow struct {
	Study    string `json:"study"`
	Branch   string `json:"branch"`
	Path     string `json:"path"`
	Attached bool   `json:"attached"`
	Events   int    `json:"events"`
	Open     int    `json:"open"`
	Pending  int    `json:"pending"`
	Unpushed int    `json:"unpushed"`
	Behind   int    `json:"behind,omitempty"`
	OnBranch bool   `json:"on_branch"`
	Desk     bool   `json:"desk"`
	Error    string `json:"error,omitempty"`
}

func describeStudy(s refs.Listed) studyRow {
	row := studyRow{
		Study: s.Name, Branch: refs.BranchPrefix + s.Name, Path: app.ShortPath(s.Dir),
		Attached: s.Attached, Unpushed: s.Unpushed, Behind: s.Behind, OnBranch: s.OnBranch, Desk: s.Desk,
	}
	if s.Err != nil {
		row.Error = s.Err.Error()
	} else {
		row.Events, row.Open, row.Pending = len(s.Record.Own()), len(s.Record.OpenHypotheses()), len(s.Record.PendingTests())
	}
	return row
}

func (r studyRow) String() string {
	line := fmt.Sprintf("%s: %d events, %d open hypotheses, %d pending plans", r.Study, r.Events, r.Open, r.Pending)
	switch {
	case r.Error != "":
		return r.Study + ": cannot be read: " + r.Error
	case !r.OnBranch:
		return line + "; not on a study branch"
	case !r.Attached:
		return line + "; not attached"
	case r.Desk:
		return line + "; desk mode"
	case r.Behind > 0:
		return fmt.Sprintf("%s; %s not pushed, and %d fetched that git claimset sync takes in", line, prose.Count(r.Unpushed, "commit"), r.Behind)
	case r.Unpushed > 0:
		return fmt.Sprintf("%s; %s not pushed", line, prose.Count(r.Unpushed, "commit"))
	}
	return line
}
