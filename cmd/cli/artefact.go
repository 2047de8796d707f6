package cli

import (
	"os"
	"regexp"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/runner"
)

func init() {
	register(&Verb{
		Name: "artefact", Group: Recording, Order: 80, Access: Writes,
		Summary: "register a file that is not a run's output",
		Help: `Records where a data set, figure or manuscript is, and the hash of a local file.
The file itself is not copied into the record.`,
		Example: `git claimset artefact data/words.txt --kind data --description "The word list" --licence CC0-1.0`,
		Args:    []Arg{{Name: "PATH_OR_URI", Help: "a file or folder, or an address such as https://... or doi:..."}},
		Declare: func(f *Flags) Action {
			var b event.Artefact
			Choice(f, &b.Kind, "kind", event.ArtefactKinds, "what it is")
			f.Text(&b.Description, "description", "what it holds, as `TEXT`")
			f.Text(&b.Licence, "licence", "the terms on which it may be used")
			f.Text((*string)(&b.Hash), "hash", "sha256:HEX; computed for a local file")
			f.Require("kind", "description")
			return func(c *Call) error {
				b.PathOrURI = c.Arg(0)
				if err := hashArtefact(c, &b); err != nil {
					return err
				}
				return c.Append(&b)
			}
		},
	})
}

// addressPattern matches the start of a URI or a bare DOI. One letter is a drive.
const addressPattern = `^([A-Za-z][A-Za-z0-9+.-]+:|10\.\d{4,}/)`

// hashArtefact fills in the hash of a local file. It refuses a path to nothing,
// since a mistyped one would stay in the record for good.
func hashArtefact(c *Call, b *event.Artefact) error {
	path := b.PathOrURI
	info, err := os.Stat(path)
	switch {
	case err != nil && (b.Hash != "" || regexp.MustCompile(addressPattern).MatchString(path)):
		return nil
	case err != nil:
		return rules.Refuse(rules.Schema, "the artefact cannot be read: %v", err).
			Try("check the path; for a file that is kept elsewhere, give its URI or its --hash")
	case !info.Mode().IsRegular():
		if b.Hash == "" {
			c.Say(lab.Warning, "%s is not a plain file, so no hash is recorded", path)
		}
		return nil
	}
	file, err := runner.HashData(path)
	if err != nil {
		return err
	}
	if b.Hash != "" && b.Hash != file.Hash {
		return rules.Refuse(rules.Schema, "the hash of %s is %s, not %s", path, file.Hash, b.Hash).Try("leave out --hash to record the file as it is")
	}
	b.Hash = file.Hash
	return nil
}
