// Command git-claimset keeps the lab record of a study on a git branch.
package main

import (
	"os"
	"runtime"
	"runtime/debug"

	"claimset/cmd/cli"
)

func main() {
	postponeCollection()
	os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// postponeCollection lets the heap grow to 64 MB before garbage is first looked
// for. Most commands end sooner, and nearly all that they hold is still in use.
func postponeCollection() {
	percent, limit := debug.SetGCPercent(-1), debug.SetMemoryLimit(64<<20)
	runtime.AddCleanup(new([32]byte), func(struct{}) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
	}, struct{}{})
}
