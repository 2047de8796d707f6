package inspect

import (
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/verify"
	"claimset/refs/git"
	"claimset/refs/internal/layout"
	"claimset/refs/internal/study"
)

// A CodeMerge is a local code branch into which a study was merged.
type CodeMerge struct {
	// The violation's hint is the command that undoes the merge.
	*rules.Violation
	// Pushed is set if a remote's code has the study too, so that no command in
	// this clone alone can undo it.
	Pushed bool
}

// CodeMerges returns the code branches that the study was merged into (L20).
func CodeMerges(s *study.Study) ([]CodeMerge, error) {
	tip, err := s.Tip()
	if err != nil {
		return nil, err
	}
	line, err := s.Code.Line(tip)
	if err != nil || len(line) == 0 {
		return nil, err
	}
	reaching, err := s.Code.RefsReaching(line[0], layout.Heads, layout.Remotes)
	if err != nil {
		return nil, err
	}
	reaching = slices.DeleteFunc(reaching, func(ref string) bool { return !layout.IsCode(ref) })
	isLocal := func(ref string) bool { return strings.HasPrefix(ref, layout.Heads) }
	pushed := slices.ContainsFunc(reaching, func(ref string) bool { return !isLocal(ref) })
	var found []CodeMerge
	for _, ref := range reaching {
		if !isLocal(ref) {
			continue
		}
		undo, err := undoMerge(s, ref, line[0])
		if err != nil {
			return nil, err
		}
		if pushed {
			undo += "; a remote has the merge too, and needs git push --force-with-lease of that code branch"
		}
		v := rules.Refuse(rules.L20, "the study %s was merged into the code branch %s", s.Name, layout.BranchOf(ref)).Try("%s", undo)
		found = append(found, CodeMerge{v, pushed})
	}
	return found, nil
}

// undoMerge says how to take a branch back to before it reached a study's root.
// After a fast-forward only the reflog knows where that was.
func undoMerge(s *study.Study, ref string, root git.OID) (string, error) {
	was, err := s.Code.Reflog(ref)
	if err != nil {
		return "", err
	}
	tip, err := s.Code.Resolve(ref)
	if err != nil {
		return "", err
	}
	line, err := s.Code.Line(tip)
	if err != nil {
		return "", err
	}
	slices.Reverse(line)
	name := event.ShellWords(layout.BranchOf(ref))
	if line[len(line)-1] != root { // a true merge, whose first parent is the code
		was = line
	}
	for _, commit := range was {
		switch mixed, err := s.Code.Reaches(commit, root); {
		case err != nil:
			return "", err
		case mixed:
		case ref == s.Code.Branch():
			return "git reset --keep " + commit.Short() + " undoes it; cherry-pick any later commits of your own", nil
		default:
			return "git branch -f " + name + " " + commit.Short() + " undoes it; cherry-pick any later commits of your own", nil
		}
	}
	return "this clone never saw " + name + " without the study: delete the branch, or reset it to its last commit of code", nil
}

// VerifyNotMerged reports merges of the study into code: as errors while they can
// be undone locally, and as warnings once pushed.
func VerifyNotMerged(s *study.Study, report *verify.Report) error {
	merges, err := CodeMerges(s)
	for _, m := range merges {
		if m.Pushed {
			report.Warn(m.Rule, "%s: %s", m.Message, m.Hint)
		} else {
			report.Fail(m.Violation)
		}
	}
	return err
}
