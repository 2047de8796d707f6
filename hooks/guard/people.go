package guard

import (
	"claimset/git-claimset/rules"
)

// checkWriter refuses the commands of this tool that only a person may give in their
// own name. An agent gives them with --on-behalf-of, and the person's words.
func (s *shell) checkWriter(args []string) {
	c := scan(args, "by study lab on-behalf-of words comment why channel given-at supersedes repeated-by defect")
	operands := c.operands
	if len(operands) > 0 && operands[0] == "lab" {
		operands = operands[1:]
	}
	if len(operands) == 0 || c.has("h help dry-run") {
		return
	}
	switch verb := operands[0]; {
	case (verb == "approve" || verb == "void" || verb == "retry") && !c.has("on-behalf-of"):
		s.refuse(rules.Refuse(rules.L22, "git claimset %s speaks for a person, and an agent never writes in a person's name", verb).
			Try(`ask the person, wait for the answer, and record it as yourself with --on-behalf-of PERSON --words "their reply"`))
	case verb == "confirm" && (len(operands) > 1 || c.has("all")):
		s.refuse(rules.Refuse(rules.L22, "only the person confirms an approval").Try("ask them to run git claimset confirm in a terminal of their own"))
	}
}
