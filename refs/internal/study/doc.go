// Package study keeps a lab on its own branch: it checks the branch out, commits changes,
// pushes them, and replays them when another clone pushed first.
package study
