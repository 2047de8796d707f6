package papers

import (
	"path/filepath"
	"slices"
	"strings"

	"claimset/cmd/internal/app"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/publish"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/refs"
)

// Publish writes a copy of the record to dir, without what the request withholds.
func Publish(s *app.Session, r publish.Request, dir string) (*publish.Copy, error) {
	place, err := s.Open()
	if err != nil {
		return nil, err
	}
	if place.Holds(dir) {
		return nil, rules.Refuse(rules.Layout, "%s is inside the record, and the copy must be apart from it", dir).Try("name a folder elsewhere")
	}
	verified, err := place.Verify(refs.VerifyOptions{})
	if err != nil {
		return nil, err
	}
	if err := verified.Refusal(); err != nil {
		return nil, err
	}
	for i, file := range r.Files {
		r.Files[i] = outputPath(place, file)
	}
	published, err := publish.Prepare(place.FS(), verified.Logs, r)
	if err != nil {
		return nil, err
	}
	if s.DryRun {
		return published, publish.CheckVacant(dir)
	}
	if err := published.Write(dir); err != nil {
		return nil, err
	}
	if r.Reason != "" && place.Study != nil {
		published.Warnings = slices.Insert(published.Warnings, 0,
			"what is withheld remains in the history of "+place.Study.Branch()+", for everyone who can read its remote: share the copy, not the repository")
	}
	s.Warn(prose.Abridge(published.Warnings)...)
	for _, file := range prose.Abridge(published.LeftOut) {
		s.Say(lab.Info, "left out, with its hash kept: %s", file)
	}
	return published, nil
}

// outputPath returns the path in the lab of an output that the user named from
// the working directory, from the lab or from its runs folder.
func outputPath(place *refs.Place, typed string) string {
	if file, inLab := refs.Within(place.Dir, typed); inLab {
		return file
	}
	return record.RunsDir + "/" + strings.TrimPrefix(filepath.ToSlash(filepath.Clean(typed)), record.RunsDir+"/")
}
