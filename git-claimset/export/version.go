package export

import (
	"fmt"
	"slices"

	"claimset/git-claimset/literature"
	"claimset/git-claimset/record"
)

// The versions of the claimset specification that export writes.
const (
	// SchemaVersion is the version of a draft unless Options.Version names another.
	SchemaVersion = "0.41"
	// LaterVersion also holds planned estimates, void plans, premises, literature
	// reviews, outside contributors and the flag diagnostic_missing.
	LaterVersion = "0.44"
	// AsNeeded chooses LaterVersion if the record holds any of those, and else SchemaVersion.
	AsNeeded = "as needed"
)

// features says what a version of the claimset specification can hold.
type features struct {
	version string

	estimates  bool // planned estimates, the flag diagnostic_missing, premises, literature reviews
	synthesis  bool // the novelty synthesis
	notClaimed bool // verdicts without a claim, credit roles, contributors' keys in lab IDs
}

// featuresOf returns the features of a version. One that is not of the form 0.N
// has those of SchemaVersion.
func featuresOf(version string) features {
	var minor int
	if _, err := fmt.Sscanf(version, "0.%d", &minor); err != nil {
		return features{version: SchemaVersion}
	}
	return features{version: version, estimates: minor >= 42, synthesis: minor >= 43, notClaimed: minor >= 44}
}

// chooseVersion decides which version of the specification the draft follows.
func (b *builder) chooseVersion() {
	version := b.options.Version
	if version == AsNeeded && b.needsLaterVersion() {
		version = LaterVersion
	}
	b.features = featuresOf(version)
}

// needsLaterVersion reports whether SchemaVersion would drop something that the paper reports.
func (b *builder) needsLaterVersion() bool {
	r := b.record
	for _, h := range b.hypotheses() {
		for _, o := range outcomesOf(r, h) {
			if len(o.premises()) > 0 || o.test != nil && (o.test.Void() != nil || len(o.test.MissingDiagnostics()) > 0) {
				return true
			}
		}
	}
	return slices.ContainsFunc(b.estimations(), (*record.Test).Decided) || r.Declared(literature.Name) || len(contributorKeys(r)) > 0
}
