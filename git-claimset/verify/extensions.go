package verify

import (
	"claimset/git-claimset/literature"
	"claimset/git-claimset/qualitative"
)

// RegisterExtensions registers every extension that this tool knows (§2.1).
// [Lab] and [Chains] call it. A program that reads a record without verifying it
// should call it first. Calls after the first do nothing.
func RegisterExtensions() {
	literature.Register()
	qualitative.Register()
}
