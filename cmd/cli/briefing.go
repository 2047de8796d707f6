package cli

import (
	"cmp"
	"strings"

	"claimset/hooks/harness"
)

func init() {
	register(&Verb{
		Name: "briefing", Hidden: true,
		Summary: "print context as a harness wants it at the start of a session",
		Declare: func(f *Flags) Action {
			var agent string
			Choice(f, &agent, "agent", harness.Names(), "the `NAME` of the harness")
			f.Require("agent")
			return func(c *Call) error {
				// A session must start in any case: with no study to brief on, it is told why.
				var text, remarks strings.Builder
				Main([]string{"context"}, strings.NewReader(""), &text, &remarks)
				h, _ := harness.Find(agent)
				c.print(h.Briefing(cmp.Or(text.String(), remarks.String())))
				return nil
			}
		},
	})
}
