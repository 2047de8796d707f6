package refs

import (
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/verify"
	"claimset/refs/git"
)

// A Mixture is a code branch of this clone that has a study in its history.
type Mixture struct {
	// Violation has the undo as its hint.
	*rules.Violation
	// Pushed is set if a remote's code has the study too, so that no command in
	// this clone alone can undo it.
	Pushed bool
}

// Mixtures returns the code branches that the study was merged into (L20).
func (s *Study) Mixtures() ([]Mixture, error) {
	tip, err := s.Tip()
	if err != nil {
		return nil, err
	}
	line, err := s.code.Line(tip)
	if err != nil || len(line) == 0 {
		return nil, err
	}
	reaching, err := s.code.RefsReaching(line[0], heads, remoteBranches)
	if err != nil {
		return nil, err
	}
	reaching = slices.DeleteFunc(reaching, func(ref string) bool { return !IsCode(ref) })
	isLocal := func(ref string) bool { return strings.HasPrefix(ref, heads) }
	pushed := slices.ContainsFunc(reaching, func(ref string) bool { return !isLocal(ref) })
	var found []Mixture
	for _, ref := range reaching {
		if !isLocal(ref) {
			continue
		}
		undo, err := s.undoMerge(ref, line[0])
		if err != nil {
			return nil, err
		}
		if pushed {
			undo += "; a remote has the merge too, and needs git push --force-with-lease of that code branch"
		}
		v := rules.Refuse("L20", "the study %s was merged into the code branch %s", s.Name, branchOf(ref)).Try("%s", undo)
		found = append(found, Mixture{v, pushed})
	}
	return found, nil
}

// undoMerge says how to take a branch back to before it reached a study's root.
// After a fast-forward only the reflog knows where that was.
func (s *Study) undoMerge(ref string, root git.OID) (string, error) {
	was, err := s.code.Reflog(ref)
	if err != nil {
		return "", err
	}
	tip, err := s.code.Resolve(ref)
	if err != nil {
		return "", err
	}
	line, err := s.code.Line(tip)
	if err != nil {
		return "", err
	}
	slices.Reverse(line)
	name := event.ShellWords(branchOf(ref))
	if line[len(line)-1] != root { // a true merge, whose first parent is the code
		was = line
	}
	for _, commit := range was {
		switch mixed, err := s.code.Reaches(commit, root); {
		case err != nil:
			return "", err
		case mixed:
		case ref == s.code.Branch():
			return "git reset --keep " + commit.Short() + " undoes it; cherry-pick any later commits of your own", nil
		default:
			return "git branch -f " + name + " " + commit.Short() + " undoes it; cherry-pick any later commits of your own", nil
		}
	}
	return "this clone never saw " + name + " without the study: delete the branch, or reset it to its last commit of code", nil
}

// verifyApart fails a merge into the code while it can still be undone here.
func (s *Study) verifyApart(report *verify.Report) error {
	mixtures, err := s.Mixtures()
	for _, m := range mixtures {
		if m.Pushed {
			report.Warn(m.Rule, "%s: %s", m.Message, m.Hint)
		} else {
			report.Fail(m.Violation)
		}
	}
	return err
}
