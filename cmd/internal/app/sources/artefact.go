package sources

import (
	"os"
	"regexp"

	"claimset/cmd/internal/app"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/runner"
)

// addressPattern matches the start of a URI or a bare DOI. A single letter is a Windows drive.
const addressPattern = `^([A-Za-z][A-Za-z0-9+.-]+:|10\.\d{4,}/)`

// AddArtefact registers a file that is not a run's output, with its hash if it is local.
func AddArtefact(s *app.Session, b *event.Artefact) (*lab.Change, error) {
	if err := hashArtefact(s, b); err != nil {
		return nil, err
	}
	return s.Append(b)
}

// hashArtefact fills in the hash of a local file. It refuses a path that does not
// exist, since a mistyped one would stay in the record for good.
func hashArtefact(s *app.Session, b *event.Artefact) error {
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
			s.Say(lab.Warning, "%s is not a plain file, so no hash is recorded", path)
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
