// Package anchor pushes the logs of a lab that has no study branch to an anchor branch (§7.1),
// and verifies them against it.
package anchor
