package recordcmd

import (
	"cmp"
	"strings"

	"claimset/cmd/cli/internal/command"
	"claimset/git-claimset/event"
	"claimset/git-claimset/rules"
)

// Extension is git claimset extension.
var Extension = &command.Verb{
	Name: "extension", Access: command.Writes,
	Summary: "declare an extension of the format",
	Help: `A command that needs an extension declares it, so this is seldom typed. An agent
cannot declare one once its own log has begun: declare it before the agents start.`,
	Example: `git claimset extension qualitative`,
	Args:    []command.Arg{{Name: "NAME", Help: "the extension, such as qualitative"}},
	Declare: func(f *command.Flags) command.Action {
		var b event.Extension
		f.Text(&b.Version, "version", "its version; else the one that this tool knows")
		return func(c *command.Call) error {
			x := rules.ExtensionNamed(c.Arg(0))
			if x == nil {
				return rules.Refuse(rules.L30, "this tool knows no extension %q", c.Arg(0)).Try("it knows %s", strings.Join(rules.ExtensionNames(), ", "))
			}
			b.Name, b.Version = x.Name, cmp.Or(b.Version, x.Version)
			return c.Append(&b)
		}
	},
}
