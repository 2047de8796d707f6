package command

import (
	"runtime/debug"

	"claimset/git-claimset/event"
	"claimset/refs/git"
)

type buildInfo struct {
	Version   string `json:"version"`
	LabRecord string `json:"lab_record"`
	Backend   string `json:"backend"`
	Commit    string `json:"commit,omitempty"`
	Source    string `json:"source,omitempty"`
}

// VersionVerb is git claimset version.
var VersionVerb = &Verb{
	Name:    "version",
	Summary: "print the version and the build",
	Help: `Names this tool's version, the latest version of the lab record that it knows,
and what it reads git objects with.`,
	Example: `git claimset version`,
	Declare: func(*Flags) Action {
		return func(c *Call) error {
			b := buildInfo{c.program.Version, event.LatestVersion.String(), git.Backend, builtFrom(), c.program.Source}
			c.Print(b, func() {
				c.Linef("git claimset %s (lab record %s, build: %s)", b.Version, b.LabRecord, b.Backend)
				if b.Source != "" {
					c.Linef("installed from %s", b.Source)
				}
			})
			return nil
		}
	},
}

// builtFrom returns the commit that the binary was built from, if Go recorded it.
func builtFrom() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				return setting.Value
			}
		}
	}
	return ""
}
