// Package setup creates studies, moves labs, and adopts a lab from the code branch onto
// a branch of its own (§3.3, §3.4).
package setup
