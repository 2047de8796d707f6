package checkcmd

import (
	"fmt"
	"slices"
	"strings"

	"claimset/cmd/cli/internal/command"
	"claimset/git-claimset/event"
	"claimset/git-claimset/gate"
)

// gateList is the value of --fail-on.
type gateList []gate.Name

func declareGates(f *command.Flags, names *[]gate.Name) {
	f.Var((*gateList)(names), "fail-on", "also fail on each `GATE`: "+event.Join(gate.Names(), ", "))
	f.Several("fail-on")
}

func (l *gateList) Set(s string) error {
	for word := range strings.SplitSeq(s, ",") {
		name := gate.Name(strings.TrimSpace(word))
		if !slices.Contains(gate.Names(), name) {
			return fmt.Errorf("%q is not one of %s", name, event.Join(gate.Names(), ", "))
		}
		*l = append(*l, name)
	}
	return nil
}

func (l *gateList) String() string { return event.Join(*l, ",") }
func (*gateList) Type() string     { return "stringArray" }
