// Command git-claimset keeps the lab record of a study on a git branch.
package main

import (
	"os"

	"claimset/cmd/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }
