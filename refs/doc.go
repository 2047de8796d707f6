// Package refs keeps lab records in git: each study on a branch of its own,
// checked out beside the code, with every change committed and pushed (§3, §7.1).
//
// A command starts with [Find], [FindAttached] or [FindReadOnly], which return
// the [Place] of a lab. The lab is a [Study] if it has a study branch; a plain
// folder may instead have its logs pushed to an anchor branch. [SetUp], [Adopt]
// and [Place.Move] create and move labs.
//
// The hooks and the pull-request check need no checkout: [AuditStudy],
// [AuditAnchors] and [Separation] check what a ref gains from git objects alone.
//
// This package finds labs and is the entry point for the layers above it. The
// rest of the work is done by the packages under refs/internal.
package refs
