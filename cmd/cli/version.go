package cli

import (
	"runtime/debug"

	"claimset/git-claimset/event"
	"claimset/refs/git"
)

// install.sh sets these through the linker.
var (
	// Version is the version of this tool.
	Version = "0.1.0"
	// installedFrom is URL@COMMIT, from which others can build the same tool.
	installedFrom string
)

type buildInfo struct {
	Version   string `json:"version"`
	LabRecord string `json:"lab_record"`
	Backend   string `json:"backend"`
	Commit    string `json:"commit,omitempty"`
	Source    string `json:"source,omitempty"`
}

func init() {
	register(&Verb{
		Name: "version", Group: Upkeep, Order: 90,
		Summary: "print the version and the build",
		Help: `Names this tool's version, the latest version of the lab record that it knows,
and what it reads git objects with.`,
		Example: `git claimset version`,
		Declare: func(*Flags) Action {
			return func(c *Call) error {
				b := buildInfo{Version, event.LatestVersion.String(), git.Backend, builtFrom(), installedFrom}
				c.Print(b, func() {
					c.Linef("git claimset %s (lab record %s, build: %s)", b.Version, b.LabRecord, b.Backend)
					if b.Source != "" {
						c.Linef("installed from %s", b.Source)
					}
				})
				return nil
			}
		},
	})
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
