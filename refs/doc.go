// Package refs keeps lab records in git: each study on a branch of its own,
// checked out beside the code, with every change committed and pushed (§3, §7.1).
//
// A command starts at [Find], which returns the [Place] of a lab. Its keeper is
// a [Study] if the lab has a study branch; a plain folder may instead have its
// logs pushed to an anchor branch. [SetUp], [Adopt] and [Place.Move] decide which.
//
// The hooks and the pull-request check need no checkout: [AuditStudy],
// [AuditAnchors] and [Separation] judge what a ref gains from objects alone.
package refs
