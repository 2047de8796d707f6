package cli

import (
	"os"
	"slices"

	"claimset/hooks/harness"
)

// adviseOnSandbox follows the report of trouble with the way through the
// harness's sandbox, if that may be the cause. No advice is given twice.
func (c *Call) adviseOnSandbox(trouble string) {
	if advice := harness.SandboxAdvice(os.Getenv, trouble); advice != "" && !slices.Contains(c.advised, advice) {
		c.advised = append(c.advised, advice)
		c.remark("  hint: %s", indentRest(advice))
	}
}
