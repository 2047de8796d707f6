package recordcmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app/sources"
	"claimset/git-claimset/event"
)

// Artefact is git claimset artefact.
var Artefact = &command.Verb{
	Name: "artefact", Access: command.Writes,
	Summary: "register a file that is not a run's output",
	Help: `Records where a data set, figure or manuscript is, and the hash of a local file.
The file itself is not copied into the record.`,
	Example: `git claimset artefact data/words.txt --kind data --description "The word list" --licence CC0-1.0`,
	Args:    []command.Arg{{Name: "PATH_OR_URI", Help: "a file or folder, or an address such as https://... or doi:..."}},
	Declare: func(f *command.Flags) command.Action {
		var b event.Artefact
		command.Choice(f, &b.Kind, "kind", event.ArtefactKinds, "what it is")
		f.Text(&b.Description, "description", "what it holds, as `TEXT`")
		f.Text(&b.Licence, "licence", "the terms on which it may be used")
		f.Text((*string)(&b.Hash), "hash", "sha256:HEX; computed for a local file")
		f.Require("kind", "description")
		return func(c *command.Call) error {
			b.PathOrURI = c.Arg(0)
			return c.Wrote(sources.AddArtefact(c.Session(), &b))
		}
	},
}
