package cli

import (
	"claimset/git-claimset/event"
	"claimset/git-claimset/rules"
	"claimset/refs"
)

func declareVersion(f *Flags, version *string) {
	Choice(f, version, "spec-version", event.StartingVersions(), "the version of the specification that a new study follows; by default "+event.DefaultVersion.String())
}

// keepsVersion refuses to pass over a version that was asked of a study which exists.
func (c *Call) keepsVersion(asked string, done []refs.Setup) error {
	if asked == "" || done[0].Outcome == refs.Created || c.DryRun {
		return nil
	}
	_, r, err := c.Load()
	if err == nil && r.Features.Version.String() != asked {
		return rules.Refuse(rules.Layout, "the study %s was begun under v%s, and a record keeps its version", done[0].Name, r.Features.Version).
			Try("leave out --spec-version, or start a study with another name")
	}
	return err
}
