package papers

import (
	"path/filepath"

	"claimset/cmd/internal/app"
	"claimset/git-claimset/export"
	"claimset/git-claimset/rules"
	"claimset/refs"
	"claimset/refs/git"
)

// Tagged is a version of a paper.
type Tagged struct {
	Tag    string  `json:"tag"`
	Commit git.OID `json:"commit"`

	Licensed bool   // whether the paper names its licence
	Remote   string // where the tag could be pushed, if anywhere
}

// Tag marks the committed version of a paper, if it matches the record.
func Tag(s *app.Session, o Options, file, message string) (*Tagged, error) {
	if _, err := refs.StudyOfPaper(file); err != nil {
		return nil, err
	}
	place, err := openStudyOf(s, file)
	if err != nil {
		return nil, err
	}
	if place.Study == nil || !git.SameFile(place.Study.Dir, filepath.Dir(file)) {
		return nil, rules.Refuse(export.Rule, "%s is not on a study branch, so there is no commit to tag", file)
	}
	paper, err := place.Study.CommittedPaper(file)
	if err != nil {
		return nil, err
	}
	completed, result, err := compare(s, o, file, paper.Content)
	if err != nil {
		return nil, err
	}
	var differences []*rules.Violation
	for _, item := range result.Differences {
		differences = append(differences, rules.Refuse(export.Rule, "%s does not match the record at %s", filepath.Base(file), item))
	}
	if err := rules.Err(differences); err != nil {
		return nil, err
	}
	tag, err := place.Study.Tag(paper, message)
	if err != nil {
		return nil, err
	}
	return &Tagged{Tag: tag, Commit: paper.Commit, Licensed: !completed.Paper.Licence.IsNull(), Remote: place.Study.Remote()}, nil
}
