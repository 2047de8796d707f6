package refs

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/refs/git"
)

// A StudyTip is a commit that a study's branch names, here or on a remote. One
// study may have several.
type StudyTip struct {
	Study  string
	Commit git.OID
}

// A CodeRange is what a ref gains: the commits that Tip reaches and none of
// Known does.
type CodeRange struct {
	Ref string  // in full if it is a ref; otherwise what to call the range
	Tip git.OID // a commit or a tag; "" for a deletion
	// Known is code that was accepted before. It must hold no tip of a study and
	// no paper tag, which would hide the very history that is looked for.
	Known []git.OID
}

var (
	branchRef = regexp.MustCompile(`^refs/(?:heads|remotes/[^/]+)/(.+)$`)
	paperTag  = regexp.MustCompile(`^refs/tags/` + BranchPrefix + `[a-z0-9-]+/[a-z0-9-]+/v[0-9]+$`)
)

// branchOf returns the short name of a local or remote-tracking branch, or "".
func branchOf(ref string) string {
	if m := branchRef.FindStringSubmatch(ref); m != nil {
		return m[1]
	}
	return ""
}

// IsCode reports whether a full ref name is a branch, remote-tracking branch or
// tag of the code: not a study branch, an anchor branch or a paper tag.
func IsCode(ref string) bool {
	if strings.HasPrefix(ref, "refs/tags/") {
		return !paperTag.MatchString(ref)
	}
	branch := branchOf(ref)
	_, isStudy := StudyOf(heads + branch)
	first, _, _ := strings.Cut(branch, "/")
	return branch != "" && !isStudy && first != AnchorPrefix
}

// SortRefs tells the studies' tips from the code's, among refs as
// [git.Repo.Refs] gives them. Refs that are neither are left out.
func SortRefs(all map[string]git.OID) (studies []StudyTip, code []git.OID) {
	for _, ref := range slices.Sorted(maps.Keys(all)) {
		switch study, isStudy := StudyOf(heads + branchOf(ref)); {
		case all[ref] == "":
		case isStudy:
			studies = append(studies, StudyTip{study, all[ref]})
		case IsCode(ref):
			code = append(code, all[ref])
		}
	}
	return studies, code
}

// Separation checks that code and record stay apart (L20): no commit of the
// range is a study's own, and none adds or changes a study's record. Deleting a
// record passes, and so does a paper tag. It reads objects only, and returns at
// most one violation for each study.
func Separation(repo *git.Repo, studies []StudyTip, r CodeRange) ([]*rules.Violation, error) {
	if r.Tip == "" || len(studies) == 0 || paperTag.MatchString(r.Ref) {
		return nil, nil
	}
	if _, err := repo.Sizes([]git.OID{r.Tip}); err != nil { // a missing tip must not pass for an empty range
		return nil, err
	}
	added, err := repo.Added(r.Tip, r.Known...)
	if err != nil || len(added) == 0 {
		return nil, err
	}
	suspects, err := identify(repo, studies)
	if err != nil {
		return nil, err
	}
	var found []*rules.Violation
	var apart []*identity
	for _, s := range suspects {
		if v := s.checkHistory(r.Ref, added); v != nil {
			found = append(found, v)
		} else {
			apart = append(apart, s)
		}
	}
	copies, err := findCopies(repo, apart, r.Ref, added)
	return append(found, copies...), err
}

// An identity is what a study can be recognised by in other history.
type identity struct {
	name string
	// own is the first-parent line. Further parents are code, so neither a merge
	// base nor the set of all roots can tell the two apart.
	own   map[git.OID]bool
	inits map[canon.Hash]bool
	// adopted is the code from which the study was adopted, which rightly held it.
	adopted []git.OID
}

func identify(repo *git.Repo, tips []StudyTip) ([]*identity, error) {
	var all []*identity
	for _, tip := range tips {
		i := slices.IndexFunc(all, func(s *identity) bool { return s.name == tip.Study })
		if i < 0 {
			i, all = len(all), append(all, &identity{name: tip.Study, own: map[git.OID]bool{}, inits: map[canon.Hash]bool{}})
		}
		if err := all[i].learn(repo, tip.Commit); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// learn adds a line to the identity, unless no commit of it holds a record: a
// code branch with a study's name must not make all the code a study.
func (s *identity) learn(repo *git.Repo, tip git.OID) error {
	if tip == "" || s.own[tip] {
		return nil
	}
	line, err := repo.Line(tip)
	if err != nil {
		return err
	}
	first, err := firstInit(repo, line)
	if err != nil || first == "" {
		return err
	}
	s.inits[first] = true
	for _, id := range line {
		s.own[id] = true
	}
	if len(line) < 2 {
		return nil
	}
	second, err := repo.Commit(line[1]) // §3.4
	if err == nil {
		s.adopted = append(s.adopted, second.FurtherParents()...)
	}
	return err
}

// firstInit returns the hash of the INIT of the earliest log on a line, or "".
func firstInit(repo *git.Repo, line []git.OID) (canon.Hash, error) {
	for _, id := range line {
		log, err := repo.EntryAt(id, LabDir+"/"+record.MainLogPath)
		if err != nil {
			return "", err
		}
		if first, err := initOf(repo, log); first != "" || err != nil {
			return first, err
		}
	}
	return "", nil
}

// initOf returns the hash of the event that a file begins with, or "" if it is no log.
func initOf(repo *git.Repo, file git.Entry) (canon.Hash, error) {
	if !file.Mode.IsRegular() {
		return "", nil
	}
	data, err := repo.Blob(file.ID)
	line, _, _ := strings.Cut(strings.TrimPrefix(string(data), "\ufeff"), "\n")
	if e, notLog := event.Parse(strings.TrimSpace(line)); notLog == nil {
		return e.Hash(), err
	}
	return "", err
}

func (s *identity) checkHistory(ref string, added []git.OID) *rules.Violation {
	for _, id := range slices.Backward(added) {
		if s.own[id] {
			return s.merged(ref, id).Try("a study is never merged with code; git claimset verify --study %s prints the undo", s.name)
		}
	}
	return nil
}

func (s *identity) merged(ref string, commit git.OID) *rules.Violation {
	return rules.Refuse("L20", "%s reaches the commit %s, which is the history of the study %s", ref, commit.Short(), s.name)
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
			found = append(found, rules.Refuse("L20", "%s: the commit %s adds or changes %s, which is the record of the study %s", ref, id.Short(), file, s.name).
				Try("the record belongs on %s%s alone: take it out of that commit (git rebase -i), since removing it in a later one leaves it in history", BranchPrefix, s.name))
		}
		studies = clean
	}
	return found, nil
}

// introduced returns the files that a commit has and none of its parents has alike.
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
		isRecord := strings.HasPrefix(d.Path+"/", Folder+"/"+s.name+"/") || d.New.Mode == git.Gitlink && s.own[d.New.ID]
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
