// Package history reads the commits of a branch that holds a lab: what each one appended to
// the logs, and the attempts that its trailers open and close.
package history
