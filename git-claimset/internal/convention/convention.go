// Package convention encodes and decodes the meanings that this tool adds to the
// specification's format. Each is stored as an ordinary event or field, which other
// tools read without harm.
//
// There is one file for each convention, and docs/dev/formats.md lists them. IDs go
// in reference fields, so that they are rewritten when events are renumbered. Code
// outside git-claimset reaches the conventions through package record.
package convention
