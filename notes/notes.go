// Package notes attaches runs and verdicts to the code commits that they used,
// as git notes. Notes are derived from the record and are never read as evidence.
//
// Each line of a note begins with its study's name, so that one study's lines
// can be replaced without reading the other studies.
package notes

import (
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/report"
	"claimset/refs"
	"claimset/refs/git"
)

// Ref is where the notes are kept; git log --notes=claimset shows them.
const Ref = "refs/notes/claimset"

// Attach brings a study's lines up to date in the notes of the given commits.
func Attach(place *refs.Place, commits ...git.OID) error {
	if place.Study == nil || len(commits) == 0 {
		return nil
	}
	repo := place.Code.Repo
	return update(repo, func(existing map[git.OID]git.Entry) (map[git.OID]string, error) {
		logs, err := place.Load()
		if err != nil {
			return nil, err
		}
		r := logs.View("")
		input := func() report.ConcernInput { return place.ConcernInput(logs, r) }
		own := linesOf(place.Name, r, input, func(commit git.OID) bool { return slices.Contains(commits, commit) })
		wanted := map[git.OID]string{}
		for _, commit := range commits {
			var old []byte
			if entry, found := existing[commit]; found {
				if old, err = repo.Blob(entry.ID); err != nil {
					return nil, err
				}
			}
			others := slices.DeleteFunc(slices.Collect(strings.Lines(string(old))), func(line string) bool {
				return studyOf(line) == place.Name
			})
			wanted[commit] = joinLines(append(others, own[commit]...))
		}
		return wanted, nil
	})
}

// Rebuild makes the notes say exactly what the repository's studies do, and
// returns how many commits have one.
func Rebuild(w refs.Where) (noted int, err error) {
	code, err := refs.OpenCheckout(w.Dir)
	if err != nil {
		return 0, err
	}
	if code == nil {
		return 0, git.ErrNoRepository
	}
	defer code.Close()
	err = update(code.Repo, func(existing map[git.OID]git.Entry) (map[git.OID]string, error) {
		studies, err := refs.Studies(w)
		if err != nil {
			return nil, err
		}
		all := map[git.OID][]string{}
		for _, s := range studies {
			if !s.OnBranch {
				continue
			}
			if s.Err != nil {
				return nil, fmt.Errorf("study %s: %w", s.Name, s.Err)
			}
			input := func() report.ConcernInput {
				return report.ConcernInput{Record: s.Record, Others: refs.LogsOf(studies, s.Name), Code: refs.CodeOf(code)}
			}
			for commit, lines := range linesOf(s.Name, s.Record, input, func(git.OID) bool { return true }) {
				all[commit] = append(all[commit], lines...)
			}
		}
		noted = len(all)
		wanted := map[git.OID]string{}
		for commit := range existing {
			wanted[commit] = ""
		}
		for commit, lines := range all {
			wanted[commit] = joinLines(lines)
		}
		return wanted, nil
	})
	return noted, err
}
