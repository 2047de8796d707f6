package audit

import (
	"path"
	"slices"
	"strings"

	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/refs/git"
	"claimset/refs/internal/layout"
)

// A CodeRange is the set of commits that are reachable from Tip and not from
// Known.
type CodeRange struct {
	Ref string  // a full ref name, or a label for messages
	Tip git.OID // a commit or a tag; "" for a deletion
	// Known is code that was accepted before. It must hold no tip of a study and
	// no paper tag, which would hide the very history that is looked for.
	Known []git.OID
}

// Separation checks that code and record stay apart (L20): no commit of the
// range is a study's own, and none adds or changes a study's record. Deleting a
// record passes, and so does a paper tag. It reads objects only, and returns at
// most one violation for each study.
func Separation(repo *git.Repo, studies []layout.StudyTip, r CodeRange) ([]*rules.Violation, error) {
	if r.Tip == "" || len(studies) == 0 || layout.PaperTag().MatchString(r.Ref) {
		return nil, nil
	}
	if _, err := repo.Sizes([]git.OID{r.Tip}); err != nil { // a missing tip must not pass for an empty range
		return nil, err
	}
	added, err := repo.Added(r.Tip, r.Known...)
	if err != nil || len(added) == 0 {
		return nil, err
	}
	candidates, err := identify(repo, studies)
	if err != nil {
		return nil, err
	}
	var found []*rules.Violation
	var apart []*identity
	for _, s := range candidates {
		if v := s.checkHistory(r.Ref, added); v != nil {
			found = append(found, v)
		} else {
			apart = append(apart, s)
		}
	}
	copies, err := findCopies(repo, apart, r.Ref, added)
	return append(found, copies...), err
}

func (s *identity) checkHistory(ref string, added []git.OID) *rules.Violation {
	for _, id := range slices.Backward(added) {
		if s.own[id] {
			return s.errMerged(ref, id).Try("a study is never merged with code; git claimset verify --study %s prints the undo", s.name)
		}
	}
	return nil
}

func (s *identity) errMerged(ref string, commit git.OID) *rules.Violation {
	return rules.Refuse(rules.L20, "%s reaches the commit %s, which is the history of the study %s", ref, commit.Short(), s.name)
}

// findCopies inspects every commit, since a later one may remove what an earlier one added.
func findCopies(repo *git.Repo, studies []*identity, ref string, added []git.OID) ([]*rules.Violation, error) {
	var found []*rules.Violation
	for _, id := range added {
		if len(studies) == 0 {
			break
		}
		files, err := introduced(repo, id)
		if err != nil {
			return nil, err
		}
		var clean []*identity
		for _, s := range studies {
			file, err := s.copyAmong(repo, id, files)
			if err != nil {
				return nil, err
			} else if file == "" {
				clean = append(clean, s)
				continue
			}
			found = append(found, rules.Refuse(rules.L20, "%s: the commit %s adds or changes %s, which is the record of the study %s", ref, id.Short(), file, s.name).
				Try("the record belongs on %s%s alone: take it out of that commit (git rebase -i), since removing it in a later one leaves it in history", layout.BranchPrefix, s.name))
		}
		studies = clean
	}
	return found, nil
}

// introduced returns the files in a commit that differ from all of its parents.
func introduced(repo *git.Repo, id git.OID) ([]git.Difference, error) {
	c, err := repo.Commit(id)
	if err != nil {
		return nil, err
	}
	parents := c.Parents
	if len(parents) == 0 {
		parents = []git.OID{""}
	}
	var files []git.Difference
	differsFrom := map[string]int{}
	for _, parent := range parents {
		if repo.Shallow && parent != "" {
			if parent, err = repo.Resolve(string(parent)); err != nil {
				return nil, err
			}
		}
		differences, err := repo.Diff(parent, id)
		if err != nil {
			return nil, err
		}
		for _, d := range differences {
			if differsFrom[d.Path]++; d.New.ID != "" && differsFrom[d.Path] == len(parents) {
				files = append(files, d)
			}
		}
	}
	return files, nil
}

// copyAmong returns the first of a commit's files that is the study's record, or "".
func (s *identity) copyAmong(repo *git.Repo, commit git.OID, files []git.Difference) (string, error) {
	for _, d := range files {
		isRecord := strings.HasPrefix(d.Path+"/", layout.Folder+"/"+s.name+"/") || d.New.Mode == git.Gitlink && s.own[d.New.ID]
		if !isRecord && path.Base(d.Path) == record.MainLogPath {
			first, err := initOf(repo, d.New)
			if err != nil {
				return "", err
			}
			isRecord = s.inits[first]
		}
		if !isRecord {
			continue
		}
		for _, code := range s.adopted {
			if before, err := repo.Reaches(code, commit); before || err != nil {
				return "", err
			}
		}
		return d.Path, nil
	}
	return "", nil
}
