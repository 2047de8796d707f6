// Package agentcmd declares the verbs that serve coding agents.
package agentcmd

import (
	"cmp"
	"slices"
	"strings"

	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app"
	"claimset/git-claimset/lab"
	"claimset/hooks/harness"
	"claimset/refs"
)

const allAgents = "all"

// Init is git claimset init.
var Init = &command.Verb{
	Name:    "init",
	Summary: "prepare the project for coding agents",
	Help: `Writes one marked block in AGENTS.md and, for each harness, a line that imports
it, a skill and the MCP entry. --guard adds the guard and the opening briefing.
What your files already hold is kept, and running it again changes nothing.

Without --agent it takes the harnesses that are set up already, or else those whose
files the project has, and the one that it runs in. To start a study, use setup.`,
	Example: `git claimset init --agent claude codex --guard
git claimset init --agent codex --remove`,
	Declare: func(f *command.Flags) command.Action {
		var o initFlags
		f.Words(&o.agents, "agent", "the `NAME` of a harness")
		f.OneOf("agent", append(harness.Names(), allAgents)...)
		f.Switch(&o.Guard, "guard", "also check each tool call, and brief each new session")
		f.Switch(&o.NoSkills, "no-skills", "leave out the skill")
		f.Text(&o.dir, "dir", "the project's `DIR`; else the top of this checkout")
		f.Switch(&o.list, "list", "show each harness's files and whether it is set up")
		f.Switch(&o.dryRun, "dry-run", "say what would change, and write nothing")
		f.Switch(&o.remove, "remove", "take out what init wrote, for the harnesses named or for all")
		return o.run
	},
}

type initFlags struct {
	harness.Options
	agents               []string
	dir                  string
	list, dryRun, remove bool
}

func (o *initFlags) run(c *command.Call) error {
	if o.list && o.remove {
		return app.Usagef("--list changes nothing, so it does not go with --remove")
	}
	project, err := o.project()
	if err != nil {
		return err
	}
	chosen := slices.DeleteFunc(harness.All(), func(h harness.Harness) bool {
		return !slices.Contains(o.agents, h.Name) && !slices.Contains(o.agents, allAgents)
	})
	switch {
	case o.list:
		return listHarnesses(c, project, chosen)
	case o.remove:
		return o.undo(c, project, chosen)
	case len(chosen) == 0:
		if chosen, err = project.InUse(app.Harness()); err != nil {
			return err
		}
	}
	return o.add(c, project, chosen)
}

func (o *initFlags) project() (*harness.Project, error) {
	if o.dir != "" {
		return harness.Open(o.dir)
	}
	code, err := refs.OpenCheckout(".")
	if err != nil {
		return nil, err
	} else if code == nil {
		return harness.Open(".")
	}
	defer code.Close()
	if code.Top == "" {
		return nil, app.Usagef("this repository has no checkout to prepare").Try("run it in a clone, or give --dir")
	}
	return harness.Open(code.Top)
}

func (o *initFlags) add(c *command.Call, project *harness.Project, chosen []harness.Harness) error {
	choose := "git claimset init --guard --agent " + strings.Join(harness.Names(), "|")
	if len(chosen) == 0 && o.Guard {
		return app.Usagef("the project shows no sign of a harness to guard").Try("%s", choose)
	}
	unguarded := slices.DeleteFunc(slices.Clone(chosen), project.Guarded)
	if err := project.Add(chosen, o.Options); err != nil {
		return err
	}
	changes := project.Changes()
	if err := o.save(c, project, changes); err != nil || o.dryRun {
		return err
	}
	switch {
	case len(chosen) == 0:
		c.Say(lab.Info, "found no harness, so wrote only what most of them read; for the rest: %s", choose)
	case len(unguarded) > 0 && !o.Guard:
		c.Say(lab.Info, "nothing stops an agent from editing the record yet; git claimset init --guard does")
	}
	for _, h := range unguarded {
		if o.Guard && h.Trust != "" {
			c.Say(lab.Info, "%s runs the guard only once you %s", h.Title, h.Trust)
		}
		if h.MCPFile() == "" {
			c.Say(lab.Info, "%s takes MCP servers only from your own settings: add the command git claimset mcp --tools core there", h.Title)
		}
	}
	if slices.ContainsFunc(changes, isChange) {
		c.Say(lab.Info, "commit these files before you plan, or runs will record the code as dirty")
	}
	return nil
}

func isChange(change harness.Change) bool { return change.Outcome != harness.Current }

func (o *initFlags) undo(c *command.Call, project *harness.Project, chosen []harness.Harness) error {
	if err := project.Remove(chosen); err != nil {
		return err
	}
	changes := slices.DeleteFunc(project.Changes(), func(change harness.Change) bool { return !isChange(change) })
	if len(changes) == 0 {
		c.Say(lab.Info, "there is nothing to remove")
	}
	return o.save(c, project, changes)
}

func (o *initFlags) save(c *command.Call, project *harness.Project, changes []harness.Change) error {
	if o.dryRun {
		c.Say(lab.Info, "dry run: nothing was written")
	} else if err := project.Save(); err != nil {
		return err
	}
	c.Print(changes, func() {
		for _, change := range changes {
			c.Linef("%s %s", change.Outcome, change.Path)
		}
	})
	return nil
}

type harnessRow struct {
	Agent        string `json:"agent"`
	Name         string `json:"name"`
	Instructions string `json:"instructions"`
	Skills       string `json:"skills"`
	Hooks        string `json:"hooks"`
	MCP          string `json:"mcp,omitempty"`
	SetUp        bool   `json:"set_up"`
	Guarded      bool   `json:"guarded"`
}

func listHarnesses(c *command.Call, project *harness.Project, chosen []harness.Harness) error {
	if len(chosen) == 0 {
		chosen = harness.All()
	}
	installed, err := project.Installed()
	if err != nil {
		return err
	}
	var rows []harnessRow
	for _, h := range chosen {
		rows = append(rows, harnessRow{
			Agent: h.Name, Name: h.Title, Instructions: h.Instructions, Skills: h.Skills,
			Hooks: h.HookConfig()[0].Path, MCP: h.MCPFile(), SetUp: h.Among(installed), Guarded: project.Guarded(h),
		})
	}
	c.Print(rows, func() {
		for _, r := range rows {
			c.Linef("%s (%s): %s", r.Agent, r.Name, r.state())
			c.Linef("  instructions %s, skills %s, hooks %s, MCP %s", r.Instructions, r.Skills, r.Hooks, cmp.Or(r.MCP, "per user"))
		}
	})
	return nil
}

func (r harnessRow) state() string {
	switch {
	case r.SetUp && r.Guarded:
		return "set up, with the guard"
	case r.SetUp:
		return "set up, without the guard"
	case r.Guarded:
		return "the guard only"
	}
	return "not set up"
}
