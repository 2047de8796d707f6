package papercmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app/papers"
	"claimset/git-claimset/prose"
)

// Package is git claimset package.
var Package = &command.Verb{
	Name: "package", Access: command.Inspects, Changes: true,
	Summary: "build the package in which a claimset is submitted",
	Help: `Writes a BagIt package with the claimset and every file that it names by a relative
path, each with the hash that the claimset gives. It holds no private file.`,
	Example: `git claimset package claimset/deltas/deltas.claimset.json -o ../deltas.zip`,
	Args:    []command.Arg{{Name: "FILE", Help: "the completed claimset"}},
	Declare: func(f *command.Flags) command.Action {
		output := f.StringP("output", "o", "", "the new `PATH`: a zip file if it ends in .zip, and else a folder")
		f.Require("output")
		return func(c *command.Call) error {
			p, err := papers.Package(c.Session(), c.Arg(0), *output)
			if err != nil {
				return err
			} else if c.DryRun {
				return c.Would("write %s, with %s", p.Output, prose.Count(len(p.Files), "file"))
			}
			c.Print(p, func() { c.Linef("Wrote %s: %s, %d bytes", p.Output, prose.Count(len(p.Files), "file"), p.Bytes) })
			return nil
		}
	},
}
