package cli

import (
	"claimset/cmd/cli/internal/agentcmd"
	"claimset/cmd/cli/internal/checkcmd"
	"claimset/cmd/cli/internal/command"
	"claimset/cmd/cli/internal/explorecmd"
	"claimset/cmd/cli/internal/hookcmd"
	"claimset/cmd/cli/internal/manuscriptcmd"
	"claimset/cmd/cli/internal/pagecmd"
	"claimset/cmd/cli/internal/papercmd"
	"claimset/cmd/cli/internal/peoplecmd"
	"claimset/cmd/cli/internal/plancmd"
	"claimset/cmd/cli/internal/readcmd"
	"claimset/cmd/cli/internal/recordcmd"
	"claimset/cmd/cli/internal/runcmd"
	"claimset/cmd/cli/internal/sourcecmd"
	"claimset/cmd/cli/internal/studycmd"
	"claimset/cmd/cli/internal/synccmd"
	"claimset/cmd/cli/internal/verdictcmd"
)

// table lists every verb under its heading, in the order of help.
var table = [...][]*command.Verb{
	command.Starting: {
		studycmd.Demo,
		studycmd.Setup,
		peoplecmd.Actor,
		studycmd.Studies,
		studycmd.LabInit,
	},
	command.Testing: {
		recordcmd.Question,
		recordcmd.Hypothesis,
		plancmd.Plan,
		plancmd.Power,
		runcmd.Run,
		runcmd.Import,
		explorecmd.Python,
		runcmd.Compare,
		verdictcmd.Verdict,
		plancmd.Retry,
		runcmd.Reproduce,
		runcmd.Get,
		verdictcmd.Status,
	},
	command.Reading: {
		readcmd.Next,
		peoplecmd.Inbox,
		readcmd.Summary,
		explorecmd.Runs,
		explorecmd.Diff,
		explorecmd.Plot,
		explorecmd.Tail,
		pagecmd.Open,
		readcmd.List,
		readcmd.Show,
		readcmd.Why,
		readcmd.Impact,
		readcmd.View,
		checkcmd.Verify,
		checkcmd.Audit,
	},
	command.Recording: {
		recordcmd.Note,
		recordcmd.Decide,
		recordcmd.Term,
		recordcmd.Assume,
		plancmd.Link,
		verdictcmd.Void,
		verdictcmd.Retract,
		peoplecmd.Approve,
		peoplecmd.Confirm,
		recordcmd.Deviate,
		peoplecmd.Check,
		recordcmd.Artefact,
	},
	command.Sources: {
		sourcecmd.Capture,
		sourcecmd.Quote,
		sourcecmd.Code,
		sourcecmd.Count,
		recordcmd.Extension,
	},
	command.Sharing: {
		synccmd.Anchor,
		plancmd.Prereg,
		recordcmd.Paper,
		papercmd.Export,
		synccmd.Sync,
		papercmd.Tag,
		papercmd.Package,
		manuscriptcmd.Numbers,
		manuscriptcmd.Table,
		manuscriptcmd.Check,
		pagecmd.Page,
		papercmd.Graph,
		papercmd.Publish,
	},
	command.Guarding: {
		hookcmd.HooksInstall,
		hookcmd.HooksStatus,
		hookcmd.HooksUninstall,
		hookcmd.Protect,
		peoplecmd.KeyAdd,
		peoplecmd.KeyList,
		peoplecmd.KeyRemove,
		checkcmd.CI,
	},
	command.Agents: {
		agentcmd.Init,
		readcmd.Context,
		agentcmd.Guard,
		agentcmd.MCP,
		agentcmd.Start,
		agentcmd.Merge,
	},
	command.Upkeep: {
		synccmd.Doctor,
		studycmd.Move,
		synccmd.Notes,
		command.CompletionVerb,
		command.VersionVerb,
		command.HelpVerb,
		command.CompleteVerb,
		sourcecmd.Counter,
		runcmd.SlurmCell,
		runcmd.SlurmCollect,
		hookcmd.Hook,
		agentcmd.Briefing,
	},
}

// everyday names the verbs that take a study from start to paper, in that order.
var everyday = []string{"setup", "actor", "question", "hypothesis", "plan", "run", "verdict", "runs", "next", "summary", "verify", "page", "export"}
